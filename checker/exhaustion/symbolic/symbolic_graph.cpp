#include "checker/exhaustion/symbolic/symbolic_graph.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "checker/exhaustion/tuning.h"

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

SymbolicGraph SymbolicGraph::with_labels() const {
  SymbolicGraph labelled = *this;
  labelled.choice_.with_labels = true;
  return labelled;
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

// The cycle that one walk in the set runs into. It is empty if the walk leaves the set or is long.
DiagramSet SymbolicGraph::cycle_on_a_walk(const Set& set) const {
  std::vector<Set> walk;
  Set cycle = space().set(DiagramTable::nowhere);
  for (Set next = set; !next.empty() && walk.size() < tuning::walk_on_diagrams;) {
    const Set node = space().only(space().least(next));
    if (const auto first = std::ranges::find(walk, node); first != walk.end())
      return std::accumulate(first, walk.end(), cycle, std::bit_or());
    walk.push_back(node);
    next = post(node) & set;
  }
  return cycle;
}

// The plain fixpoint drops one step of the longest execution at a time. But each cycle has a first
// actor that moves on it. To find the cycles of one actor, it is enough to take its step and then
// to saturate with the later actors, so there are only as many iterations as that actor has moves.
DiagramSet SymbolicGraph::cycles_in(const Set& set, bool wants_all) const {
  if (space().model().concurrency().forces_any()) {
    unsigned steps = 0;
    return fixpoint(set, [&](const Set& nodes) {
      const Set next = post(nodes) & nodes;
      const bool walks = !wants_all && next != nodes && std::has_single_bit(++steps);
      const Set cycle = walks ? cycle_on_a_walk(next) : next;
      return cycle.empty() ? next : cycle;
    });
  }
  Set found = space().set(DiagramTable::nowhere);
  for (std::size_t staying = 0; staying < layout_->actors().size(); ++staying) {
    SymbolicGraph later = *this;
    later.choice_.staying = staying;
    SymbolicGraph own = later;
    own.choice_.first_moves = true;
    found |= fixpoint(set - found, [&](const Set& nodes) {
      return later.reached_from(own.post(nodes) & nodes, nodes);
    });
    if (!wants_all && !found.empty()) break;
  }
  return found;
}

}  // namespace settle::engine
