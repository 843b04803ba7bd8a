// When a bounded daemon can be replaced by one that is cheaper to search.
#include <cmath>

#include "checker/exhaustion/planner/planner.h"

namespace settle::engine {

// Each execution within the bound is one without it, and is weakly fair to the programs. So what
// none of those has, the bounded daemon does not have either. `possibly` and a nested claim may
// gain from the further executions.
bool Planner::may_drop_the_bound(const Query& query) {
  return request_.reductions.serialization && !std::holds_alternative<CanReach>(query.kind) &&
         !reads_nested_claim(model_.terms(), query.terms()) &&
         decide(PlanItem::Choice::serialization, true,
                "a claim is first tried without the daemon's bound");
}

// The size of the product is a rough fit to measured ones.
bool Planner::takes_all_counters(std::uint64_t starts) const {
  const double counters = std::pow(model_.concurrency().bound + 1, model_.program_count());
  return !request_.reductions.serialization ||
         static_cast<double>(starts) * counters <
             static_cast<double>(tuning_of(context_).large_product);
}

// A counterexample within a tighter bound is one within this bound. But it may be longer, so small
// products are searched as they are.
std::vector<int> Planner::tighter_bounds(std::uint64_t starts) const {
  const int bound = model_.concurrency().bound;
  if (takes_all_counters(starts)) return {};
  std::vector<int> bounds{in_turn};
  for (int tighter = 1; tighter <= bound / 2; tighter *= 2) bounds.push_back(tighter);
  return bounds;
}

}  // namespace settle::engine
