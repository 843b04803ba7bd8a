// The emptiness check: whether an accepted execution can stay in a region for ever, or end in it.
//
// It tries three methods in turn. The SCC hull in blocks decides or shrinks the region, a short
// depth-first walk finds a nearby cycle, and the component search decides the rest.
#pragma once

#include "checker/exhaustion/structure/execution_graph.h"

namespace settle::engine {

class EmptinessCheck {
 public:
  // The roots must lie in the region, and the region in the scope of the executions. The reduction
  // must preserve every accepted execution.
  EmptinessCheck(ExecutionGraph& executions, const NodeSet& roots, NodeSet region,
                 const Acceptance& acceptance, StepReduction reduction);

  const Acceptance& acceptance() const { return acceptance_; }
  bool has_accepted_run();
  // The accepted nodes, of which there must be some. In a large graph it returns only a few.
  AcceptedNodes places();
  // The reduced graph, in which those places have their loops.
  const Graph& graph();

 private:
  const NodeSet& roots() const { return roots_ ? *roots_ : region_; }
  void shrink_region_in_blocks();
  bool is_empty_by_weak_fairness();
  bool is_empty_by_pruning();

  ExecutionGraph& executions_;
  Context& context_;
  NodeSet region_;
  std::optional<NodeSet> roots_;  // unless they are all of the region
  Acceptance acceptance_;
  StepReduction reduction_;
  std::optional<Graph> graph_;
  std::optional<bool> stays_;
  std::optional<AcceptedNodes> places_;
};

}  // namespace settle::engine
