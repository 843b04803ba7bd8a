// A proof on one network, in sentences: its lemmas, its invariants, and the argument for each case.
#pragma once

#include <string>
#include <vector>

#include "core/semantics/instance.h"
#include "specs/report.h"
#include "tools/formats/report/text_proof.h"
#include "tools/formats/report/text_trace.h"

namespace settle {

// The result has a `network_proof`. Of cases that read alike only the first is told, and unless it
// is `full`, only the first of all.
std::vector<ProofPassage> proof_passages(const Instance& instance, const ClaimResult& result,
                                         bool full);
std::string text_proof(const Instance& instance, const ClaimResult& result, Layout layout);

// With a full layout, a section for each proof that has facts. Otherwise, how to get them.
std::string text_proofs(const Instance& instance, const Report& report, Layout layout);

// Such as "by the limit, from the lemma levels". The result has a method.
std::string method_note(const ClaimResult& result);

}  // namespace settle
