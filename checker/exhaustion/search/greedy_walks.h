// A cheap first step towards the nodes that can reach a goal.
#pragma once

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/search/reach.h"

namespace settle::engine {

// Walks on from each root, to nodes that no walk has passed, until some edge leads into `able`. All
// the nodes of that walk are then added to the set. A walk that is stuck adds nothing, so which
// nodes are added depends on the threads. Each node is expanded about once.
inline void add_by_greedy_walks(const Graph& graph, const NodeSet& roots, NodeSet& able,
                                Context& context) {
  PerWorker<Expander> expanders = expanders_of(graph, Coins::adversarial, context);
  PerWorker<CountedVector<Node>> walks(context);
  NodeSet passed(graph.size);
  for_each_node(roots, "reachability", context, [&](Node root, int worker) {
    if (able.test(root) || passed.test(root)) return;
    CountedVector<Node>& walk = walks[worker];
    for (walk.assign(1, root);;) {
      const Steps& steps = expanders[worker](walk.back());
      if (leads_into(steps, able)) break;
      passed.claim(walk.back());
      const auto next =
          std::ranges::find_if(steps.targets(), [&](Node node) { return !passed.test(node); });
      if (next == steps.targets().end()) return;
      walk.push_back(*next);
    }
    for (const Node node : walk) able.claim(node);
  });
}

}  // namespace settle::engine
