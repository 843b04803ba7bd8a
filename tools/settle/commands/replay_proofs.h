// The part of `settle replay` that checks saved proofs for every network.
#pragma once

#include <functional>
#include <string>

#include "checker/job/degree_job.h"
#include "checker/replay/replay.h"
#include "tools/formats/json/json.h"

namespace settle {

// Calls one of the two functions for each property of the report that has a proof or needs one. A
// proof is confirmed only after those of its lemmas.
void confirm_proofs(const DegreeJob& job, const Field& report, const Context& context,
                    const std::function<void(ClaimResult)>& accept,
                    const std::function<void(const std::string& claim, const Rejected&)>& reject);

}  // namespace settle
