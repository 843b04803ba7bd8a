// The executions that wait for a target, on decision diagrams: whether one can wait for good, and
// how long one can wait.
#pragma once

#include <optional>

#include "checker/exhaustion/answers/solver.h"
#include "checker/exhaustion/symbolic/symbolic_executions.h"

namespace settle::engine {

class SymbolicWait {
 public:
  // The executions must outlive it.
  SymbolicWait(const SymbolicExecutions& executions, const FairCycle& query);

  // Whether some execution that is fair under the daemon never reaches the target. Throws
  // BeyondDiagrams.
  bool can_avoid_target(Coins coins);
  DiagramSet ends_without_target() const;  // of the executions that wait
  bool target_stays_reachable() const { return doomed().empty(); }
  // One that shows can_avoid_target: a lasso, or an execution that ends. Under global fairness it
  // is a path to a node that cannot reach the target. Throws BeyondDiagrams.
  Trace counterexample(Coins coins);

  // For a Cost of the kind `longest`, if no execution can avoid the target, or `counted_moves`.
  Measurement worst_case(const Cost& cost);

 private:
  struct Stem {
    SymbolicWalk walk;
    std::size_t wait_begins = 0;
  };

  DiagramSet doomed() const;
  bool has_end_or_cycle();
  std::optional<SymbolicHull> hull(Coins coins) const;
  Stem stem_to(const DiagramSet& places) const;
  Stem stem_before(SymbolicWalk walk) const;
  Trace lasso(SymbolicHull hull, bool focuses_on_the_wait) const;
  Trace pump(const SymbolicGraph& graph, const Cost& cost, MarkSet counted) const;

  const SymbolicExecutions& executions_;
  FairCycle query_;
  SymbolicGraph graph_;  // the steps during which the wait goes on
  DiagramSet without_target_;
  DiagramSet roots_;    // where a wait begins
  DiagramSet waiting_;  // where it can go on to
  std::optional<DiagramSet> ends_;
  std::optional<SymbolicHull> cycles_;
};

}  // namespace settle::engine
