// The search for a counterexample to liveness: an execution that never reaches a target.
//
// Such an execution gets to a root, where the wait begins, and then stays in a region: for ever and
// fairly, or to its end. The kinds of wait differ only in their roots and regions.
#pragma once

#include "checker/exhaustion/structure/emptiness.h"

namespace settle::engine {

class LivenessSearch {
 public:
  LivenessSearch(ExecutionGraph& executions, const FairCycle& query);

  const NodeSet& roots() const { return *roots_; }
  const NodeSet& without_target() const { return *without_target_; }
  // For the planner.
  Target target() const;

  // Whether some execution waits to its end, or for ever in a way that is accepted.
  bool has_accepted_run(const Acceptance& acceptance) const;
  // Records that there is no such execution, so that a later query need not search again.
  void record_emptiness(const Acceptance& acceptance) const;
  // Whether some execution that is fair under the daemon never reaches the target.
  bool can_avoid_target(Coins coins) const;
  // Whether the target can still be met wherever it is waited for.
  bool target_stays_reachable() const { return doomed().empty(); }

  // A short counterexample: a lasso, an execution that ends or, with random coins, a path into an
  // end component. Under global fairness it is a path to a node that cannot reach the target.
  Trace counterexample(Coins coins) const;
  // The same, looked for only in the orbits in which the search of a quotient found one.
  Trace counterexample_from_quotient(const LivenessSearch& quotient, Coins coins) const;
  // A short execution that shows has_accepted_run.
  Trace accepted_run(const Acceptance& acceptance) const;

  // A short execution that waits while it goes around a cycle which takes time. If the cost has a
  // small limit, it is a finite trace that goes around until it is past that limit.
  Trace pump(const Cost& cost) const;

 private:
  const NodeSet& region() const;
  const SharedSet& waiting_nodes() const;  // those of the region that executions come to
  NodeSet doomed() const;
  Acceptance fairness(Coins coins) const;
  Walk stem_to(const NodeSet& places) const;
  bool is_small() const;
  EmptinessCheck& search_for(const Acceptance& acceptance) const;
  // The accepted nodes, and a graph that has their cycles.
  std::pair<AcceptedNodes, Graph> places(const Acceptance& acceptance) const;
  Trace trace_into(const AcceptedNodes& accepted, const Graph& graph,
                   const Acceptance& acceptance) const;
  std::pair<Walk, Walk> lasso(const NodeSet& cycles, const Graph& graph,
                              const Acceptance& acceptance) const;
  std::size_t waits_from(const Walk& stem) const;
  Trace trace(Walk stem, const Walk& loop) const;

  ExecutionGraph& executions_;
  FairCycle query_;
  SharedSet without_target_;
  SharedSet roots_;
  mutable SharedSet waiting_nodes_;
  mutable std::optional<EmptinessCheck> search_;  // the last one
};

// A short counterexample to the liveness of a step, if there is one. The executions must not be
// those of a quotient.
std::optional<Trace> step_liveness_counterexample(ExecutionGraph& executions,
                                                  const FairCycle& query, Coins coins);

}  // namespace settle::engine
