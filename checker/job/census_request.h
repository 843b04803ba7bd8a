// From the list, the worst starts and the histograms of a spec to a request.
#pragma once

#include "checker/job/job_spec.h"

namespace settle {

// The query that a list adds to the protocol. It is listed, and not checked. Its name leaves
// `list` to the protocol.
inline constexpr const char* listed_query = "_list'";

// It may add `steps` and the measures of the histograms to those of the request. Throws Misuse for
// a measure that has no worst case from each start.
void request_census(const JobSpec& spec, const Protocol& protocol, Request& request);

}  // namespace settle
