// From nodes and marks back to configurations and named moves.
#pragma once

#include "checker/exhaustion/search/lasso.h"
#include "checker/exhaustion/structure/execution_graph.h"

namespace settle::engine {

// The execution that a walk stands for, with its approach if it does not start in an initial
// configuration. From a quotient it is one of the executions of the model itself. `rules` are those
// under which the walk's marks were made.
Trace trace_of(ExecutionGraph& executions, const Walk& walk, const StepRules& rules);

// The same with no approach.
Path path_of(ExecutionGraph& executions, const Walk& walk, const StepRules& rules);

// The executions must not be those of a quotient. `copies` is 2 if the states are nodes of
// graph_with_step_flag, and otherwise 1.
std::vector<TrapState> trap_of(ExecutionGraph& executions, const StepRules& rules,
                               const std::vector<EndComponentState>& states, Node copies);

}  // namespace settle::engine
