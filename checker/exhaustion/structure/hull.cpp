#include "checker/exhaustion/structure/hull.h"

#include "checker/exhaustion/search/block_cycles.h"
#include "checker/exhaustion/structure/reachability.h"

namespace settle::engine {
namespace {

std::optional<NodeSet> find_hull(ExecutionGraph& executions, const Acceptance& acceptance,
                                 Node nodes) {
  const NodeSet& scope = executions.scope();
  if (const auto blocks = blocks_for(executions, executions.steps_for_reachability(), nodes)) {
    SccHull found = scc_hull(*blocks, scope, acceptance, false);
    return std::move(found.cycles) | found.ends;
  }
  if (acceptance != executions.fairness(Coins::adversarial).weakened()) return std::nullopt;
  const Term condition = executions.planner().true_on_fair_cycles(executions.search_scope());
  if (condition == true_term) return std::nullopt;
  return executions.where(condition) & scope;
}

}  // namespace

SharedSet hull_of_scope(ExecutionGraph& executions, const Acceptance& acceptance, Node nodes) {
  Acceptance weaker = acceptance.weakened();
  weaker.recurrent = nullptr;
  weaker.coins = Coins::adversarial;
  auto& last = executions.last_hull;
  if (last && last->first == weaker) return last->second;
  try {
    std::optional<NodeSet> hull = find_hull(executions, weaker, nodes);
    return hull ? last.emplace(weaker, std::make_shared<NodeSet>(*std::move(hull))).second
                : nullptr;
  } catch (const BlocksTooCostly&) {
    return nullptr;
  }
}

}  // namespace settle::engine
