// One execution with all its states, and what it shows of the claims. The steps are taken on the
// plain evaluator, and the claims are judged on the Model, so it takes up to Network::max_size
// nodes.
#pragma once

#include <vector>

#include "checker/daemon/step_chooser.h"
#include "checker/request.h"

namespace settle {

// Takes the `given` steps, then those of the script, and then random ones. The report has the
// execution, and for each claim of the request whether the execution refutes it. The replayer has
// confirmed both. Throws Error for a script that the daemon cannot follow.
Report play_and_judge(const Instance& instance, const Request& request, const Scenario& scenario,
                      const std::vector<ChosenStep>& given);

}  // namespace settle
