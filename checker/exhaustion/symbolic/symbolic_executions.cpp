#include "checker/exhaustion/symbolic/symbolic_executions.h"

#include "checker/exhaustion/answers/answer.h"

namespace settle::engine {

SymbolicExecutions::SymbolicExecutions(SymbolicStructure& of_model, const Query& query)
    : structure(of_model),
      graph(structure.graph(query.environment)),
      starts(query.starts_anywhere() ? structure.reachable() : structure.initial()),
      scope(starts) {
  if (query.from.expr) {
    structure.refuse(where(query.from.predicate.erroneous), *query.from.expr, query.bindings);
    starts = where(query.from.predicate.holds);
  }
  scope = structure.reached_from(starts, query.environment);
  for (const Condition& condition : query.conditions) {
    const Term erroneous = condition.predicate.erroneous;
    if (erroneous == false_term) continue;
    if (!condition.on_steps) {
      structure.refuse(where(erroneous), *condition.expr, query.bindings);
      continue;
    }
    const SymbolicGraph faulty = where_steps(erroneous);
    const DiagramSet after = faulty.post(scope);
    if (after.empty()) continue;
    SymbolicWalk step(graph.space().least(after));
    step.step_from(faulty, scope);
    report_error_in_step(structure.model(), condition, query.bindings, step.path(graph.space()));
  }
}

SymbolicGraph SymbolicExecutions::where_steps(Term on_steps) const {
  structure.define_nested_claims(on_steps);
  return graph.where(on_steps);
}

Trace SymbolicExecutions::trace_of(const SymbolicWalk& walk) const {
  SymbolicSpace& space = graph.space();
  Trace trace{walk.path(space)};
  trace.focus = trace.steps.size();
  if (!space.contains(structure.initial(), walk.states.front())) {
    trace.approach = shortest_walk(structure.graph(true), structure.initial(),
                                   space.only(walk.states.front()), structure.reachable())
                         .path(space);
  }
  return trace;
}

}  // namespace settle::engine
