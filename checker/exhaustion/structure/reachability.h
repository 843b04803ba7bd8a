// Reachability in an execution graph: in blocks where that is faster, and otherwise node by node.
#pragma once

#include "checker/exhaustion/blocks/block_graph.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/execution_graph.h"

namespace settle::engine {

// The reduced steps as blocks, for a search through so many nodes. It may be null.
std::shared_ptr<BlockGraph> blocks_for(ExecutionGraph& executions, const StepReduction& reduction,
                                       Node nodes);

// The sources and all that the reduced steps lead to from them, within a region if one is given.
NodeSet reached_from(ExecutionGraph& executions, const NodeSet& sources,
                     const StepReduction& reduction, const NodeSet* region = nullptr);

// The sources with a reduced step to a target. Blocks also find those whose step the cone of
// influence leaves out.
NodeSet with_step_into(ExecutionGraph& executions, const NodeSet& sources, const NodeSet& targets,
                       const StepReduction& reduction, Seek seek = Seek::all);

// The roots from which some execution comes to a goal.
NodeSet able_to_reach(ExecutionGraph& executions, const NodeSet& roots, const NodeSet& goals);

}  // namespace settle::engine
