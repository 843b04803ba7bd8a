// Claims about waits, by the rules for the limit and for time.
#pragma once

#include "checker/proof/answers/knowledge.h"
#include "checker/proof/liveness/givens.h"
#include "checker/proof/search/vocabulary.h"
#include "specs/report.h"

namespace settle::sat {

// A proof has passed check_by_rules. Without one, it looks for a loop among the steps that the
// facts leave. It may throw OutOfEffort.
ClaimResult answer_by_rules(const Attempt& attempt, const Task& task, const Vocabulary& vocabulary);

// Throws Rejected unless the proof's steps show the claim. For a claim with a bound, it returns the
// one that they show.
std::optional<std::int64_t> check_by_rules(const Task& task, const Vocabulary& vocabulary,
                                           const NetworkProof& proof, const Context& context);

}  // namespace settle::sat
