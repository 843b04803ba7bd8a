// The conditions and values about which a proof on one network looks for facts: the variables,
// their values and thresholds, and the parts of the guards, of the claim and of the lemmas.
#pragma once

#include <vector>

#include "checker/proof/liveness/givens.h"
#include "checker/proof/search/vocabulary.h"

namespace settle::sat {

struct Candidate {
  enum class Kind {
    value,        // a variable or a number, which may be constant
    test,         // of a variable
    point,        // that a variable with many thresholds has one value
    part,         // of a guard, of the claim or of a lemma
    enabled,      // that a program is
    step,         // a condition on steps
    combination,  // of tests of one process's variables
  };

  Term term{};
  Term negation{};
  Kind kind = Kind::value;
  std::vector<Term> tests;     // of a combination
  std::vector<Process> homes;  // where it is asked about; no_process stands for the globals
};

// Each term occurs once.
std::vector<Candidate> candidates_of(const Task& task, const Vocabulary& vocabulary,
                                     StepTerms& step_terms);

// Conjunctions of tests of two or three variables of one process, or of the globals.
std::vector<Candidate> combinations_at(const Model& model, Process owner);

}  // namespace settle::sat
