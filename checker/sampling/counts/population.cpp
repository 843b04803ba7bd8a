#include "checker/sampling/counts/population.h"

#include <algorithm>
#include <numeric>

#include "checker/sampling/tuning.h"

namespace settle::sampling {
namespace {

std::vector<BoundExpression> without_frames(const std::vector<ExprPtr>& expressions) {
  std::vector<BoundExpression> bound;
  bound.reserve(expressions.size());
  for (const ExprPtr& expr : expressions) bound.push_back({expr});
  return bound;
}

}  // namespace

Population::Population(const Protocol& protocol, const NetworkPlan& plan, const Daemon& daemon,
                       const std::vector<ExprPtr>& watched,
                       const std::vector<char>& counted_actions)
    : members(plan.size),
      pair(instance_on_two_members(protocol, plan, daemon)),
      initial(pair, protocol),
      table(pair, initial.states, counted_actions),
      starts(pair, protocol, initial, table),
      conditions(pair, protocol, table, without_frames(watched)) {
  constexpr double least_fraction = 0x1p-53;  // that is ever drawn
  const auto n = static_cast<double>(members);
  double probability = 1;
  for (std::int64_t fresh = members; fresh >= 2 && probability >= least_fraction; fresh -= 2) {
    probability *= static_cast<double>(fresh * (fresh - 1)) / (n * (n - 1));
    without_collision.push_back(probability);
  }
  const double length = std::reduce(without_collision.begin(), without_collision.end());
  const auto states = static_cast<double>(table.states());
  const auto pairs = static_cast<double>(table.active_pairs());
  const double single = 1 + pairs / states * tuning::cost_of_a_partner;
  const double batch =
      (states + std::min(pairs, length / tuning::most_drawn_singly * states)) *
          tuning::cost_of_a_draw +
      (pairs + static_cast<double>(conditions.length())) * tuning::cost_of_a_partner;
  least_active_for_batch = batch / (single * length) * n * (n - 1);
}

}  // namespace settle::sampling
