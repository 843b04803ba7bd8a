// How the probabilities on the edges of a graph, which are doubles, relate to the true ones.
#pragma once

#include <cmath>
#include <limits>
#include <numeric>

#include "checker/exhaustion/space/space.h"
#include "core/model/uniform_moves.h"

namespace settle::engine {

// How often the probability of one edge may have been rounded: four times for each fraction, and
// once for each uniform pick, each outcome that is merged, and each mover.
inline std::size_t roundings_in_a_step(const Model& model, bool uniform) {
  std::size_t roundings = 0;
  for (const CompiledActor& actor : model.actors()) {
    std::size_t most = 0;
    for (const Behavior::Alternative& alternative : actor.behavior.alternatives) {
      const std::size_t merged =
          uniform ? actor.behavior.outcome_count() : alternative.outcomes.size();
      if (merged < 2) continue;
      most = std::max(most, 4 * alternative.outcomes.front().fractions.size() + merged +
                                (uniform ? alternative.picks.size() + 1 : 0));
    }
    roundings += most;
  }
  return roundings;
}

// A whole number by which the true probability of each edge from the configuration becomes a whole
// number too, or infinity if it is too large to be of use.
inline double common_denominator(const Space& space, const Digits& digits, bool uniform) {
  const Model& model = space.model();
  constexpr double largest = 0x1p48;
  constexpr double too_large = std::numeric_limits<double>::infinity();
  const auto common = [&](double a, double b) {
    if (a > largest || b > largest) return too_large;
    return a / static_cast<double>(std::gcd(std::llround(a), std::llround(b))) * b;
  };
  double all = 1;
  Moves moves;
  for (int actor = 0; actor < std::ssize(model.actors()); ++actor) {
    if (space.repeats_earlier_actor(actor, digits)) continue;
    model.find_moves(actor, digits, moves);
    if (uniform) weigh_uniformly(model.actors()[actor].behavior, moves);
    double own = 1;
    for (const Moves::Outcome& outcome : moves.outcomes) own = common(own, outcome.denominator);
    all = model.concurrency().one_at_a_time ? common(all, own) : all * own;
  }
  return all > largest ? too_large : all;
}

}  // namespace settle::engine
