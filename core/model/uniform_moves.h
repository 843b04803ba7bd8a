// The moves of an actor that picks at random what the daemon would pick for it.
#pragma once

#include <utility>

#include "core/model/model.h"

namespace settle {

// Outcomes with the same key are drawn from together. In a population it is the scheduler that
// picks the partner, so each has its own key. So has each alternative of a fault, which an
// adversary picks.
using DrawKey = std::pair<int, int>;
DrawKey draw_key(const Behavior& behavior, const Moves::Outcome& outcome);

// Scales the probability of each outcome by that of its alternative: the actor picks uniformly
// among its enabled actions, and then among the values of each `any` in turn. The moves must be as
// Model::find_moves gives them. The outcomes with each key come together and add up to 1.
void weigh_uniformly(const Behavior& behavior, Moves& moves);

}  // namespace settle
