#include "checker/exhaustion/symbolic/symbolic_walks.h"

#include <algorithm>
#include <stdexcept>

namespace settle::engine {
namespace {

DiagramSet node_of(const SymbolicGraph& graph, const Assignment& state) {
  return graph.space().only(state, graph.choice().with_round);
}

// A breadth-first search, which ends with the goals that it meets first. Each earlier ring has all
// the nodes up to its distance.
std::vector<DiagramSet> rings_around(const SymbolicGraph& graph, const DiagramSet& sources,
                                     const DiagramSet& goals, const DiagramSet& within,
                                     Direction direction) {
  std::vector<DiagramSet> rings{sources};
  while (!rings.back().intersects(goals)) {
    const DiagramSet last = rings.back();
    rings.push_back(last | (graph.steps().image(last, graph.choice(), direction) & within));
    if (rings.back() == last) throw std::logic_error("a trace cannot be continued");
  }
  rings.back() &= goals;
  return rings;
}

bool has_step_with(MarkSet marks, const SymbolicGraph& graph, const SymbolicWalk& walk) {
  return std::ranges::any_of(
      walk.steps, [&](const Step& step) { return graph.marks_of(step).intersects(marks); });
}

// Goes on until the walk has met the goal. Its last step changes much, so that it meets other goals
// too.
void meet(const Goal& goal, const SymbolicHull& component, SymbolicWalk& walk) {
  const SymbolicGraph& graph = component.graph;
  const DiagramSet& nodes = component.nodes;
  SymbolicSpace& space = graph.space();
  DiagramSet places =
      goal.recurrent ? component.recurrent.value() & nodes : space.set(DiagramTable::nowhere);
  if (!goal.constraint.empty() && !goal.strong) places = nodes - graph.enabled(goal.constraint);
  const auto is_a_place = [&](const Assignment& state) { return space.contains(places, state); };
  if (std::ranges::any_of(walk.states, is_a_place) || has_step_with(goal.edges, graph, walk))
    return;
  const SymbolicGraph meeting = graph.where(graph.has(goal.edges));
  const DiagramSet wanted = places | (meeting.pre(nodes) & nodes);
  if (wanted.empty()) return;  // a strong constraint that is disabled throughout
  walk.walk_into(graph, wanted, nodes);
  if (!is_a_place(walk.states.back())) walk.step_into(meeting, nodes, SymbolicSpace::Likeness::far);
}

}  // namespace

void SymbolicWalk::append(const SymbolicWalk& more) {
  states.insert(states.end(), more.states.begin() + 1, more.states.end());
  steps.insert(steps.end(), more.steps.begin(), more.steps.end());
}

void SymbolicWalk::step_into(const SymbolicGraph& graph, const DiagramSet& set,
                             SymbolicSpace::Likeness wanted) {
  Assignment next =
      graph.space().pick(graph.post(node_of(graph, states.back())) & set, states.back(), wanted);
  steps.push_back(graph.steps().step_between(states.back(), next, graph.choice()));
  states.push_back(std::move(next));
}

void SymbolicWalk::step_from(const SymbolicGraph& graph, const DiagramSet& set) {
  Assignment earlier =
      graph.space().pick(graph.pre(node_of(graph, states.front())) & set, states.front());
  steps.insert(steps.begin(), graph.steps().step_between(earlier, states.front(), graph.choice()));
  states.insert(states.begin(), std::move(earlier));
}

void SymbolicWalk::walk_into(const SymbolicGraph& graph, const DiagramSet& set,
                             const DiagramSet& within) {
  append(shortest_walk(graph, node_of(graph, states.back()), set, within));
}

void SymbolicWalk::walk_from(const SymbolicGraph& graph, const DiagramSet& set,
                             const DiagramSet& within) {
  std::vector<DiagramSet> rings =
      rings_around(graph, node_of(graph, states.front()), set, within, Direction::backwards);
  SymbolicWalk before(graph.space().pick(rings.back(), states.front()));
  for (rings.pop_back(); !rings.empty(); rings.pop_back()) before.step_into(graph, rings.back());
  before.append(*this);
  *this = std::move(before);
}

// A step without a move only notes that a constraint is disabled.
Path SymbolicWalk::path(const SymbolicSpace& space) const {
  Path path;
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (i > 0 && steps[i - 1].empty()) continue;
    if (i > 0) path.steps.push_back(steps[i - 1]);
    path.states.push_back(space.model().decode(space.digits_of(states[i])));
  }
  return path;
}

SymbolicWalk shortest_walk(const SymbolicGraph& graph, const DiagramSet& sources,
                           const DiagramSet& goals, const DiagramSet& within) {
  std::vector<DiagramSet> rings = rings_around(graph, sources, goals, within, Direction::forwards);
  SymbolicWalk walk(graph.space().least(rings.back()));
  for (rings.pop_back(); !rings.empty(); rings.pop_back()) walk.step_from(graph, rings.back());
  return walk;
}

void keep_one_component(SymbolicHull& hull) {
  SymbolicSpace& space = hull.graph.space();
  for (;;) {
    const DiagramSet node = space.only(space.least(hull.nodes));
    const DiagramSet before = hull.graph.leading_to(node, hull.nodes);
    const DiagramSet component = hull.graph.reached_from(node, before);
    hull.nodes = component == before ? component : before - component;
    if (component == before) return;
  }
}

// A link has to deliver only once the loop loses on it.
SymbolicWalk accepted_loop(const SymbolicHull& component, const Assignment& entry) {
  const SymbolicGraph& graph = component.graph;
  SymbolicWalk loop(entry);
  for (const Goal& goal : component.goals) meet(goal, component, loop);
  const DiagramSet start = graph.space().only(entry);
  if (loop.steps.empty()) {
    loop.walk_into(graph, graph.pre(start) & component.nodes, component.nodes);
    loop.step_into(graph, start);
  }
  for (std::size_t length = 0; length != loop.steps.size();) {
    loop.walk_into(graph, start, component.nodes);
    length = loop.steps.size();
    for (const LossMarks& link : component.lossy_links) {
      if (has_step_with(link.loss, graph, loop)) meet({link.delivery}, component, loop);
    }
  }
  return loop;
}

}  // namespace settle::engine
