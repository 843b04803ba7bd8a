// Guesses invariants and proves them, to strengthen the hypothesis of an induction.
//
// This is Flanagan and Leino's Houdini. The guesses for a stage are the conjuncts of its entry and
// of the author's own invariants, and that a cell which the entry reads never has some value. A
// guess is dropped if the entry does not imply it, or if a step breaks it while all guesses hold.
// What is left is inductive.
#pragma once

#include <map>

#include "checker/proof/search/stages.h"

namespace settle::sat {

class Invariants {
 public:
  // Takes it that each reachable configuration meets the condition.
  void assume(Terms& terms, Term condition) { known_ = terms.both(known_, condition); }

  // Adds an invariant that is proved otherwise. Unlike an assumption, it keeps the guesses that are
  // proved already from being proved again.
  void add(Term invariant) { lemmas_.push_back(invariant); }

  // Adds a guess, which need not be true. It may read no nested claim.
  void suggest(Term condition) { suggestions_.push_back(condition); }

  // The stages with what is assumed, and no more.
  Stages assumed_in(Terms& terms, Stages stages) const;
  // The stages with all that can be proved. It spends at most half of what is left of the budget.
  Stages strengthened(Unrolling& unrolling, const Stages& stages);

 private:
  Term known_ = true_term;
  std::vector<Term> lemmas_;
  std::vector<Term> suggestions_;
  std::map<Stages, Term> proved_;  // of the last stage
};

}  // namespace settle::sat
