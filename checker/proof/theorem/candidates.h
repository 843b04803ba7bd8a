// The facts and keys that a proof may be made of. They are taken from the text of the protocol: the
// values of the variables, the guards and their parts, and the parts of the claims and the lemmas.
//
// A stored proof names its facts and keys by their words, and finds them here again. So a later
// version may add candidates, and must keep all of these.
#pragma once

#include <deque>

#include "checker/proof/theorem/argument.h"

namespace settle::logic {

struct Candidate : Fact {
  enum class Kind {
    variable,  // a variable of the subject, or that it has a certain value, as a constant
    part,      // any other constant
    excluded,  // that a variable does not have a certain value
    value,     // that a constant is true, or false
    stated,    // a conjunct of `initial`, of a claim or of a lemma
    idle,      // that an action is not taken, or not enabled
  };
  // What it costs to ask for it, and to assume it.
  enum class Cost { flat, quantified, several_subjects, whole_network };

  Kind kind = Kind::stated;
  Cost cost = Cost::flat;
  const Fact* constant = nullptr;  // of a `value`
  const Claim* origin = nullptr;   // the first that has it, unless the rules or `initial` do
};

struct Candidates {
  std::deque<Candidate> facts;
  std::deque<Key> keys;
};

// Each can be translated.
Candidates candidates_for(const Argument& argument);

}  // namespace settle::logic
