// What every bounded daemon has in common, whatever its bound is.
//
// A weakly fair daemon may wait for the coins to fall well before it serves a program. A bounded
// one must serve it however they fall. That is a generalized Büchi game of the daemon against the
// coins, on the configurations alone. It takes one word for each of them, and no counters.
#pragma once

#include "checker/exhaustion/graph/node_set.h"
#include "checker/runtime/context.h"

namespace settle::engine {

// False if the daemon has no way to stay in the region and to serve each program again and again,
// both however the coins fall. It is true if there is one, or if the game takes too long.
bool may_be_surely_fair(const Graph& graph, NodeSet region, Context& context);

}  // namespace settle::engine
