// The executions that one query speaks of, as sets.
#pragma once

#include "checker/exhaustion/symbolic/symbolic_structure.h"
#include "specs/query.h"

namespace settle::engine {

struct SymbolicExecutions {
  // Throws Error if one of the query's conditions has no value somewhere in them.
  SymbolicExecutions(SymbolicStructure& of_model, const Query& query);

  DiagramSet where(Term condition) const { return structure.select(condition, scope); }
  SymbolicGraph where_steps(Term on_steps) const;
  SymbolicWalk walk_to(const DiagramSet& goals) const {
    return shortest_walk(graph, starts, goals, scope);
  }
  // With its approach, if it does not start in an initial configuration. Its focus is its end.
  Trace trace_of(const SymbolicWalk& walk) const;

  SymbolicStructure& structure;
  SymbolicGraph graph;
  DiagramSet starts;
  DiagramSet scope;  // all that the executions come to
};

}  // namespace settle::engine
