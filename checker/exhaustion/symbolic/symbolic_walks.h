// Single executions, picked from sets of configurations.
#pragma once

#include <optional>
#include <vector>

#include "checker/exhaustion/symbolic/symbolic_hull.h"

namespace settle::engine {

// steps[i] leads from states[i] to states[i + 1].
struct SymbolicWalk {
  explicit SymbolicWalk(Assignment start) : states{std::move(start)} {}

  // The other one must begin where this one ends.
  void append(const SymbolicWalk& more);
  // Adds a step to a configuration of the set, or puts one from there in front. There must be such
  // a step, and by default it changes as few cells as can be.
  void step_into(const SymbolicGraph& graph, const DiagramSet& set,
                 SymbolicSpace::Likeness wanted = SymbolicSpace::Likeness::near);
  void step_from(const SymbolicGraph& graph, const DiagramSet& set);
  // The same for a shortest walk, all of whose configurations lie in `within`.
  void walk_into(const SymbolicGraph& graph, const DiagramSet& set, const DiagramSet& within);
  void walk_from(const SymbolicGraph& graph, const DiagramSet& set, const DiagramSet& within);

  Path path(const SymbolicSpace& space) const;

  std::vector<Assignment> states;
  std::vector<Step> steps;
};

// There must be one.
SymbolicWalk shortest_walk(const SymbolicGraph& graph, const DiagramSet& sources,
                           const DiagramSet& goals, const DiagramSet& within);

// Shrinks a hull to one accepted component.
void keep_one_component(SymbolicHull& hull);
// An accepted cycle through a node of such a component.
SymbolicWalk accepted_loop(const SymbolicHull& component, const Assignment& entry);

}  // namespace settle::engine
