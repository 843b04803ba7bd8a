// Looks for invariants that rule out some targets, by property-directed reachability.
//
// This is Bradley's IC3 in the form of Eén, Mishchenko and Brayton, "Efficient implementation of
// property directed reachability". Frame k has clauses that hold for k steps. A state of the top
// frame that meets a target must be excluded, and before it each predecessor in the frame below.
// That ends at a start, or with clauses that hold after any number of steps.
//
// Ours has clauses over the values and the bounds of cells. It begins with some guesses, which stay
// for as long as they hold: the author's invariants, and for each wide cell the bounds that the
// protocol's constants suggest. It ignores the daemon's bound. Nothing that it finds is trusted.
#pragma once

#include <optional>
#include <vector>

#include "checker/proof/search/stages.h"

namespace settle::sat {

// It has neither if the budget was too small.
struct PdrResult {
  // For each stage, what should be inductive there and rule out the targets. Each is a guess, or a
  // disjunction of tests of cells.
  std::optional<std::vector<std::vector<Term>>> invariants;
  // A condition for each configuration of a path that seems to lead from the start to a target.
  std::optional<std::vector<Term>> route;
};

// The targets lie in the last stage. It does not throw OutOfEffort.
PdrResult run_pdr(const Model& model, Budget& budget, const Stages& stages,
                  const std::vector<Target>& targets, const std::vector<Term>& guesses);

}  // namespace settle::sat
