// The worst case in steps, moves or rounds, on decision diagrams.
#pragma once

#include <cstdint>
#include <optional>

#include "checker/exhaustion/symbolic/symbolic_walks.h"

namespace settle::engine {

struct LongestWalk {
  std::int64_t time = 0;
  // It takes that time, and may still be waiting at its end. Whatever comes before it or after it
  // within the same wait adds nothing.
  SymbolicWalk walk;
};

// For the executions that start anywhere in `waiting`, which is not empty, up to their first step
// out of it. Only the moves with the `counted` marks take time. There is no result if a cycle takes
// time. For rounds, no execution may end in the set.
std::optional<LongestWalk> longest_walk(const SymbolicGraph& graph, const DiagramSet& waiting,
                                        Unit unit, MarkSet counted);

}  // namespace settle::engine
