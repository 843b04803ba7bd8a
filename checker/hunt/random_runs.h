// The hunt for claims that are not compiled to a Model. It plays the runs of `sample`, and watches
// for what a single state or step shows: a bad configuration, a step out of a closed set, or an
// end.
#pragma once

#include <cstdint>
#include <vector>

#include "checker/hunt/hunt.h"

namespace settle::hunting {

bool can_watch_in_random_runs(const Protocol& protocol, int claim);

// `claims` point into the report, and each must be one that can be watched. It answers them there,
// publishes the report after each answer, and returns the operations that it spent. The replayer
// has confirmed every trace. Throws Error, which may be sampling::Unsupported.
std::uint64_t hunt_by_random_runs(const Instance& instance, const Daemon& daemon,
                                  const std::vector<ClaimResult*>& claims, const Effort& effort,
                                  Report& report, Context& context);

}  // namespace settle::hunting
