// The strongly connected component of one node, found by all threads together.
//
// It is what the node leads to and what leads back to it, as in the forward-backward algorithm.
// No edge is stored, so the way back is found by sweeps over the nodes ahead. Few are needed where
// nodes have many edges.
#pragma once

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/search/reach.h"

namespace settle::engine {

struct ComponentOfNode {
  NodeSet members;
  NodeSet behind;  // what else it leads to
};

// Calls visit(node, worker) for each member, from the least on or from the greatest.
template <class Visit>
void sweep_over(const NodeSet& set, bool descending, Context& context, const Visit& visit) {
  if (!descending) return for_each_node(set, "a giant component", context, visit);
  context.begin_pass("a giant component", set.size());
  const Node last_word = (set.size() - 1) / 64;
  for_each_range(set.size(), context, [&](Node begin, Node end, int worker) {
    for (Node done = begin / 64; 64 * done < end; ++done) {
      const Node word = last_word - done;
      for (std::uint64_t rest = set.words()[word]; rest != 0; rest -= std::bit_floor(rest))
        visit(64 * word + std::bit_width(rest) - 1, worker);
    }
  });
}

// Within the region. There is no result if the sweeps take too long.
inline std::optional<ComponentOfNode> component_by_sweeps(const Graph& graph, const NodeSet& region,
                                                          Node pivot, Context& context) {
  ComponentOfNode found{NodeSet::only(pivot, graph.size)};
  // Components are defined by edges, so an outcome counts even if its choice may leave the region.
  const Graph within = adapt(graph, [&](Node /*node*/, Steps& steps) {
    steps.first = nullptr;
    steps.filter([&](std::size_t i) { return region.test(steps.target[i]); });
  });
  found.behind = reach(within, found.members, context) - found.members;
  // With this budget, each thread expands about as many nodes as Tarjan's search would.
  Node budget = 2 * found.behind.count() * context.threads();
  PerWorker<Expander> expanders = expanders_of(graph, Coins::adversarial, context);
  // One sweep propagates backwards only along edges that point against its direction. So sweeps
  // alternate, and the first descends because most counters count up.
  bool descending = false;
  for (Node left = found.behind.count(), before = 0; left != std::exchange(before, left);
       left = found.behind.count()) {
    if (left > budget) return std::nullopt;
    budget -= left;
    descending = !descending;
    sweep_over(found.behind, descending, context, [&](Node node, int worker) {
      if (leads_into(expanders[worker](node), found.members)) found.members.claim(node);
    });
    found.behind -= found.members;
  }
  return found;
}

}  // namespace settle::engine
