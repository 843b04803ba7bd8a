// The search for an execution that waits for good for a step, as in `always eventually moved(q)`.
//
// Each node comes twice, so that it knows whether the step that led to it had the target. The
// target is then a set of nodes again, and only the end of an execution needs a rule of its own.
#pragma once

#include <optional>

#include "checker/exhaustion/structure/execution_graph.h"
#include "core/semantics/trace.h"
#include "specs/query.h"

namespace settle::engine {

// A short such execution, if there is one. The executions must not be those of a quotient.
std::optional<Trace> step_liveness_counterexample(ExecutionGraph& executions,
                                                  const FairCycle& query, Coins coins);

}  // namespace settle::engine
