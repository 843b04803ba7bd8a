// The invariants that are proved of each stage, which strengthen the hypothesis of an induction.
//
// Each begins as a guess: a conjunct of the stage's entry or of the author's own invariants, that a
// cell which the entry reads never has some value, a clause that property-directed reachability has
// found, or a fact of a stored proof. A guess is dropped if the entry does not imply it, or if a
// step breaks it while all guesses hold. What is left is inductive.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "checker/proof/search/induction.h"
#include "checker/proof/search/stages.h"

namespace settle::sat {

class Invariants {
 public:
  // Takes it that each reachable configuration meets the condition.
  void assume(Terms& terms, Term condition);
  // Adds a guess for every stage, which need not be true. It may read no nested claim.
  void suggest(Term condition) { suggestions_.push_back(condition); }
  // Says that a suggestion is likely true of each reachable configuration, as a proved claim is.
  // If it is not inductive, k-induction tries it. So no proof rests on another engine.
  void add(Term invariant);
  // Adds guesses for the last stage, from a stored proof.
  void restore(const Stages& stages, const std::vector<Term>& facts);
  void switch_off_pdr() { may_use_pdr_ = false; }

  // The stages with what is assumed, and no more.
  Stages assumed_in(Terms& terms, Stages stages) const;
  // The stages with all that can be proved. It spends at most half of what is left of the budget.
  Stages strengthened(Unrolling& unrolling, const Stages& stages);
  // What is proved so far of the last stage, apart from what it has from the earlier ones.
  std::vector<Term> proved_of(const Stages& stages) const;

  // Whether it can find invariants by which no configuration of the last stage has the condition.
  // It does not throw OutOfEffort.
  bool rule_out(const Model& model, Budget& budget, const Stages& stages, Term condition);
  // As find_target, and it looks for the invariants that induction needs. If the depth is that of a
  // shallow attempt, it does not look long. It may throw OutOfEffort.
  Finding find(Unrolling& unrolling, const Stages& stages, const std::vector<Target>& targets,
               int depth);

 private:
  // The executions that go through some stages, from the last of them on.
  struct Region {
    std::vector<Term> facts;
    std::vector<Term> restored;
    // The least budget with which its guesses are tried, or nothing if they have been.
    std::optional<std::int64_t> least_work = 0;
  };
  struct PdrOutcome {
    bool has_ruled_out = false;
    std::optional<std::vector<Term>> route;
  };

  void guess_again();
  Stages with_facts(Terms& terms, const Stages& stages) const;
  void try_guesses(Unrolling& unrolling, const Stages& stages, std::int64_t reserve);
  bool keep_inductive(Unrolling& unrolling, const Stages& stages, std::vector<Term> guesses,
                      std::int64_t reserve);
  std::vector<Term> likely_guesses(Terms& terms, const Region& reachable) const;
  bool keep_k_inductive(const Model& model, Budget& budget, const Stages& reachable);
  PdrOutcome try_pdr(Unrolling& unrolling, const Stages& stages, const std::vector<Target>& targets,
                     double share);

  Term known_ = true_term;
  std::vector<Term> suggestions_;
  std::vector<Term> likely_;
  std::map<Stages, Region> regions_;  // by stages that have no invariants
  bool has_tried_likely_ = false;
  bool may_use_pdr_ = true;
};

}  // namespace settle::sat
