// The SCC hull: a set that holds every accepted cycle, as a fixpoint over whole sets of nodes.
//
// As in Emerson and Lei, "Efficient Model Checking in Fragments of the Propositional Mu-Calculus",
// each round drops the nodes that cannot reach a place where some fairness constraint is met. It
// also trims nodes that lie on no cycle. Once nothing changes, what is left is empty, or its bottom
// components are accepted.
//
// The fixpoint is written over an algebra of sets, which blocks and decision diagrams both provide.
// A graph has the same cycles as its reverse, so an algebra may follow the edges either way. It has
// - a type Set with empty(), -, -= and |=, and copy(set);
// - disabled(constraint, set) and recurrent(), which are sets of nodes;
// - without_edge_inside(marks, among, set): those of `among` with no such edge into the set;
// - exists_until(goal, within), which adds the nodes that have a path to the goal;
// - begin_round(set) and end_round(set), one of which trims. The latter says whether the round has
//   changed anything.
#pragma once

#include <optional>
#include <vector>

#include "checker/exhaustion/search/fair_components.h"

namespace settle::engine {

// What an accepted execution comes to again and again.
struct Goal {
  MarkSet edges;           // an edge with one of these marks,
  MarkSet constraint;      // or a node where this one, if any, is disabled,
  bool strong = false;     // though for a strong one that counts only if it is never enabled again
  bool recurrent = false;  // or one of the recurrent nodes
};

// They let every link lose for ever.
inline std::vector<Goal> goals_of(const Acceptance& acceptance, MarkSet constraints,
                                  bool has_recurrent) {
  std::vector<Goal> goals;
  if (has_recurrent) goals.push_back({.recurrent = true});
  if (acceptance.rule == Acceptance::Rule::some_program_moves)
    goals.push_back({acceptance.programs});
  if (acceptance.rule != Acceptance::Rule::fair) return goals;
  for (const MarkSet mark : constraints.members()) {
    goals.push_back({mark.intersects(acceptance.unfair) ? mark | acceptance.programs : mark, mark,
                     mark.intersects(acceptance.strong)});
  }
  return goals;
}

template <class Algebra>
void keep_nodes_that_reach(const Goal& goal, Algebra& graph, typename Algebra::Set& set) {
  using Set = typename Algebra::Set;
  Set missing = graph.copy(set);
  if (goal.recurrent) missing -= graph.recurrent();
  std::optional<Set> disabled;
  if (!goal.constraint.empty()) {
    disabled = graph.disabled(goal.constraint, set);
    if (!goal.strong) missing -= *disabled;
  }
  if (!goal.edges.empty()) missing = graph.without_edge_inside(goal.edges, missing, set);
  if (missing.empty()) return;
  Set able = set - missing;
  graph.exists_until(able, set);
  if (goal.strong) able |= *disabled;
  set = std::move(able);
}

// A goal that every edge meets may be left out. If the algebra throws, the set still has all the
// accepted cycles.
template <class Algebra>
void shrink_to_hull(Algebra& graph, const std::vector<Goal>& goals, typename Algebra::Set& set) {
  for (bool changes = true; changes && !set.empty(); changes = graph.end_round(set)) {
    graph.begin_round(set);
    for (const Goal& goal : goals) {
      if (set.empty()) return;
      keep_nodes_that_reach(goal, graph, set);
    }
  }
}

}  // namespace settle::engine
