// The emptiness check: whether an accepted execution can stay in a region for ever, or end in it.
//
// It tries three methods in turn. The SCC hull in blocks decides or shrinks the region, a short
// depth-first walk finds a nearby cycle, and the component search decides the rest.
#pragma once

#include "checker/exhaustion/search/block_cycles.h"
#include "checker/exhaustion/search/first_accepted.h"
#include "checker/exhaustion/search/prune.h"
#include "checker/exhaustion/structure/execution_graph.h"
#include "checker/exhaustion/structure/reachability.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

class EmptinessCheck {
 public:
  // The roots must lie in the region, and the region in the scope of the executions. The reduction
  // must preserve every accepted execution.
  EmptinessCheck(ExecutionGraph& executions, const NodeSet& roots, NodeSet region,
                 const Acceptance& acceptance, StepReduction reduction)
      : executions_(executions),
        context_(executions.context()),
        region_(std::move(region)),
        roots_(roots == region_ ? std::nullopt : std::optional(roots)),
        acceptance_(acceptance),
        reduction_(std::move(reduction)) {
    try {
      shrink_region_in_blocks();
    } catch (const BlocksTooCostly&) {
      return;  // the roots and the region are as good as they were
    }
  }

  const Acceptance& acceptance() const { return acceptance_; }
  bool has_accepted_run() {
    if (stays_) return *stays_;
    const Node nodes = region_.count();
    if (acceptance_.coins == Coins::adversarial && nodes > tuning_of(context_).small_region) {
      places_ = first_accepted(graph(), roots(), region_, acceptance_, context_,
                               tuning_of(context_).first_walk + nodes / tuning::share_for_a_walk);
    }
    stays_ =
        places_ || (!is_empty_by_pruning() &&
                    engine::has_accepted_run(graph(), roots(), region_, acceptance_, context_));
    return *stays_;
  }

  // The accepted nodes, of which there must be some. In a large graph it returns only a few.
  AcceptedNodes places() {
    if (!places_) places_ = first_accepted(graph(), roots(), region_, acceptance_, context_);
    AcceptedNodes found = places_.value();
    if (found.ends.empty())
      prefer_cycles_nearby(graph(), region_, acceptance_, found.cycles, context_);
    return found;
  }

  // The reduced graph, in which those places have their loops.
  const Graph& graph() {
    if (!reduction_.serialized) return executions_.graph();
    if (!graph_) graph_ = executions_.reduced(reduction_);
    return *graph_;
  }

 private:
  const NodeSet& roots() const { return roots_ ? *roots_ : region_; }
  void shrink_region_in_blocks() {
    const auto blocks = blocks_for(executions_, reduction_, region_.count());
    if (!blocks) {
      if (is_empty_by_weak_fairness() || is_empty_by_values()) stays_ = false;
      return;
    }
    if (roots_) region_ = reached_from(executions_, *roots_, reduction_, &region_);
    roots_.reset();
    SccHull found = scc_hull(*blocks, region_, acceptance_, true);
    if (!found.ends.empty()) {
      stays_ = true;
      places_ = {NodeSet(region_.size()), std::move(found.ends)};
      return;
    }
    if (found.decided || found.cycles.empty()) stays_ = !found.cycles.empty();
    region_ = std::move(found.cycles);
  }

  // Where the region or strong fairness keeps steps from being serialized, the weakly fair cycles
  // of the whole graph can still be found by blocks. Every accepted component lies among them.
  bool is_empty_by_weak_fairness() {
    if (acceptance_.coins == Coins::random || executions_.model().concurrency().one_at_a_time)
      return false;
    const NodeSet& scope = executions_.scope();
    const StepReduction serialized = executions_.steps_for_reachability();
    const auto blocks =
        serialized.serialized ? blocks_for(executions_, serialized, region_.count()) : nullptr;
    if (!blocks) return false;
    Acceptance weaker = acceptance_.weakened();
    weaker.recurrent = nullptr;
    const SccHull found = scc_hull(*blocks, scope, weaker, false);
    return is_empty_within((found.ends | found.cycles) & region_);
  }

  bool is_empty_by_values() {
    if (acceptance_.rule != Acceptance::Rule::fair) return false;
    const Term possible = executions_.planner().where_fair_executions_stay(
        executions_.search_scope(), region_.count());
    return possible != true_term && is_empty_within(executions_.where(possible) & region_);
  }

  // The candidates must have every end and every accepted component of the region.
  bool is_empty_within(NodeSet candidates) {
    if (roots_)
      return !engine::has_accepted_run(graph(), candidates, candidates, acceptance_, context_);
    region_ = std::move(candidates);
    return region_.empty();
  }

  bool is_empty_by_pruning() {
    if (acceptance_.coins != Coins::random || acceptance_.recurrent != nullptr) return false;
    const StepReduction fewer = executions_.planner().steps_for_pruning(executions_.search_scope());
    NodeSet staying = region_;
    return !prune(executions_.reduced(fewer), staying, context_) && staying.empty();
  }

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
