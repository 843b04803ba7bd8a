// Guards, statements and the daemon, as formulas about one process at a time.
#pragma once

#include <vector>

#include "checker/proof/translation/theory.h"

namespace settle::logic {

// The action may be any_program_action.
Formula is_enabled(Theory& theory, const SymbolicConfiguration& now, Formula p, int action);
// To mention it is to state what p does in the step.
Formula has_moved(Theory& theory, const SymbolicStep& step, Formula p, int action);
Formula some_actor_moves(Theory& theory, const SymbolicStep& step, Formula p);
// The number of the action that p's program or application takes, or -1.
Formula action_taken(Theory& theory, const SymbolicStep& step, Formula p, bool of_application);
// The process that moves, under the central daemon. Under another it is free.
Formula mover_of(Theory& theory, const SymbolicStep& step);

Formula changes_only_if_written(Theory& theory, const SymbolicStep& step, const Location& location);

std::vector<Hazard> hazards_of_guards(Theory& theory, const SymbolicConfiguration& now, Formula p);
// The errors that the guards and the enabled actions of p may have, alone or with those of q.
std::vector<Hazard> hazards_of_moves(Theory& theory, const SymbolicConfiguration& now, Formula p,
                                     Formula q);

}  // namespace settle::logic
