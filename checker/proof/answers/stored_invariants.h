// The invariants of a proof on one network, to and from the words in which a report keeps them.
#pragma once

#include <vector>

#include "checker/proof/answers/knowledge.h"
#include "checker/proof/search/vocabulary.h"
#include "specs/network_proof.h"

namespace settle::sat {

// Those that are proved of the reachable configurations, and of the executions and the waits of the
// question's cases. A guess that has no words is left out, since Invariants makes it again from
// the same suggestions.
std::vector<NetworkProof::Invariants> invariants_in_words(const Knowledge& knowledge,
                                                          const Vocabulary& vocabulary,
                                                          const Claim& claim,
                                                          const Question& question);

// Makes them guesses, and switches off the search for further ones. One that is false is dropped
// like any other guess. Throws Rejected for words or cases that the protocol does not have.
void load_invariants(Knowledge& knowledge, const Vocabulary& vocabulary, const Claim& claim,
                     const Question& question, const std::vector<NetworkProof::Invariants>& stored);
// Throws Rejected unless each of the facts, which must have been loaded, is now proved.
void confirm_invariants(const Attempt& attempt, const Vocabulary& vocabulary, const Claim& claim,
                        const Question& question,
                        const std::vector<NetworkProof::Invariants>& stored);

}  // namespace settle::sat
