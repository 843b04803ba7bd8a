// A proof for every network, as a reader and a report see it. It names its facts in the words of
// the protocol. The questions for a solver follow from it, without any search.
#pragma once

#include <string>
#include <vector>

namespace settle {

struct Proof {
  // Where a fact holds. Each of these is part of the one before it, but a safety claim has neither
  // of the last two, and a liveness claim has no `violating`.
  enum class Region {
    anywhere,
    reachable,
    started,    // in the executions that the claim is about
    violating,  // in a configuration that violates a safety claim, or from which a step does
    waiting,    // in such an execution, from the beginning of a wait that never ends
    limit,      // in the configurations and steps that such an execution repeats for ever
  };

  enum class Rule {
    induction,    // the facts hold where the region begins, and together no step breaks them
    consequence,  // each follows from what is known, perhaps by induction on a key
    round,        // the facts hold one round after those of the stage before, and from then on
    chain,        // it has no facts: the first step and the lemmas' bounds add up to the claim's
  };

  struct Fact {
    friend bool operator==(const Fact&, const Fact&) = default;

    std::string subjects;  // such as "p in V, q in N(p)", or empty
    std::string text;
    bool is_constant = false;  // the text has one value throughout; otherwise it is true throughout
  };

  struct Stage {
    Rule rule = Rule::consequence;
    Region region = Region::limit;
    std::string key;  // such as "p.d" or "-id(p)", by which the processes are taken in order
    std::vector<Fact> facts;
  };

  // A prefix over Booleans or an enum is proved for each value apart.
  struct Case {
    std::string values;  // such as "served = true", or empty if there is one case
    std::vector<Stage> stages;
  };

  std::vector<Case> cases;
  std::vector<std::string> lemmas;  // the claims that it uses, which have their own proofs
  std::string induction;            // the prefix for whose smaller values it uses the claim itself
};

}  // namespace settle
