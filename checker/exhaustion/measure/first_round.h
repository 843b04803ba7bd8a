// The worst case in rounds, without a look at most nodes.
//
// One round leaves a protocol in few of its configurations, which blocks can find. The longest time
// from one of those is the worst case or one less. It is one less only if the first round of some
// execution ends in a node with that longest time. So only the ancestors of such nodes are searched
// besides, and only until one of them shows it.
#pragma once

#include "checker/exhaustion/blocks/block_graph.h"
#include "checker/exhaustion/measure/longest.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

// Has every node at which an execution within `nodes` can be once its first round has ended, and
// all that those lead to. For each constraint, such a node comes after one where it is disabled, or
// after an edge that takes it. Whether one path does that for all constraints is not asked.
inline NodeSet after_the_first_round(BlockGraph& graph, const NodeSet& nodes) {
  graph.context().begin_pass("the first round, in blocks", 0);
  const BlockSet within = graph.set_of(nodes);
  const BlockSet everything = BlockSet::all(graph.layout());
  BlockSet late = within.copy();
  try {
    const BlockGraph::Edges reversed = graph.reversed_edges();
    BlockBudget budget(graph.layout(), tuning_of(graph.context()).node_work, within.count());
    for (const MarkSet mark : graph.constraints().members()) {
      const auto takes_it = [mark](const BlockGraph::Label& label) {
        return label.moved.intersects(mark);
      };
      BlockSet served =
          within - graph.without_edge_into(graph.reversed_edges_with(takes_it), within, within);
      served |= graph.without_edge_into(graph.edges_with(takes_it), within, everything);
      graph.exists_until({&reversed, 1}, served, within, budget, false);
      late -= within - served;
    }
  } catch (const BlocksTooCostly&) {
    ++graph.context().counts.block_remainders;
  }
  return late.nodes();
}

// Gives `times`, which counts rounds and has no nodes yet, enough nodes to know the worst case from
// the roots and a walk that takes it. `waiting` is what the roots lead to before the target.
inline void add_nodes_of_worst_rounds(LongestTimes& times, BlockGraph& graph, const NodeSet& roots,
                                      const NodeSet& waiting) {
  const NodeSet late = after_the_first_round(graph, waiting);
  NodeSet open = late;
  times.add(times.graph(), late, open);
  times.note_that_nodes_are_left_out();
  if (times.pumps()) return;
  const std::uint32_t longest = times.longest();
  BlockReach ancestors;
  if (!late.empty()) {
    const NodeSet slowest =
        keep_if(late, "longest paths", graph.context(),
                [&](Node node, int /*worker*/) { return times.from(node) == longest; });
    ancestors = reach_in_blocks(graph, slowest, &waiting, true);
  }
  open = (ancestors.complete ? ancestors.nodes : waiting) - late;
  const NodeSet candidates = roots & open;
  NodeSet tried(roots.size());
  Node next = candidates.next(0, roots.size());
  for (Node batch = tuning::first_ancestors; next < roots.size() && times.longest() == longest;
       batch *= 4) {
    for (Node i = 0; i < batch && next < roots.size(); ++i) {
      tried.set(next);
      next = candidates.next(next + 1, roots.size());
    }
    times.add(times.graph(), tried, open);
  }
}

}  // namespace settle::engine
