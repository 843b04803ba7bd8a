// A proof for every network, in the sentences that a paper would use. The text, the page and the
// JSON report all show these. Backquotes mark the protocol's own words.
#pragma once

#include <string>
#include <vector>

#include "core/language/protocol.h"
#include "specs/proof.h"

namespace settle {

struct ProofStep {
  friend bool operator==(const ProofStep&, const ProofStep&) = default;

  int number = 0;  // within its case
  std::string text;
  std::vector<std::string> facts;  // that the text announces, if there are several
};

// A paragraph, which may be empty, and the steps that follow it.
struct ProofPassage {
  friend bool operator==(const ProofPassage&, const ProofPassage&) = default;

  std::string text;
  std::vector<ProofStep> steps;
};

// A proof without facts is one short passage.
std::vector<ProofPassage> proof_passages(const Claim& claim, const Proof& proof);
std::string text_proof(const Claim& claim, const Proof& proof, const std::string& indent);

bool has_facts(const Proof& proof);
std::string proof_note(const Proof& proof);  // such as "by theorem, from the lemma levels"

}  // namespace settle
