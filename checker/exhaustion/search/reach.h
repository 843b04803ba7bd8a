// Breadth-first search, one level at a time and each level in parallel.
#pragma once

#include <algorithm>
#include <optional>

#include "checker/exhaustion/graph/node_set.h"
#include "checker/runtime/context.h"

namespace settle::engine {

// The sources and all that they lead to. After each level it asks `enough`, if that is given, with
// the number of nodes so far, and returns just those if the answer is yes.
NodeSet reach(const Graph& graph, const NodeSet& sources, Context& context,
              const std::function<bool(Node)>& enough = {});

// All that the sources lead to without leaving the region, in which they must lie.
NodeSet reach_within(const Graph& graph, const NodeSet& sources, const NodeSet& region,
                     Context& context);

// A shortest walk from a source to a goal. Ties go to the least nodes, so it is the same with any
// number of threads.
std::optional<Walk> shortest_walk(const Graph& graph, const NodeSet& sources, const NodeSet& goals,
                                  Context& context);

inline bool leads_into(const Steps& steps, const NodeSet& targets) {
  return std::any_of(steps.target, steps.target + steps.size,
                     [&](Node target) { return targets.test(target); });
}

// How many of the nodes with some property a search has to find.
enum class Seek { all, at_least_one };

// The members of `sources` with an edge into `targets`.
NodeSet with_edge_into(const Graph& graph, const NodeSet& sources, const NodeSet& targets,
                       Context& context, Seek seek = Seek::all);

// The graph with only the edges into the region, which must outlive it. Where the coins are random,
// only the choices whose every outcome stays in it.
Graph confine(const Graph& graph, const NodeSet& region);

// The graph without the steps from outside the set, which must outlive it.
inline Graph with_steps_from(const Graph& graph, const NodeSet& set) {
  return adapt(graph, [&set](Node node, Steps& steps) {
    if (!set.test(node)) steps.size = 0;
  });
}

}  // namespace settle::engine
