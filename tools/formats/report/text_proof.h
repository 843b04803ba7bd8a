// A proof for every network, in the sentences that a paper would use. The text, the page and the
// JSON report all show these. Backquotes mark the protocol's own words. A proof on one network is
// told in the same form.
#pragma once

#include <string>
#include <vector>

#include "core/language/protocol.h"
#include "specs/proof.h"
#include "tools/formats/text/printable.h"

namespace settle {

struct ProofStep {
  friend bool operator==(const ProofStep&, const ProofStep&) = default;

  int number = 0;  // within its case
  std::string text;
  std::vector<std::string> facts;  // that the text announces, if there are several
  std::vector<ProofStep> inner;    // what follows from a supposition that the text makes
};

// A paragraph, which may be empty, and the steps that follow it.
struct ProofPassage {
  friend bool operator==(const ProofPassage&, const ProofPassage&) = default;

  std::string text;
  std::vector<ProofStep> steps;
};

// A proof without facts is one short passage.
std::vector<ProofPassage> proof_passages(const Claim& claim, const Proof& proof);
std::string text_proof(const std::vector<ProofPassage>& passages, const std::string& indent);

bool has_facts(const Proof& proof);
std::string proof_note(const Proof& proof);  // such as "by theorem, from the lemma levels"

std::string named_lemmas(const std::vector<std::string>& names);  // "the lemmas a and b"
std::string condition_text(const ExprPtr& condition);
// What an execution does that refutes a liveness claim, such as "never reaches `terminal`".
std::string endless_wait(const Claim& claim);
// The section of a report, under its title.
std::string text_proof_section(const Claim& claim, const std::vector<ProofPassage>& passages,
                               Style style);

}  // namespace settle
