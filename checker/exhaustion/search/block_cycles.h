// The SCC hull on blocks.
//
// Each round first leaves out the edges that block_parts.h shows to be on no cycle. Under random
// coins only the choices count whose outcomes all stay, and a link may lose only where it can still
// deliver. The threads share each pass, so one giant component is no harder than many small ones.
#pragma once

#include <deque>
#include <set>

#include "checker/exhaustion/blocks/block_graph.h"
#include "checker/exhaustion/search/block_parts.h"
#include "checker/exhaustion/search/scc_hull.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

struct SccHull {
  NodeSet ends;    // where an execution may end
  NodeSet cycles;  // all the accepted components, and perhaps other nodes
  // If true, `cycles` is empty or has an accepted component. If false, it still has to be searched
  // node by node.
  bool decided = false;
};

// The algebra of scc_hull.h.
class BlockAlgebra {
 public:
  using Set = BlockSet;
  static constexpr const char* pass = "cycles, in blocks";

  // `node_work` is about what a search that goes node by node would spend on each of the nodes.
  BlockAlgebra(BlockGraph& graph, const BlockSet& everything, const Acceptance& acceptance,
               std::uint64_t node_work, Node nodes)
      : graph_(graph),
        everything_(everything),
        acceptance_(acceptance),
        parts_(graph),
        budget_(graph.layout(), node_work, nodes) {
    find_choices();
  }

  // If not, the hull may have only cycles on which some link loses for ever.
  bool is_fair_to_each_link() const { return losses_.size() == acceptance_.lossy_links.size(); }

  void begin_round(BlockSet& set) {
    // A toss counts only as a whole, so none of its edges may be left out.
    if (tosses_.empty()) {
      spend_a_pass(set);
      parts_.split(set, pass);
    } else if (nodes_before_ == 0) {
      trim(set);
    }
    nodes_before_ = set.count();
  }

  bool end_round(BlockSet& set) {
    if (set.empty()) return false;
    const bool loses_less = forbid_losses_without_a_delivery(set);
    budget_.earn(nodes_before_ - set.count());
    trim(set);
    return set.count() != nodes_before_ || loses_less;
  }

  static BlockSet copy(const BlockSet& set) { return set.copy(); }
  BlockSet recurrent() const { return graph_.set_of(*acceptance_.recurrent); }

  BlockSet disabled(MarkSet constraint, const BlockSet& set) {
    const auto takes_it = [&](const Label& label) { return label.moved.intersects(constraint); };
    return without_edge_into(graph_.edges_with(takes_it), set, everything_);
  }

  BlockSet without_edge_inside(MarkSet marks, const BlockSet& among, const BlockSet& set) {
    BlockSet missing = without_edge_into(inner_edges_with(marks), among, set);
    for (const Toss& toss : tosses_) {
      if (toss.moved.intersects(marks))
        missing = without_edge_into({toss.outcomes.relation, &toss.leaves}, missing, set);
    }
    return missing;
  }

  void exists_until(BlockSet& goal, const BlockSet& within) {
    graph_.exists_until(choices_, goal, within, budget_, false);
  }

 private:
  using Edges = BlockGraph::Edges;
  using Label = BlockGraph::Label;

  // An alternative with coins, and the nodes where one of its outcomes leaves the set.
  struct Toss {
    Edges outcomes;
    MarkSet moved;
    BlockSet leaves;
  };

  // A lossy link, and the nodes from which it can deliver no more, and so may lose no more.
  struct Loss {
    LossMarks marks;
    BlockSet forbidden;
  };

  bool is_plain(const Label& label) const {
    return acceptance_.coins == Coins::adversarial || label.toss == Label::no_coins;
  }

  Edges inner_edges_with(MarkSet marks) {
    return parts_.inner(graph_.edges_with(
        [&](const Label& label) { return is_plain(label) && label.moved.intersects(marks); }));
  }

