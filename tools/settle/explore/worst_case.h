// The worst that the daemon can do from one configuration, found by an exhaustive check.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/job/job.h"

namespace settle {

struct WorstCase {
  std::string summary;         // such as "From here, steps: 13."
  std::optional<Trace> trace;  // it begins in that configuration
};

// The measures and then the claims. In a protocol without `legitimate`, steps, moves and rounds are
// counted until no program is enabled.
std::vector<std::string> worst_case_names(const Protocol& protocol);

// The execution that attains the measure of that name, or that refutes the claim. The round and the
// counters of a bounded daemon begin afresh. Throws Unfinished at a limit.
WorstCase worst_case_from(const Job& job, const Configuration& start, const std::string& name,
                          Context& context);

}  // namespace settle
