// The proof rules. Each comes to questions about a few steps, whose goals must be impossible.
//
// These are all that a verdict trusts, beside the translation and the solver. The search only
// proposes arguments.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checker/proof/theorem/question.h"

namespace settle::logic {

// The stage that a question is about, which comes after the first `known` ones of the argument.
struct Premised {
  const Argument& argument;
  std::size_t known = 0;
  Region region = Region::limit;
  // The source of a fact of that stage, if the caller asks what a contradiction needs.
  std::function<int(const Fact*)> source = [](const Fact*) { return -1; };
};

bool may_stand_in(const Protocol& protocol, const Fact& fact, Region region);

// Induction on steps. Each goal fails where the region begins, or after a step from a configuration
// with the assumed facts.
Question fails_at_first(const Premised& stage, const Facts& goals);
Question fails_after_a_step(const Premised& stage, const Facts& assumed, const Facts& goals);

// Each goal fails somewhere in the region, although the `earlier` facts hold. The goals are all
// constants or all not, and only those of the limit may be constants.
//
// With a key, a process has as its rank the least value of its key in the limit, or outside the
// limit that in the one configuration. The goal then fails at a process p, the `lower` facts hold
// at the processes of a lower rank than p, and the `earlier` ones at those of p's rank or lower.
Question fails_in_region(const Premised& stage, const Key* key, const Facts& lower,
                         const Facts& earlier, const Facts& goals);

// Each goal fails after the round that ends `rounds_left` before the claim's bound does.
Question fails_after_a_round(const Premised& stage, std::int64_t rounds_left, const Facts& goals);

// These say that the claim fails, after all stages. The first is for a bound that is proved by
// rounds, the second for one that the first step and the lemmas' bounds add up to, and the third
// for all else.
Question misses_its_bound(const Argument& argument);
Question outlasts_the_chain(const Argument& argument);
Question is_violated(const Argument& argument);

// Whether the conclusion is worth a try at the outline_reach.
bool joins_lemmas(const Argument& argument);

// A chain does not show that the target lasts, which is assumed of a lemma `eventually P within T`.
bool may_be_chained(const Claim& claim);

struct Obligation {
  std::string title;
  int proves = -1;  // the source of a fact, or -1 for the claim and for the absence of errors
  std::function<Question()> question;  // with one goal
  bool joins_lemmas = false;
};

// The claim holds in this case if each of these is a contradiction. They refer to the argument.
// Throws NoProof if the stages are not in an order that the rules allow.
std::vector<Obligation> obligations_of(const Argument& argument);

}  // namespace settle::logic
