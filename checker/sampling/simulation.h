// The engine of `simulate`. The start and the random steps are those of a run of `sample`. A script
// or a claim needs all states, and then the network may have up to Network::max_size nodes.
#pragma once

#include <vector>

#include "checker/request.h"
#include "checker/runtime/context.h"
#include "checker/sampling/walk.h"

namespace settle {

struct SimulationResult {
  Report report;  // with its `execution` only if all states were kept
  Walk walk;
  bool is_sampled = false;  // the seed alone gives this execution again
};

// Whether all states of the execution are kept, and not only what changes.
bool needs_all_states(const Instance& instance, const Request& request, const Scenario& scenario);

// Throws Error for a script that the daemon cannot follow.
SimulationResult run_simulation(const Instance& instance, const Request& request,
                                const Scenario& scenario, Context& context);

// The truth of a condition in each state of that simulation.
std::vector<bool> truths_along(const Instance& instance, const Daemon& daemon,
                               const Scenario& scenario, const SimulationResult& result,
                               const ExprPtr& condition);

}  // namespace settle
