// The queries that a finite execution decides: BadConfiguration, BadStep and CanReach.
#pragma once

#include "checker/exhaustion/structure/execution_graph.h"

namespace settle::engine {

// Some nodes at which such an execution ends or takes its bad step, or none if there is no such
// execution. For a bad configuration it returns all of them.
NodeSet deciding_nodes(ExecutionGraph& executions, const Query& query);

// A shortest such execution, of which there must be one. If a nested claim makes its last
// configuration bad, it goes on to show why, and Trace::focus marks that configuration.
Trace shortest_decision(ExecutionGraph& executions, const Query& query);

// The nested claim that makes the condition hold in a configuration, if an execution can show its
// value: a `possibly` that is true, or an `always` that is false. holds(term) evaluates a term
// there.
std::optional<NestedClaim> nested_cause(Terms& terms, Term condition,
                                        const std::function<bool(Term)>& holds);

// A shortest execution that stays in `step.before` until it takes the step.
std::optional<Trace> step_on_the_way(ExecutionGraph& executions, const BadStep& step);

}  // namespace settle::engine
