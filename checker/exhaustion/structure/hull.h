// Where the accepted executions of a whole execution graph can cycle or end.
#pragma once

#include "checker/exhaustion/structure/execution_graph.h"

namespace settle::engine {

// A part of the scope that holds every end and every accepted component, or null if none is found
// at less cost than a search through so many nodes. It ignores strong fairness and the chances of
// coins, so steps can be serialized even where those forbid it.
SharedSet hull_of_scope(ExecutionGraph& executions, const Acceptance& acceptance, Node nodes);

}  // namespace settle::engine
