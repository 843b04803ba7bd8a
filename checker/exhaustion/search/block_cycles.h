// The SCC hull: a set that holds every accepted cycle, found as a fixpoint over blocks.
//
// As in Emerson and Lei, "Efficient Model Checking in Fragments of the Propositional Mu-Calculus",
// the nodes that cannot reach a place where some fairness constraint is met are dropped, and so are
// those without a predecessor or without a successor, until nothing changes. Each round first
// leaves out the edges that block_parts.h shows to be on no cycle. Under random coins only the
// choices count whose outcomes all stay, and a link may lose only where it can still deliver. The
// threads share each pass, so one giant component is no harder than many small ones.
#pragma once

#include <deque>
#include <set>

#include "checker/exhaustion/blocks/block_graph.h"
#include "checker/exhaustion/search/block_parts.h"
#include "checker/exhaustion/search/fair_components.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

struct SccHull {
  NodeSet ends;    // where an execution may end
  NodeSet cycles;  // all the accepted components, and perhaps other nodes
  // If true, `cycles` is empty or has an accepted component. If false, it still has to be searched
  // node by node.
  bool decided = false;
};

// The fixpoint, which shrinks the set that it is given.
class BlockCycles {
 public:
  static constexpr const char* pass = "cycles, in blocks";

  BlockCycles(BlockGraph& graph, BlockSet& set, const BlockSet& everything,
              const Acceptance& acceptance)
      : graph_(graph),
        set_(set),
        everything_(everything),
        acceptance_(acceptance),
        goals_(list_goals()),
        parts_(graph),
        budget_(graph.layout(),
                (goals_.empty() ? 1 : tuning::cost_of_components) *
                    tuning_of(graph.context()).node_work,
                set.count()) {}

  // Says whether what is left has an accepted component, unless it is empty.
  bool shrink() {
    find_choices();
    // A toss counts only as a whole, so none of its edges may be left out.
    const bool splits = tosses_.empty();
    if (!splits) trim();
    for (Node before = set_.count(); before != 0; before = set_.count()) {
      if (splits) {
        spend_a_pass(set_);
        parts_.split(set_, pass);
      }
      for (const Goal& goal : goals_) {
        drop_nodes_that_cannot_reach(goal);
        if (set_.empty()) return true;
      }
      const bool loses_less = forbid_losses_without_a_delivery();
      budget_.earn(before - set_.count());
      trim();
      if (set_.count() == before && !loses_less) break;
    }
    return losses_.size() == acceptance_.lossy_links.size();
  }

 private:
  using Edges = BlockGraph::Edges;
  using Label = BlockGraph::Label;

  // What an accepted execution comes to again and again.
  struct Goal {
    MarkSet edges;        // an edge with one of these marks,
    MarkSet constraint;   // or a node where this one, if any, is disabled,
    bool strong = false;  // though for a strong one that counts only if it is never enabled again
    const NodeSet* nodes = nullptr;  // or one of these
  };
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

