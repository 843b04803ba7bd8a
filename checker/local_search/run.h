// One execution, played and judged against an objective, and then made smaller.
#pragma once

#include <optional>

#include "checker/local_search/adversary.h"
#include "checker/local_search/starts.h"

namespace settle::hunting {

struct Run {
  Start start;
  Schedule schedule;             // the steps that were taken
  bool meets_objective = false;  // it refutes the claim, is a witness, or has no bound on its time
  std::optional<std::size_t> loop;
  bool pumped = false;
  std::size_t focus = 0;
  std::int64_t score = 0;  // the higher, the nearer it came; for a measure, its value
};

// Follows the schedule as far as each step fits, and then the strategy, if there is one, for up to
// `horizon` steps in all. It stops as soon as the objective is met or lost, or the simulator
// is exhausted.
Run play(const Objective& objective, Start start, const Schedule& schedule,
         const Strategy* strategy, std::size_t horizon, Simulator& simulator);

// Makes a run that meets its objective as small as the budget of the simulator allows. It starts
// later, leaves out steps, processes and moves, and makes the first state plainer.
Run shrink(const Objective& objective, Run run, Simulator& simulator);

}  // namespace settle::hunting
