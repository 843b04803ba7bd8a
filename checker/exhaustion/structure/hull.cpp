#include "checker/exhaustion/structure/hull.h"

#include "checker/exhaustion/search/block_cycles.h"
#include "checker/exhaustion/structure/reachability.h"

namespace settle::engine {

SharedSet hull_of_scope(ExecutionGraph& executions, const Acceptance& acceptance, Node nodes) {
  Acceptance weaker = acceptance.weakened();
  weaker.recurrent = nullptr;
  weaker.coins = Coins::adversarial;
  auto& last = executions.last_hull;
  if (last && last->first == weaker) return last->second;
  const NodeSet& scope = executions.scope();
  const auto blocks = blocks_for(executions, executions.steps_for_reachability(), nodes);
  if (!blocks) {
    const Term condition =
        acceptance.rule != Acceptance::Rule::fair
            ? true_term
            : executions.planner().where_fair_executions_stay(executions.search_scope(), nodes);
    if (condition == true_term) return nullptr;
    last = {weaker, std::make_shared<NodeSet>(executions.where(condition) & scope)};
    return last->second;
  }
  try {
    SccHull found = scc_hull(*blocks, scope, weaker, false);
    last = {weaker, std::make_shared<NodeSet>(std::move(found.cycles) | found.ends)};
    return last->second;
  } catch (const BlocksTooCostly&) {
    return nullptr;
  }
}

}  // namespace settle::engine
