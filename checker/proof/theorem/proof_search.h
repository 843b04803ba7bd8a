// Looks for an argument that the rules accept.
//
// It proves whichever candidates it can, in stages, until the claim follows. Facts that must be
// proved together are found as in Houdini: all are assumed, and those that fail are dropped until
// none does. The limit extends the stabilizing constraints of Claessen and Sörensson, "A liveness
// checking algorithm that counts".
#pragma once

#include "checker/proof/theorem/candidates.h"
#include "checker/proof/theorem/effort.h"

namespace settle::logic {

// Adds stages to the argument, many of which the claim may not need. Returns nothing if the claim
// follows from them, and otherwise the question that stays open.
std::optional<Question> search_for_proof(Argument& argument, const Candidates& candidates,
                                         Effort& effort);

}  // namespace settle::logic
