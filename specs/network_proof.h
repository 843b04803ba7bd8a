// A proof on one network, as a reader and a report see it. It names its facts in the words of the
// protocol. Each step says what it rests on, so it can be checked without any search.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace settle {

struct NetworkProof {
  // A variable, a test of one, a part of the protocol's text, or a conjunction of such phrases.
  struct Phrase {
    // These compare a variable with the value at `position` in its type. `contains` is for sets,
    // whose positions are those of the possible elements.
    enum class Test { none, equals, at_least, contains };

    friend bool operator==(const Phrase&, const Phrase&) = default;

    std::string text;   // such as "p.d", or empty for a conjunction
    std::string where;  // the values of the text's free names, such as "p = 3, q = 4"
    Test test = Test::none;
    std::int64_t position = 0;
    std::string value;        // at that position, as the language writes it
    std::vector<Phrase> all;  // of a conjunction, which is true if there are none
    bool is_negated = false;
  };

  // Each holds where its region begins, and together no step breaks them.
  struct Invariants {
    enum class Region { reachable, started, waiting };

    Region region = Region::reachable;
    std::string where;  // the case of the claim, unless the region is `reachable`
    std::vector<Phrase> facts;
  };

  enum class Rule {
    // What is given. These have no premises.
    daemon,     // what each step of an execution is like
    fairness,   // the constraint `name` is served
    invariant,  // what holds in each reachable configuration
    lemma,      // the lemma `name`, perhaps only in the case `where`
    // What is supposed of an execution that refutes the case `where`.
    start,      // what lasts from the execution's start on
    wait,       // what lasts from the beginning of its wait on
    target,     // the target never holds, or is false again and again
    beginning,  // what holds where the wait begins
    // What follows from the premises.
    supposition,  // it has none: suppose that the fact holds throughout the limit
    refutation,   // the second premise has led to a contradiction, which is the first
    consequence,  // the fact holds
    constant,     // the fact has one value throughout the limit
    induction,    // the fact holds where the wait begins, and no step breaks it
    round,        // the fact holds one round later, when the process `name` has had its turn
    step,         // the fact holds one step later
    first_step,   // the fact is false: the wait does not outlast its first step
    chain,        // by the bound of a lemma, the fact holds until that bound before the end
    symmetry,     // the case `where` is the image of the case `name`, which is proved
  };

  static bool states_its_fact(Rule rule) {
    return rule == Rule::supposition || (rule >= Rule::consequence && rule <= Rule::first_step);
  }

  struct Step {
    Rule rule = Rule::consequence;
    Phrase fact;  // if the rule states it
    std::string name;
    std::string where;
    std::vector<int> premises;  // earlier steps of the same list
    // The indices of the processes whose actions the step needs, unless it needs all.
    std::optional<std::vector<int>> processes;
  };

  std::vector<std::string> lemmas;  // the claims that it uses, which have their own proofs
  std::vector<Invariants> invariants;
  std::vector<Step> limit;  // that no wait lasts for ever
  std::vector<Step> time;   // that no wait outlasts the claim's bound
  double effort = 1;        // the search had no more. It tells a check when to give up.
};

}  // namespace settle
