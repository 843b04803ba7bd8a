// The uniform scheduler, playing against an adversary that injects the faults.
//
// At a node the adversary may take any step that has only faults, or let the scheduler take the
// next one. So the steps without a fault become one choice, in which they are equally likely, and
// those that mix the two kinds are left out. The adversary acts only so often between two scheduled
// steps, and may stop where there is none. That is weak fairness to one constraint, "the
// scheduler".
#pragma once

#include "checker/exhaustion/search/fair_components.h"

namespace settle::engine {

// The graph must be one whose movers pick uniformly. With `keeps_mixed`, the adversary can act only
// along with a scheduled step, and there must be at most one of those at a node.
Graph with_one_scheduled_choice(const Graph& graph, const FaultMarks& marks, bool keeps_mixed);

// Accepts the infinite executions of that graph in which the scheduler is treated fairly.
Acceptance fair_to_the_scheduler(const Graph& graph);

}  // namespace settle::engine
