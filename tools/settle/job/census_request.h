// From --list, --worst and --histogram to a request.
#pragma once

#include "tools/settle/cli/command.h"
#include "tools/settle/cli/options.h"

namespace settle {

// The query that --list adds to the protocol. It is listed, and not checked. Its name leaves
// `list` to the protocol.
inline constexpr const char* listed_query = "_list'";

FlagGroup census_flags();

// It may add `steps` and the measures of --histogram to those of the request. Throws Misuse for a
// measure that has no worst case from each start.
void request_census(const Options& options, const Protocol& protocol, Request& request);

}  // namespace settle
