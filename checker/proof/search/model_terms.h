// Terms that the proofs derive from a model.
#pragma once

#include <set>
#include <vector>

#include "core/model/model.h"

namespace settle::sat {

// Where no actor is enabled.
Term stuck_term(const Model& model, bool with_environment);

// Where an action has an error, a channel overflows, or two actors can write one cell, whatever
// they write. It is true wherever Model::step_error is, and has no part for each pair of actors.
Term error_or_race_term(const Model& model);

// It holds of each configuration in which no step has an error, and reads no open pick.
Term free_of_step_errors(const Model& model);

bool reads_a_pick(const Terms& terms, Term term);

// The actor of which an input `moved` speaks.
int actor_observed_by(const Model& model, const Input& moved);

// Terms whose conjunction is the condition, ascending. None of them is a conjunction.
std::vector<Term> conjuncts_of(Terms& terms, Term condition);

// The condition, and all that it is made of by `and`, `or`, `not` and `if`.
std::set<Term> conditions_in(const Terms& terms, Term condition);

Term conjunction_of(Terms& terms, const std::vector<Term>& conditions);

}  // namespace settle::sat
