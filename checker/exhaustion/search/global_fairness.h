// Liveness under global fairness, which reduces to reachability.
//
// A globally fair execution ends in a bottom component and takes all its edges infinitely often. So
// it avoids a target exactly if it comes to a node from which the target is unreachable.
#pragma once

#include "checker/exhaustion/graph/graph.h"
#include "checker/exhaustion/graph/node_set.h"
#include "checker/runtime/context.h"

namespace settle::engine {

// The nodes that the roots lead to within `without_target`, and from which no walk leaves that set.
NodeSet unable_to_reach_target(const Graph& graph, const NodeSet& roots,
                               const NodeSet& without_target, Context& context);

// The nodes of `without_target` that the roots lead to, and in which AG EF `without_target` holds.
NodeSet unable_to_stabilize(const Graph& graph, const NodeSet& roots, const NodeSet& without_target,
                            Context& context);

}  // namespace settle::engine
