// The part of `settle replay` that checks saved proofs.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checker/job/degree_job.h"
#include "checker/replay/replay.h"
#include "tools/formats/json/json.h"

namespace settle {

// One of the two is called for each property of a report that has a proof or needs one. A proof is
// accepted only after those of its lemmas.
struct ProofListener {
  std::function<void(ClaimResult)> accept;
  std::function<void(const std::string& claim, const Rejected&)> reject;
};

void confirm_proofs(const DegreeJob& job, const Field& report, const Context& context,
                    const ProofListener& listener);
// `certified` has the claims whose certificates are confirmed.
void confirm_proofs(const Job& job, const Field& report, const std::vector<ClaimResult>& certified,
                    Context& context, const ProofListener& listener);

}  // namespace settle
