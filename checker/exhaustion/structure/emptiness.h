// The emptiness check: whether an accepted execution can stay in a region for ever, or end in it.
//
// It tries three methods in turn. The SCC hull in blocks decides or shrinks the region, a short
// depth-first walk finds a nearby cycle, and the component search decides the rest.
#pragma once

#include "checker/exhaustion/search/block_cycles.h"
#include "checker/exhaustion/search/first_accepted.h"
#include "checker/exhaustion/search/prune.h"
#include "checker/exhaustion/structure/execution_graph.h"
#include "checker/exhaustion/structure/hull.h"
#include "checker/exhaustion/structure/reachability.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

class EmptinessCheck {
 public:
  // The roots must lie in the region, and the region in the scope of the executions. The reduction
  // must preserve every accepted execution.
  EmptinessCheck(ExecutionGraph& executions, SharedSet roots, SharedSet region,
                 const Acceptance& acceptance, StepReduction reduction)
      : executions_(executions),
        context_(executions.context()),
        region_(std::move(region)),
        roots_(*roots == *region_ ? nullptr : std::move(roots)),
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
    const Node nodes = region_->count();
    if (acceptance_.coins == Coins::adversarial && nodes > tuning_of(context_).small_region) {
      places_ = first_accepted(graph(), roots(), *region_, acceptance_, context_,
                               tuning_of(context_).first_walk + nodes / tuning::share_for_a_walk);
    }
    stays_ =
        places_ || (!is_empty_by_pruning() &&
                    engine::has_accepted_run(graph(), roots(), *region_, acceptance_, context_));
    return *stays_;
  }

  // The accepted nodes, of which there must be some. In a large graph it returns only a few.
  AcceptedNodes places() {
    if (!places_) places_ = first_accepted(graph(), roots(), *region_, acceptance_, context_);
    AcceptedNodes found = places_.value();
    if (found.ends.empty())
      prefer_cycles_nearby(graph(), *region_, acceptance_, found.cycles, context_);
    return found;
  }

  // The reduced graph, in which those places have their loops.
  const Graph& graph() {
    if (!reduction_.serialized) return executions_.graph();
    if (!graph_) graph_ = executions_.reduced(reduction_);
    return *graph_;
  }

 private:
  const NodeSet& roots() const { return roots_ ? *roots_ : *region_; }
  void shrink_region_to(NodeSet nodes) { region_ = std::make_shared<NodeSet>(std::move(nodes)); }
  void shrink_region_in_blocks() {
    const auto blocks = blocks_for(executions_, reduction_, region_->count());
    if (!blocks) {
      if (is_empty_within_hull()) stays_ = false;
      return;
    }
    if (roots_) shrink_region_to(reached_from(executions_, *roots_, reduction_, region_.get()));
    roots_.reset();
    SccHull found = scc_hull(*blocks, *region_, acceptance_, true);
    if (!found.ends.empty()) {
      stays_ = true;
      places_ = {NodeSet(region_->size()), std::move(found.ends)};
      return;
    }
    if (found.decided || found.cycles.empty()) stays_ = !found.cycles.empty();
    shrink_region_to(std::move(found.cycles));
  }

  // Where blocks cannot take the steps of the region, the whole graph may still have a small hull.
  bool is_empty_within_hull() {
    if (acceptance_.coins == Coins::random) return false;
    const Node nodes = region_->count();
    const SharedSet hull = hull_of_scope(executions_, acceptance_, nodes);
    if (!hull) return false;
    NodeSet candidates = *hull & *region_;
    if (roots_) {
      // The roots may lead to fewer nodes than a large hull has.
      return candidates.count() <= std::max(roots_->count(), nodes / tuning::small_hull_share) &&
             !engine::has_accepted_run(graph(), candidates, candidates, acceptance_, context_);
    }
    shrink_region_to(std::move(candidates));
    return region_->empty();
  }

  bool is_empty_by_pruning() {
    if (acceptance_.coins != Coins::random || acceptance_.recurrent != nullptr) return false;
    const StepReduction fewer = executions_.planner().steps_for_pruning(executions_.search_scope());
    NodeSet staying = *region_;
    return !prune(executions_.reduced(fewer), staying, context_) && staying.empty();
  }

  ExecutionGraph& executions_;
  Context& context_;
  SharedSet region_;
  SharedSet roots_;  // unless they are all of the region
  Acceptance acceptance_;
  StepReduction reduction_;
  std::optional<Graph> graph_;
  std::optional<bool> stays_;
  std::optional<AcceptedNodes> places_;
};

}  // namespace settle::engine
