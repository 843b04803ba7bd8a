// Where a globally fair execution is sure to wait for good.
//
// Such an execution ends up in a component that no edge leaves, and takes all of its edges again
// and again. So it misses a target just if it comes to a node from which the target is out of
// reach.
#pragma once

#include "checker/exhaustion/graph/graph.h"
#include "checker/exhaustion/graph/node_set.h"
#include "checker/runtime/context.h"

namespace settle::engine {

// The nodes that the roots lead to within `without_target`, and from which no walk leaves that set.
NodeSet unable_to_reach_target(const Graph& graph, const NodeSet& roots,
                               const NodeSet& without_target, Context& context);

// The nodes of `without_target` that the roots lead to, and after which that set can always be
// reached again.
NodeSet unable_to_stabilize(const Graph& graph, const NodeSet& roots, const NodeSet& without_target,
                            Context& context);

}  // namespace settle::engine
