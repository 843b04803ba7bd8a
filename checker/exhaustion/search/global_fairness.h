// Liveness under global fairness, which reduces to reachability.
//
// A globally fair execution ends in a bottom component and takes all its edges infinitely often. So
// it avoids a target exactly if it comes to a node from which the target is unreachable.
#pragma once

#include "checker/exhaustion/search/components.h"
#include "checker/exhaustion/search/reach.h"

namespace settle::engine {

// The nodes that the roots lead to within `without_target`, and from which no walk leaves that set.
inline NodeSet unable_to_reach_target(const Graph& graph, const NodeSet& roots,
                                      const NodeSet& without_target, Context& context) {
  const NodeSet waiting = reach_within(graph, roots, without_target, context);
  return waiting - able_to_reach(graph, waiting, ~without_target, context);
}

// The nodes of `without_target` that the roots lead to, and in which AG EF `without_target` holds.
inline NodeSet unable_to_stabilize(const Graph& graph, const NodeSet& roots,
                                   const NodeSet& without_target, Context& context) {
  const NodeSet all = reach(graph, roots, context);
  const NodeSet safe = all - able_to_reach(graph, all, without_target, context);
  return (all & without_target) - able_to_reach(graph, all, safe, context);
}

}  // namespace settle::engine
