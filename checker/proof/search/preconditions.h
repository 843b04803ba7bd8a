// Guesses for invariants that relate wide variables, such as that two sums are equal.
//
// Clauses about single values cannot say that briefly. Nor does k-induction find it where other
// moves may come between any two that matter, as in a pipeline that stalls. But if a move
// overwrites all the wide variables of an invariant, then what it writes must meet the invariant
// too. That is the move's weakest precondition, and without the guard it is often an invariant
// itself.
#pragma once

#include <vector>

#include "core/model/model.h"

namespace settle::sat {

// The conditions, and then a few such preconditions of each conjunct, and of those in turn.
std::vector<Term> with_preconditions(const Model& model, std::vector<Term> conditions);

}  // namespace settle::sat
