// What fairness promises of an infinite execution, as terms on steps.
#pragma once

#include <string>
#include <vector>

#include "core/model/model.h"

namespace settle::sat {

// If the trigger is true of infinitely many steps, so is the response. This is a Streett pair.
struct Promise {
  std::string name;  // such as "process 3, Release"; a constraint may give several promises
  Term trigger = true_term;
  Term response = true_term;
};

// For each constraint of the model: its trigger says that it is enabled, and its response that it
// is taken. Both are false where the applications are left out.
std::vector<Promise> constraints_on_steps(const Model& model, bool with_environment);

// An execution is fair if it keeps them all, except that global fairness promises more. They are
// also true of the step without movers that an execution repeats once it has ended.
std::vector<Promise> promises_of(const Model& model, bool with_environment);

// What is true of an execution that takes each step of a bottom component infinitely often. Such an
// execution can go on from any configuration, unless the daemon has a bound.
std::vector<Promise> promises_of_a_tour(const Model& model, bool with_environment);

// Whether those promises make every round end.
bool ends_each_round(const Model& model);

// The actor takes the action, or with any_program_action some action.
Term moved_term(const Model& model, int actor, int action = any_program_action);

}  // namespace settle::sat
