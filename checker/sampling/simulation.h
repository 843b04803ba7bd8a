// The engine of `simulate`. The start and the random steps are those of a run of `sample`. A script
// or a claim needs all states, and then the network may have up to Network::max_size nodes.
#pragma once

#include <optional>
#include <vector>

#include "checker/daemon/step_chooser.h"
#include "checker/request.h"
#include "checker/runtime/context.h"
#include "core/semantics/delta_path.h"

namespace settle {

// One execution with all its steps.
struct Walk {
  static constexpr std::size_t max_moves = 10'000'000;

  DeltaPath path;
  std::vector<ChosenStep> chosen;  // what each mover wrote, if that was asked for
  bool start_is_uniform = true;
  std::optional<Unfinished> stopped;
};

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

// The part of a simulation that keeps all states. It takes the `given` steps, then those of the
// script, and then random ones, on the plain evaluator. The report has the execution, and for each
// claim of the request whether the execution refutes it. The replayer has confirmed both.
Report play_and_judge(const Instance& instance, const Request& request, const Scenario& scenario,
                      const std::vector<ChosenStep>& given);

// The truth of a condition in each state of that simulation.
std::vector<bool> truths_along(const Instance& instance, const Daemon& daemon,
                               const Scenario& scenario, const SimulationResult& result,
                               const ExprPtr& condition);

}  // namespace settle
