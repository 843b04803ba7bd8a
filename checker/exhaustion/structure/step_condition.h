// Predicates on steps, as filters on a graph.
#pragma once

#include "checker/exhaustion/structure/execution_graph.h"

namespace settle::engine {

struct StepFilter {
  StepRules rules;  // they mark the moves that the condition observes
  Graph graph;      // with only the steps on which it holds
};

// The rules of the executions, with a mark for each move that the term asks about.
StepRules rules_observing(ExecutionGraph& executions, Term term);

// The condition is cut into the largest parts that read one side of the step only. Those come from
// tables, and only what joins them is computed for each edge. The executions must not be those of a
// quotient.
StepFilter steps_with(ExecutionGraph& executions, Term condition);

// The same with all the steps, and with two nodes for each: a step to the node i leads to 2i + 1 if
// the condition holds of it, and else to 2i.
StepFilter graph_with_step_flag(ExecutionGraph& executions, Term condition);

}  // namespace settle::engine
