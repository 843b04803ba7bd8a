// Claims under a bounded daemon, decided without its counters where that is possible.
//
// The counters multiply the configurations by thousands. But a claim that holds of a looser daemon
// holds, and a counterexample of a tighter daemon is one. Only what those two leave open is
// searched with the counters.
#pragma once

#include "checker/exhaustion/answers/cost.h"

namespace settle::engine {

// False if even the executions without the bound have nothing of what a safety query looks for.
bool may_find_without_bound(ExecutionGraph& executions, const Query& query);

// Whether some execution never reaches the target of a FairCycle or a Cost, on configurations.
bool can_avoid_target_within_bound(ExecutionGraph& executions, const Query& query, Coins coins);

// Such an execution, for a target on configurations or on steps.
std::optional<Trace> counterexample_within_bound(ExecutionGraph& executions, const Query& query);

// A Cost of the kind `longest`, unless it needs all the counters. An unbounded one has no trace.
std::optional<Measurement> worst_case_within_bound(ExecutionGraph& executions, const Query& query);

}  // namespace settle::engine
