// The SCC hull: a set that holds every accepted cycle, as a fixpoint over whole sets of nodes.
//
// Nodes that lie on no cycle are trimmed. Then, as in Emerson and Lei, "Efficient Model Checking in
// Fragments of the Propositional Mu-Calculus", so are those that cannot reach a place where some
// fairness constraint is met, until nothing changes. What is left is empty, or its bottom
// components are accepted.
//
// The fixpoint is written over an algebra of sets, which blocks and decision diagrams both provide.
// A graph has the same cycles as its reverse, so an algebra may follow the edges either way. It has
// - a type Set, with empty(), -, -= and |=, and copy(set);
// - trim(set), which keeps all cycles and leaves each node with an edge into the set;
// - disabled(constraint, set), recurrent(set) and without_edge_inside(marks, among, set);
// - exists_until(goal, within), which adds the nodes that have a path to the goal;
// - has_shrunk(set), which compares it with the set of the last call;
// - every_edge_has(marks), and constraints().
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
  if (goal.recurrent) missing -= graph.recurrent(set);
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

// If the algebra throws, the set still has all the accepted cycles.
template <class Algebra>
void shrink_to_hull(Algebra& graph, std::vector<Goal> goals, typename Algebra::Set& set) {
  std::erase_if(goals, [&](const Goal& goal) { return graph.every_edge_has(goal.edges); });
  for (graph.trim(set); !set.empty(); graph.trim(set)) {
    graph.has_shrunk(set);
    for (const Goal& goal : goals) {
      keep_nodes_that_reach(goal, graph, set);
      if (set.empty()) return;
    }
    if (!graph.has_shrunk(set)) return;
  }
}

}  // namespace settle::engine
