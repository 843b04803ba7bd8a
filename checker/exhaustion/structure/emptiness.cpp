#include "checker/exhaustion/structure/emptiness.h"

#include "checker/exhaustion/search/block_cycles.h"
#include "checker/exhaustion/search/first_accepted.h"
#include "checker/exhaustion/search/prune.h"
#include "checker/exhaustion/structure/reachability.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

EmptinessCheck::EmptinessCheck(ExecutionGraph& executions, const NodeSet& roots, NodeSet region,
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

const Graph& EmptinessCheck::graph() {
  if (!reduction_.serialized) return executions_.graph();
  if (!graph_) graph_ = executions_.reduced(reduction_);
  return *graph_;
}

void EmptinessCheck::shrink_region_in_blocks() {
  const auto blocks = blocks_for(executions_, reduction_, region_.count());
  if (!blocks) {
    if (is_empty_by_weak_fairness()) stays_ = false;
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

// Where the region or strong fairness keeps steps from being serialized, the weakly fair cycles of
// the whole graph can still be found by blocks. Every accepted component lies among them.
bool EmptinessCheck::is_empty_by_weak_fairness() {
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
  NodeSet candidates = (found.ends | found.cycles) & region_;
  if (roots_)
    return !engine::has_accepted_run(graph(), candidates, candidates, acceptance_, context_);
  region_ = std::move(candidates);
  return region_.empty();
}

bool EmptinessCheck::is_empty_by_pruning() {
  if (acceptance_.coins != Coins::random || acceptance_.recurrent != nullptr) return false;
  const StepReduction fewer = executions_.planner().steps_for_pruning(executions_.search_scope());
  NodeSet staying = region_;
  return !prune(executions_.reduced(fewer), staying, context_) && staying.empty();
}

bool EmptinessCheck::has_accepted_run() {
  if (stays_) return *stays_;
  const Node nodes = region_.count();
  if (acceptance_.coins == Coins::adversarial && nodes > tuning_of(context_).small_region) {
    places_ = first_accepted(graph(), roots(), region_, acceptance_, context_,
                             tuning_of(context_).first_walk + nodes / tuning::share_for_a_walk);
  }
  stays_ = places_ || (!is_empty_by_pruning() &&
                       engine::has_accepted_run(graph(), roots(), region_, acceptance_, context_));
  return *stays_;
}

AcceptedNodes EmptinessCheck::places() {
  if (!places_) places_ = first_accepted(graph(), roots(), region_, acceptance_, context_);
  AcceptedNodes found = places_.value();
  if (found.ends.empty())
    prefer_cycles_nearby(graph(), region_, acceptance_, found.cycles, context_);
  return found;
}

}  // namespace settle::engine
