// The SCC hull: a set that holds every accepted cycle, found as a fixpoint over blocks.
//
// Nodes without a predecessor or without a successor are dropped. Then, as in Emerson and Lei,
// "Efficient Model Checking in Fragments of the Propositional Mu-Calculus", so are those that
// cannot reach a place where some fairness constraint is met, until nothing changes. Under random
// coins only the choices count whose outcomes all stay. The threads share each pass, so one giant
// component is no harder than many small ones.
#pragma once

#include "checker/exhaustion/blocks/block_graph.h"
#include "checker/exhaustion/search/fair_components.h"

namespace settle::engine {

struct SccHull {
  NodeSet ends;    // where an execution may end
  NodeSet cycles;  // all the accepted components, and perhaps other nodes
  // If true, `cycles` is empty or has an accepted component. If false, it still has to be searched
  // node by node.
  bool decided = false;
};

// Searches the given nodes. With `stops_at_ends`, it leaves the cycles undecided if there are ends.
// Throws BlocksTooCostly if it cannot even find the ends.
SccHull scc_hull(BlockGraph& graph, const NodeSet& nodes, const Acceptance& acceptance,
                 bool stops_at_ends);

}  // namespace settle::engine