  std::vector<Goal> list_goals() const {
    const MarkSet programs = acceptance_.programs;
    std::vector<Goal> goals;
    if (acceptance_.recurrent != nullptr) goals.push_back({.nodes = acceptance_.recurrent});
    if (acceptance_.rule == Acceptance::Rule::some_program_moves) goals.push_back({programs});
    if (acceptance_.rule == Acceptance::Rule::fair) {
      for (std::uint64_t rest = graph_.constraints().bits(); rest != 0; rest &= rest - 1) {
        const MarkSet mark = MarkSet::of_bits(rest & -rest);
        goals.push_back({mark.intersects(acceptance_.unfair) ? mark | programs : mark, mark,
                         mark.intersects(acceptance_.strong)});
      }
    }
    std::erase_if(goals, [&](const Goal& goal) {
      return std::ranges::all_of(
          graph_.labels(), [&](const Label& label) { return label.moved.intersects(goal.edges); });
    });
    return goals;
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
  void trim() {
    const Edges reversed = parts_.inner(graph_.reversed_edges());
    graph_.exists_globally({&reversed, 1}, set_, budget_);
    for (Node before = 0; std::exchange(before, set_.count()) != set_.count();) {
      if (!tosses_.empty()) find_leaving_tosses();
      graph_.exists_globally(choices_, set_, budget_);
      if (tosses_.empty()) return;
    }
  }

  void find_leaving_tosses() {
    const BlockSet outside = everything_ - set_;
    for (Toss& toss : tosses_) toss.leaves = set_ - without_edge_into(toss.outcomes, set_, outside);
  }

  void spend_a_pass(const BlockSet& over) {
    budget_.spend(graph_.layout().blocks + over.count() / 128);
  }

  BlockSet without_edge_into(Edges edges, const BlockSet& among, const BlockSet& targets) {
    spend_a_pass(among);
    return graph_.without_edge_into(edges, among, targets);
  }

  void drop_nodes_that_cannot_reach(const Goal& goal) {
    BlockSet missing = set_.copy();
    if (goal.nodes != nullptr) missing -= graph_.set_of(*goal.nodes);
    std::optional<BlockSet> disabled;
    if (!goal.constraint.empty()) {
      const auto takes_it = [&](const Label& label) {
        return label.moved.intersects(goal.constraint);
      };
      disabled = without_edge_into(graph_.edges_with(takes_it), set_, everything_);
      if (!goal.strong) missing -= *disabled;
    }
    missing = without_edge_into(inner_edges_with(goal.edges), missing, set_);
    for (const Toss& toss : tosses_) {
      if (toss.moved.intersects(goal.edges))
        missing = without_edge_into({toss.outcomes.relation, &toss.leaves}, missing, set_);
    }
    if (missing.empty()) return;
    BlockSet able = set_ - missing;
    graph_.exists_until(choices_, able, set_, budget_, false);
    if (goal.strong) able |= *disabled;
    set_ = std::move(able);
  }

  // Says whether it has forbidden any more.
  bool forbid_losses_without_a_delivery() {
    bool changed = false;
    for (Loss& loss : losses_) {
      BlockSet able = set_ - without_edge_into(inner_edges_with(loss.marks.delivery), set_, set_);
      graph_.exists_until(choices_, able, set_, budget_, false);
      const BlockSet more = set_ - able - loss.forbidden;
      changed = changed || !more.empty();
      loss.forbidden |= more;
    }
    return changed;
  }

  BlockGraph& graph_;
  BlockSet& set_;
  const BlockSet& everything_;
  const Acceptance& acceptance_;
  std::vector<Goal> goals_;
  BlockParts parts_;
  BlockBudget budget_;
  std::deque<Toss> tosses_;
  std::deque<Loss> losses_;
  std::vector<Edges> choices_;  // those that stay in the set
};

// Searches the given nodes. With `stops_at_ends`, it leaves the cycles undecided if there are ends.
// Throws BlocksTooCostly if it cannot even find the ends.
inline SccHull scc_hull(BlockGraph& graph, const NodeSet& nodes, const Acceptance& acceptance,
                        bool stops_at_ends) {
  graph.context().begin_pass(BlockCycles::pass, 0);
  BlockSet set = graph.set_of(nodes);
  const BlockSet everything = BlockSet::all(graph.layout());
  const BlockGraph::Edges constrained = graph.edges_with(
      [&](const auto& label) { return label.moved.intersects(graph.constraints()); });
  SccHull found{graph.without_edge_into(constrained, set, everything).nodes()};
  if (acceptance.recurrent != nullptr) found.ends &= *acceptance.recurrent;
  try {
    if (!stops_at_ends || found.ends.empty())
      found.decided = BlockCycles(graph, set, everything, acceptance).shrink();
  } catch (const BlocksTooCostly&) {
    ++graph.context().counts.block_remainders;
  }
  found.cycles = set.nodes();
  return found;
}

}  // namespace settle::engine
