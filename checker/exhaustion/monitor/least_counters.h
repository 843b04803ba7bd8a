// Searches under a bounded daemon that keep only the least counters of each node.
//
// With smaller counters the daemon may take every step that it may take with greater ones, and its
// counters are then smaller again. So a search may drop a pair if it has met the same node with
// counters that are no greater, and what it keeps of a node is an antichain. These searches run on
// one thread. They give up, and return nothing, if the antichains grow too long to pay.
#pragma once

#include <functional>
#include <optional>

#include "checker/exhaustion/graph/node_set.h"
#include "checker/runtime/context.h"

namespace settle::engine {

// All that the sources lead to within the bound.
std::optional<NodeSet> reach_within_bound(const Graph& graph, int bound, const NodeSet& sources,
                                          Context& context);

// What a start or an edge falls short of the longest time that there is without the bound.
struct Shortfalls {
  std::function<std::uint32_t(Node)> of_start;
  std::function<std::uint32_t(Node, Walk::Edge)> of_edge;
};

// A walk within the bound from a source out of the region, with the least sum of shortfalls, and
// that sum. This is A* with partial expansion, so it meets only pairs whose sum is no greater.
std::optional<std::pair<Walk, std::uint32_t>> longest_walk_within_bound(
    const Graph& graph, int bound, const NodeSet& sources, const NodeSet& region,
    const Shortfalls& shortfalls, Context& context);

}  // namespace settle::engine
