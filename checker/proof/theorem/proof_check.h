// Checks a proof for every network. It searches for nothing, and only asks the solver what the
// rules ask. Each verdict has passed this check, and `replay` makes it again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/proof/theorem/candidates.h"
#include "checker/proof/theorem/rules.h"

namespace settle::logic {

// Why the rules say nothing about this claim, if they do not.
std::optional<std::string> objection_to(const Coverage& coverage, const Claim& claim);

struct CaseOfClaim {
  Argument argument;  // without lemmas and stages
  std::string words;
};

// Together they cover all values of the prefixes.
std::vector<CaseOfClaim> cases_of(const Coverage& coverage, int claim);

struct SmtFile {
  std::string title;
  std::string text;  // a script in SMT-LIB 2.6, whose answer is `unsat`
};

// Throws NoProof, with the reason, unless the proof shows the claim. It takes for granted that the
// proof's lemmas have passed this check before. With `writes_files` it returns the obligations.
std::vector<SmtFile> check_proof(const Coverage& coverage, int claim, const Proof& proof,
                                 const Context& context, bool writes_files = false);

// The same argument without the facts and lemmas that its obligations do not need. Returns nothing
// if the solver does not confirm one.
std::optional<Argument> trimmed(const Argument& argument, const Context& context);

}  // namespace settle::logic
