#include "checker/exhaustion/symbolic/symbolic_hull.h"

#include <algorithm>
#include <span>
#include <utility>

namespace settle::engine {
namespace {

// What the two algebras below have in common.
class DiagramAlgebra {
 public:
  using Set = DiagramSet;

  explicit DiagramAlgebra(const SymbolicHull& hull)
      : graph_(hull.graph), recurrent_(hull.recurrent), last_(hull.nodes) {}

  static Set copy(const Set& set) { return set; }
  Set disabled(MarkSet constraint, const Set& set) const {
    return set - graph_.enabled(constraint);
  }
  Set recurrent(const Set& /*set*/) const { return recurrent_.value(); }
  bool has_shrunk(const Set& set) { return std::exchange(last_, set) != set; }
  bool every_edge_has(MarkSet marks) const {
    const MarkLayout& layout = graph_.layout();
    return std::ranges::all_of(layout.actors(), [&](int actor) {
      return std::ranges::all_of(graph_.space().levels().actions[actor], [&](int action) {
        return layout.marks_of(actor, action).intersects(marks);
      });
    });
  }

 protected:
  const SymbolicGraph& graph_;

 private:
  const std::optional<Set>& recurrent_;
  Set last_;
};

// It follows the edges against their direction, so its EX is the image. What steps lead to is
// mostly a far smaller set than where they come from, and has a smaller diagram.
class CycleAlgebra : public DiagramAlgebra {
 public:
  // Weak and strong constraints drop the nodes without a cycle by themselves, and sooner than
  // trimming would. That is not so under a daemon that serves them all in each step, nor where an
  // execution may end.
  CycleAlgebra(const SymbolicHull& hull, const Acceptance& acceptance)
      : DiagramAlgebra(hull),
        trims_(acceptance.rule != Acceptance::Rule::fair || !acceptance.unfair.empty() ||
               graph_.space().model().concurrency().forces_any() ||
               graph_.choice().condition != true_term),
        wants_all_(!acceptance.lossy_links.empty() ||
                   std::ranges::any_of(
                       hull.goals, [&](const Goal& goal) { return !every_edge_has(goal.edges); })) {
  }

  bool trims() const { return trims_; }
  void trim(Set& set) const {
    if (trims_) set = graph_.cycles_in(set, wants_all_);
  }
  bool every_edge_has(MarkSet marks) const {
    return trims_ && DiagramAlgebra::every_edge_has(marks);
  }
  Set without_edge_inside(MarkSet marks, const Set& among, const Set& set) const {
    return among.empty() ? among : among - graph_.where(graph_.has(marks)).post(set);
  }
  void exists_until(Set& goal, const Set& within) const {
    goal = graph_.reached_from(goal, within);
  }

 private:
  bool trims_;
  bool wants_all_;  // not every cycle is accepted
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

  void trim(Set& set) {
    set = fixpoint(set, [&](const Set& nodes) {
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

// An accepted cycle either delivers on a lossy link, or neither delivers nor loses there.
std::optional<SymbolicHull> hull_for_links(SymbolicHull hull, const Acceptance& acceptance,
                                           std::span<const LossMarks> links) {
  if (acceptance.coins == Coins::random) {
    EndComponentAlgebra algebra(hull);
    shrink_to_hull(algebra, hull.goals, hull.nodes);
  } else {
    CycleAlgebra algebra(hull, acceptance);
    // Fairness takes long to show that there is no cycle at all.
    const bool is_first = links.size() == acceptance.lossy_links.size();
    if (is_first && !algebra.trims() && hull.graph.cycles_in(hull.nodes, false).empty())
      return std::nullopt;
    shrink_to_hull(algebra, hull.goals, hull.nodes);
  }
  if (hull.nodes.empty()) return std::nullopt;
  if (links.empty()) return hull;
  SymbolicHull idle = hull;
  hull.goals.insert(hull.goals.begin(), {links.front().delivery});
  if (auto found = hull_for_links(std::move(hull), acceptance, links.subspan(1))) return found;
  const Term uses_link = idle.graph.has(links.front().loss | links.front().delivery);
  idle.graph = idle.graph.where(idle.graph.space().model().terms().negation(uses_link));
  return hull_for_links(std::move(idle), acceptance, links.subspan(1));
}

}  // namespace

std::optional<SymbolicHull> hull_of(const SymbolicGraph& graph, const DiagramSet& set,
                                    const Acceptance& acceptance,
                                    const std::optional<DiagramSet>& recurrent) {
  return hull_for_links(
      {graph, goals_of(acceptance, graph.layout().constraints(), recurrent.has_value()), set,
       recurrent},
      acceptance, acceptance.lossy_links);
}

}  // namespace settle::engine
