// Whether an execution can stay in a region, for ever or to its end, and where.
//
// This chooses among the searches. Blocks narrow the region down, or decide. A short walk finds a
// loop that is near. The component search decides the rest.
#pragma once

#include "checker/exhaustion/structure/execution_graph.h"

namespace settle::engine {

class EmptinessCheck {
 public:
  // The executions begin at the roots, which lie in the region. That lies in the scope. The
  // reduction must keep every way to stay.
  EmptinessCheck(ExecutionGraph& executions, const NodeSet& roots, NodeSet region,
                 const Acceptance& acceptance, StepReduction reduction);

  const Acceptance& acceptance() const { return acceptance_; }
  bool has_accepted_run();
  // Where it can, if it can. In a large graph these are only some of the places.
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
