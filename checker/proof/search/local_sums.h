// Proves that each step lowers a sum of local terms, such as an author's potential. A tuple of sums
// is taken as one sum with weights.
//
// A solver that is given both sums has to add them up, and gets nowhere beyond a few dozen terms.
// But a step changes only the terms that read a mover. So let the movers' writes take effect one
// after another, in a fixed order. The change of the sum is then the total of the changes that each
// write makes, and it is enough to bound each of those. That is one small question for each actor,
// about itself and the earlier actors that share a term with it. If only one actor moves at a time,
// the method is exact. Otherwise it can fail on a true claim, where one mover pays for another.
#pragma once

#include <optional>
#include <vector>

#include "checker/proof/search/stages.h"

namespace settle::sat {

struct LocalSumProof {
  bool applies = false;  // the steps are described by a comparison of such sums
  bool proved = false;   // there is no such step
  // Without a proof: each of these describes some of the steps, in which only the terms around one
  // suspect change. A solver can decide them.
  std::vector<Term> suspects;
  std::optional<Path> obstacle;  // a step that defeats the method
};

// Tries to prove that no step in the last stage satisfies the term `step`.
LocalSumProof rule_out_by_local_sums(const Model& model, Budget& budget, const Stages& stages,
                                     Term step);

// Terms whose disjunction describes the same steps of the last stage as `step`. If it compares long
// sums in any way, and only one actor moves at a time, there is one for each actor.
std::vector<Term> cases_by_mover(const Model& model, const Stages& stages, Term step);

}  // namespace settle::sat
