// Strongly connected components, in parallel.
//
// Every worker runs Tarjan's search from roots of its own, and all share one bit for each node:
// whether it is still open. A finished component is closed for everyone, as in Renault, Duret-Lutz,
// Kordon and Poitrenaud, "Variations on Parallel Explicit Emptiness Checks for Generalized Büchi
// Automata". Only the nodes on a worker's stack have a number, so where components are small, as in
// a protocol that converges, the whole search costs two bits for each node and stays in the cache.
// A worker that finds a long cycle makes it the seed of a giant component, which all workers then
// grow together, as giant_component.h tells.
#pragma once

#include <span>

#include "checker/exhaustion/graph/node_set.h"
#include "checker/runtime/context.h"

namespace settle::engine {

// Who is enabled on some set of nodes, and who moves on some of the edges between them.
struct Summary {
  // Of one node without edges.
  explicit Summary(MarkSet enabled)
      : enabled_somewhere(enabled), enabled_everywhere(enabled), may_end(enabled.empty()) {}

  void add(const Summary& other) {
    enabled_somewhere |= other.enabled_somewhere;
    enabled_everywhere &= other.enabled_everywhere;
    moved |= other.moved;
    may_end = may_end || other.may_end;
  }

  MarkSet enabled_somewhere;
  MarkSet enabled_everywhere;
  MarkSet moved;
  bool may_end;
};

struct Component {
  // The steps of one of its nodes. They last until the next call.
  const Steps& steps_of(Node node) const { return known != nullptr ? *known : expand(node); }

  std::span<const Node> nodes;
  bool cyclic = false;
  Summary summary;  // of its nodes and its inner edges
  int worker = 0;
  Expander& expand;
  const Steps* known = nullptr;  // those of a lone node, if they are at hand
};

struct ComponentSearch {
  Coins coins = Coins::adversarial;
  // Whether to visit also the lone nodes that have no loop and where no execution may end.
  bool visit_all = false;
  const char* pass = "cycles";
  // It is called after the visits of all components that this one leads to, and sees what they
  // wrote. Two workers may both visit a component that is not cyclic. Returning false ends the
  // search.
  std::function<bool(const Component&)> visit;
};

// Visits the components of `open` that the roots in it lead to within it, and takes their nodes out
// of it. Says whether it ran to its end.
bool search_components(const Graph& graph, const NodeSet& roots, NodeSet& open,
                       const ComponentSearch& search, Context& context);

// The roots from which some walk leads to a goal.
NodeSet able_to_reach(const Graph& graph, const NodeSet& roots, const NodeSet& goals,
                      Context& context);

}  // namespace settle::engine
