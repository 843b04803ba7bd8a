#include "checker/exhaustion/symbolic/symbolic_hull.h"

#include <algorithm>
#include <utility>

namespace settle::engine {
namespace {

// The goals that some step does not meet.
std::vector<Goal> telling_goals(const SymbolicHull& hull) {
  const MarkLayout& layout = hull.graph.layout();
  std::vector<Goal> goals = hull.goals;
  std::erase_if(goals, [&](const Goal& goal) {
    return std::ranges::all_of(layout.actors(), [&](int actor) {
      return std::ranges::all_of(hull.graph.space().levels().actions[actor], [&](int action) {
        return layout.marks_of(actor, action).intersects(goal.edges);
      });
    });
  });
  return goals;
}

// What the two algebras for scc_hull.h below have in common.
class DiagramAlgebra {
 public:
  using Set = DiagramSet;

  explicit DiagramAlgebra(const SymbolicHull& hull)
      : graph_(hull.graph), before_(hull.nodes), recurrent_(hull.recurrent) {}

  static Set copy(const Set& set) { return set; }
  Set disabled(MarkSet constraint, const Set& set) const {
    return set - graph_.enabled(constraint);
  }
  Set recurrent() const { return recurrent_.value(); }
  bool end_round(const Set& set) const { return set != before_; }

 protected:
  const SymbolicGraph& graph_;
  Set before_;  // the set when the round began

 private:
  const std::optional<Set>& recurrent_;
};

// It follows the edges against their direction, so its EX is the image. What steps lead to is
// mostly a far smaller set than where they come from, and has a smaller diagram.
class CycleAlgebra : public DiagramAlgebra {
 public:
  enum class Trimming { none, to_all_cycles, to_some_cycles };

  CycleAlgebra(const SymbolicHull& hull, Trimming trimming)
      : DiagramAlgebra(hull), trimming_(trimming) {}

  void begin_round(Set& set) {
    if (trimming_ != Trimming::none)
      set = graph_.cycles_in(set, trimming_ == Trimming::to_all_cycles);
    before_ = set;
  }
  Set without_edge_inside(MarkSet marks, const Set& among, const Set& set) const {
    return among.empty() ? among : among - graph_.where(graph_.has(marks)).post(set);
  }
  void exists_until(Set& goal, const Set& within) const {
    goal = graph_.reached_from(goal, within);
  }

 private:
  Trimming trimming_;
};

// Under random coins only the choices count whose outcomes all stay in the set. A choice is a
// configuration with a label for each actor.
class EndComponentAlgebra : public DiagramAlgebra {
 public:
  explicit EndComponentAlgebra(const SymbolicHull& hull)
      : DiagramAlgebra(hull),
        labelled_(graph_.with_labels()),
        everything_(graph_.space().set(DiagramTable::everywhere)),
        choices_(labelled_.pre(everything_)) {}

  void begin_round(Set& set) {
    before_ = set = fixpoint(set, [&](const Set& nodes) {
      choices_ -= labelled_.pre(everything_ - nodes);
      return sources_of(choices_ &= nodes);
    });
  }
  Set without_edge_inside(MarkSet marks, const Set& among, const Set& /*set*/) const {
    return among - sources_of(choices_ & graph_.space().where(graph_.has(marks)));
  }
  void exists_until(Set& goal, const Set& within) const {
    goal = fixpoint(goal, [&](const Set& nodes) {
      return nodes | (sources_of(labelled_.pre(nodes) & choices_) & within);
    });
  }

 private:
  static Set sources_of(const Set& choices) {
    SymbolicSpace& space = choices.space();
    return space.set(space.exists(space.levels().is_label, choices.diagram()));
  }

  SymbolicGraph labelled_;
  Set everything_;
  Set choices_;  // those that stayed in the set when it was last trimmed
};

// Weak and strong constraints drop the nodes without a cycle by themselves, and mostly sooner than
// trimming would. That is not so under a daemon that serves them all in each step, nor where an
// execution may end.
bool needs_trimming(const SymbolicGraph& graph, const Acceptance& acceptance) {
  return acceptance.rule != Acceptance::Rule::fair || !acceptance.unfair.empty() ||
         graph.space().model().concurrency().forces_any() || graph.choice().condition != true_term;
}

void shrink(SymbolicHull& hull, const Acceptance& acceptance, bool trims) {
  using enum CycleAlgebra::Trimming;
  const std::vector<Goal> goals = telling_goals(hull);
  if (acceptance.coins == Coins::random) {
    EndComponentAlgebra algebra(hull);
    shrink_to_hull(algebra, goals, hull.nodes);
  } else if (trims) {
    const bool any_will_do = goals.empty() && acceptance.lossy_links.empty();
    CycleAlgebra algebra(hull, any_will_do ? to_some_cycles : to_all_cycles);
    shrink_to_hull(algebra, goals, hull.nodes);
  } else {
    CycleAlgebra algebra(hull, none);
    shrink_to_hull(algebra, hull.goals, hull.nodes);
  }
}

// A cycle that loses on a link must deliver there too, so a delivery leads to all its nodes. Takes
// the other losses out of the graph, and says whether there were any.
bool forbid_losses_without_a_delivery(SymbolicHull& hull) {
  SymbolicSpace& space = hull.graph.space();
  Terms& terms = space.model().terms();
  const SymbolicGraph& graph = hull.graph;
  Term allowed = true_term;
  for (const LossMarks& link : hull.lossy_links) {
    const Term loses = graph.has(link.loss);
    const DiagramSet delivered =
        graph.where(graph.has(link.delivery)).post(hull.nodes) & hull.nodes;
    const DiagramSet forbidden = hull.nodes - graph.reached_from(delivered, hull.nodes);
    if (!graph.where(loses).post(forbidden).intersects(hull.nodes)) continue;
    const Term here = delivered.empty() ? true_term : space.term_for(forbidden);
    allowed = terms.both(allowed, terms.negation(terms.both(loses, here)));
  }
  hull.graph = graph.where(allowed);
  return allowed != true_term;
}

}  // namespace

std::optional<SymbolicHull> hull_of(const SymbolicGraph& graph, const DiagramSet& set,
                                    const Acceptance& acceptance,
                                    const std::optional<DiagramSet>& recurrent) {
  const bool trims = needs_trimming(graph, acceptance);
  // Fairness takes long to show that there is no cycle at all.
  if (acceptance.coins == Coins::adversarial && !trims && graph.cycles_in(set, false).empty()) {
    return std::nullopt;
  }
  SymbolicHull hull{graph,
                    goals_of(acceptance, graph.layout().constraints(), recurrent.has_value()),
                    acceptance.lossy_links, set, recurrent};
  for (bool changes = true; changes;) {
    shrink(hull, acceptance, trims);
    if (hull.nodes.empty()) return std::nullopt;
    changes = acceptance.coins == Coins::adversarial && forbid_losses_without_a_delivery(hull);
  }
  return hull;
}

}  // namespace settle::engine
