#include "checker/exhaustion/symbolic/symbolic_graph.h"

#include <algorithm>
#include <span>

namespace settle::engine {

SymbolicGraph SymbolicGraph::where(Term on_steps) const {
  SymbolicGraph part = *this;
  part.choice_.condition = space().model().terms().both(choice_.condition, on_steps);
  return part;
}

SymbolicGraph SymbolicGraph::with_round() const {
  SymbolicGraph product = *this;
  product.choice_.with_round = true;
  return product;
}

Term SymbolicGraph::has(MarkSet marks) const {
  Terms& terms = space().model().terms();
  Term some = false_term;
  for (const int actor : layout_->actors()) {
    some = terms.either(some, steps_->diagrams().takes(actor, [&](int action) {
      return layout_->marks_of(actor, action).intersects(marks);
    }));
  }
  return some;
}

Term SymbolicGraph::count_of(MarkSet marks) const {
  Term sum = false_term;
  for (const MarkSet mark : marks.members()) sum = space().model().terms().add(sum, has(mark));
  return sum;
}

MarkSet SymbolicGraph::marks_of(const Step& step) const {
  const Model& model = space().model();
  MarkSet marks;
  for (const Move move : step) {
    marks |= layout_->marks_of(model.position_of(actor_of(model.instance().protocol(), move)),
                               move.action);
  }
  return marks;
}

DiagramSet SymbolicGraph::enabled(MarkSet constraints) const {
  Set some = space().set(DiagramTable::nowhere);
  for (const int actor : layout_->actors()) {
    for (const int action : space().levels().actions[actor]) {
      if (layout_->marks_of(actor, action).intersects(constraints))
        some |= space().where(space().model().enabled(actor, action));
    }
  }
  return some;
}

// The plain fixpoint drops one step of the longest execution at a time. But each cycle has a first
// actor that moves on it. To find the cycles of one actor, it is enough to take its step and then
// to saturate with the later actors, so there are only as many iterations as that actor has moves.
void SymbolicGraph::keep_cycles(Set& set) const {
  const auto shrink = [](Set& nodes, const auto& next) {
    for (Set before = nodes; (nodes = next(nodes)) != before;) before = nodes;
  };
  if (space().model().concurrency().forces_any())
    return shrink(set, [&](const Set& nodes) { return post(nodes) & nodes; });

  Set kept = space().set(DiagramTable::nowhere);
  for (std::size_t staying = 0; staying < layout_->actors().size() && kept != set; ++staying) {
    SymbolicGraph later = *this;
    later.choice_.staying = staying;
    SymbolicGraph own = later;
    own.choice_.first_moves = true;
    Set cycles = set - kept;
    shrink(cycles,
           [&](const Set& nodes) { return later.reached_from(own.post(nodes) & nodes, nodes); });
    kept |= cycles;
  }
  set = kept;
}

namespace {

class HullAlgebra {
 public:
  using Set = DiagramSet;

  // Weak and strong constraints drop the nodes without a cycle by themselves, and sooner than
  // trimming would. That is not so under a daemon that serves them all in each step, nor where an
  // execution may end.
  HullAlgebra(const SymbolicHull& hull, const Acceptance& acceptance)
      : graph_(hull.graph),
        recurrent_(hull.recurrent),
        trims_(acceptance.rule != Acceptance::Rule::fair || !acceptance.unfair.empty() ||
               graph_.space().model().concurrency().forces_any() ||
               graph_.choice().condition != true_term),
        last_(hull.nodes) {}

  static Set copy(const Set& set) { return set; }
  void trim(Set& set) const {
    if (trims_) graph_.keep_cycles(set);
  }
  Set disabled(MarkSet constraint, const Set& set) const {
    return set - graph_.enabled(constraint);
  }
  Set recurrent(const Set& /*set*/) const { return recurrent_.value(); }
  Set without_edge_inside(MarkSet marks, const Set& among, const Set& set) const {
    return among.empty() ? among : among - graph_.where(graph_.has(marks)).post(set);
  }
  void exists_until(Set& goal, const Set& within) const {
    goal = graph_.reached_from(goal, within);
  }
  bool has_shrunk(const Set& set) { return std::exchange(last_, set) != set; }
  bool every_edge_has(MarkSet marks) const {
    const MarkLayout& layout = graph_.layout();
    return trims_ && std::ranges::all_of(layout.actors(), [&](int actor) {
             return std::ranges::all_of(graph_.space().levels().actions[actor], [&](int action) {
               return layout.marks_of(actor, action).intersects(marks);
             });
           });
  }

 private:
  const SymbolicGraph& graph_;
  const std::optional<Set>& recurrent_;
  bool trims_;
  Set last_;
};

// An accepted cycle either delivers on a lossy link, or neither delivers nor loses there.
std::optional<SymbolicHull> hull_for_links(SymbolicHull hull, const Acceptance& acceptance,
                                           std::span<const LossMarks> links) {
  HullAlgebra algebra(hull, acceptance);
  shrink_to_hull(algebra, hull.goals, hull.nodes);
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