  void find_choices() {
    MarkSet losing;
    for (const LossMarks& link : acceptance_.lossy_links) {
      // A loss within a larger step may serve something else, and a toss may deliver.
      const auto is_alone = [&](const Label& label) {
        return is_plain(label) && (label.moved == link.loss || !label.moved.intersects(link.loss));
      };
      if (!std::ranges::all_of(graph_.labels(), is_alone)) continue;
      losing |= link.loss;
      choices_.push_back(inner_edges_with(link.loss));
      choices_.back().ignored = &losses_.emplace_back(link, BlockSet(graph_.layout())).forbidden;
    }
    choices_.push_back(parts_.inner(graph_.edges_with(
        [&](const Label& label) { return is_plain(label) && !label.moved.intersects(losing); })));
    std::set<int> seen;
    for (const Label& label : graph_.labels()) {
      if (is_plain(label) || !seen.insert(label.toss).second) continue;
      const Edges outcomes =
          graph_.edges_with([&](const Label& l) { return l.toss == label.toss; });
      const Toss& toss = tosses_.emplace_back(outcomes, label.moved, BlockSet(graph_.layout()));
      choices_.push_back({outcomes.relation, &toss.leaves});
    }
  }

  // Drops the nodes without a predecessor or without a choice.
  void trim(BlockSet& set) {
    const Edges reversed = parts_.inner(graph_.reversed_edges());
    graph_.exists_globally({&reversed, 1}, set, budget_);
    for (Node before = 0; std::exchange(before, set.count()) != set.count();) {
      if (!tosses_.empty()) find_leaving_tosses(set);
      graph_.exists_globally(choices_, set, budget_);
      if (tosses_.empty()) return;
    }
  }

  void find_leaving_tosses(const BlockSet& set) {
    const BlockSet outside = everything_ - set;
    for (Toss& toss : tosses_) toss.leaves = set - without_edge_into(toss.outcomes, set, outside);
  }

  void spend_a_pass(const BlockSet& over) {
    budget_.spend(graph_.layout().blocks + over.count() / 128);
  }

  BlockSet without_edge_into(Edges edges, const BlockSet& among, const BlockSet& targets) {
    spend_a_pass(among);
    return graph_.without_edge_into(edges, among, targets);
  }

  // Says whether it has forbidden any more.
  bool forbid_losses_without_a_delivery(const BlockSet& set) {
    bool changed = false;
    for (Loss& loss : losses_) {
      BlockSet able = set - without_edge_into(inner_edges_with(loss.marks.delivery), set, set);
      exists_until(able, set);
      const BlockSet more = set - able - loss.forbidden;
      changed = changed || !more.empty();
      loss.forbidden |= more;
    }
    return changed;
  }

  BlockGraph& graph_;
  const BlockSet& everything_;
  const Acceptance& acceptance_;
  BlockParts parts_;
  BlockBudget budget_;
  Node nodes_before_ = 0;  // when the last round began
  std::deque<Toss> tosses_;
  std::deque<Loss> losses_;
  std::vector<Edges> choices_;  // those that stay in the set
};

// Searches the given nodes. With `stops_at_ends`, it leaves the cycles undecided if there are ends.
// Throws BlocksTooCostly if it cannot even find the ends.
inline SccHull scc_hull(BlockGraph& graph, const NodeSet& nodes, const Acceptance& acceptance,
                        bool stops_at_ends) {
  graph.context().begin_pass(BlockAlgebra::pass, 0);
  BlockSet set = graph.set_of(nodes);
  const BlockSet everything = BlockSet::all(graph.layout());
  const BlockGraph::Edges constrained = graph.edges_with(
      [&](const auto& label) { return label.moved.intersects(graph.constraints()); });
  SccHull found{graph.without_edge_into(constrained, set, everything).nodes()};
  if (acceptance.recurrent != nullptr) found.ends &= *acceptance.recurrent;
  std::vector<Goal> goals =
      goals_of(acceptance, graph.constraints(), acceptance.recurrent != nullptr);
  std::erase_if(goals, [&](const Goal& goal) {
    return std::ranges::all_of(
        graph.labels(), [&](const auto& label) { return label.moved.intersects(goal.edges); });
  });
  const std::uint64_t node_work =
      (goals.empty() ? 1 : tuning::cost_of_components) * tuning_of(graph.context()).node_work;
  try {
    if (!stops_at_ends || found.ends.empty()) {
      BlockAlgebra algebra(graph, everything, acceptance, node_work, set.count());
      shrink_to_hull(algebra, goals, set);
      found.decided = set.empty() || algebra.is_fair_to_each_link();
    }
  } catch (const BlocksTooCostly&) {
    ++graph.context().counts.block_remainders;
  }
  found.cycles = set.nodes();
  return found;
}

}  // namespace settle::engine
