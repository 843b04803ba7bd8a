// The search for a counterexample to liveness of a step, as in `always eventually moved(q)`.
//
// Each node is paired with a flag that says whether the step into it met the target. The target is
// then a set of nodes again, and only the end of an execution needs a rule of its own.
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
