// The moves of an actor that picks at random what the daemon would pick for it.
#pragma once

#include <algorithm>
#include <utility>

#include "core/model/model.h"

namespace settle {

// Outcomes with the same key are drawn from together. In a population it is the scheduler that
// picks the partner, so each has its own key. So has each alternative of a fault, which an
// adversary picks.
using DrawKey = std::pair<int, int>;
inline DrawKey draw_key(const Behavior& behavior, const Moves::Outcome& outcome) {
  const Behavior::Alternative& alternative = behavior.alternatives[outcome.alternative];
  return {alternative.is_fault ? outcome.alternative : -1, alternative.partner};
}

// Weighs outcomes that agree on their first `depth` decisions, of which the action is the first.
// They come in the order of their decisions.
inline void share_out(const Behavior& behavior, std::span<Moves::Outcome> outcomes,
                      std::size_t depth) {
  const auto picks = [&](const Moves::Outcome& outcome) -> const std::vector<std::int64_t>& {
    return behavior.alternatives[outcome.alternative].picks;
  };
  if (outcomes.empty() || (depth > 0 && depth > picks(outcomes.front()).size())) return;
  const auto decision = [&](const Moves::Outcome& outcome) {
    return depth == 0 ? outcome.action : picks(outcome)[depth - 1];
  };
  double ways = 0;
  for (auto begin = outcomes.begin(); begin != outcomes.end(); ++ways) {
    const auto end = std::find_if(begin, outcomes.end(), [&](const Moves::Outcome& outcome) {
      return decision(outcome) != decision(*begin);
    });
    share_out(behavior, {begin, end}, depth + 1);
    begin = end;
  }
  for (Moves::Outcome& outcome : outcomes) {
    outcome.probability /= ways;
    outcome.denominator *= ways;
  }
}

// Scales the probability of each outcome by that of its alternative: the actor picks uniformly
// among its enabled actions, and then among the values of each `any` in turn. The moves must be as
// Model::find_moves gives them. The outcomes with each key come together and add up to 1.
inline void weigh_uniformly(const Behavior& behavior, Moves& moves) {
  const auto key = [&](const Moves::Outcome& outcome) { return draw_key(behavior, outcome); };
  if (!std::ranges::is_sorted(moves.outcomes, {}, key))
    std::ranges::stable_sort(moves.outcomes, {}, key);
  for (auto begin = moves.outcomes.begin(); begin != moves.outcomes.end();) {
    const auto end = std::ranges::upper_bound(begin, moves.outcomes.end(), key(*begin), {}, key);
    share_out(behavior, {begin, end}, 0);
    begin = end;
  }
}

}  // namespace settle
