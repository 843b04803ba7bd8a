// The Cost queries, each with what attains its value.
#pragma once

#include "checker/exhaustion/answers/solver.h"
#include "checker/exhaustion/structure/execution_graph.h"
#include "checker/exhaustion/structure/step_condition.h"

namespace settle::engine {

// An unbounded result has no trace, except for a count. `precision` is the relative width of
// an enclosure.
Measurement measure(ExecutionGraph& executions, const Query& query, double precision);

// The same for a Cost of the kind `longest`.
Measurement worst_case(ExecutionGraph& executions, const Cost& cost, Coins coins);
// Whether that search is large enough for blocks, but its target keeps it from using them.
bool target_prevents_blocks(ExecutionGraph& executions, const Cost& cost);

// The graph in which the moves or the messages that the cost counts pass for the moves of programs.
StepFilter counting_graph(ExecutionGraph& executions, const Cost& cost);

// An execution or a strategy that shows why a longest or an expected time is unbounded. The
// executions must not be those of a quotient.
Trace why_unbounded(ExecutionGraph& executions, const Query& query);

// The kinds that are a matter of chance. Their trace is the start that attains the value, unless
// that is a mean over the starts.
Measurement expected_time(ExecutionGraph& executions, const Cost& cost, double precision);
Measurement probability(ExecutionGraph& executions, const Cost& cost, double precision);
// It is `none` if the condition cannot come to hold, and unknown if anything but chance decides.
Measurement conditional_probability(ExecutionGraph& executions, const Cost& cost, double precision);

// What shows that an expected time is infinite. The executions must not be those of a quotient.
Trace why_infinite(ExecutionGraph& executions, const Cost& cost);

}  // namespace settle::engine
