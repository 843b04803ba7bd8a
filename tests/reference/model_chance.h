// Probabilities and expected times of a ModelSystem under the uniform scheduler, with an adversary
// for the faults, by plain value iteration.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "specs/report.h"
#include "tests/reference/model_system.h"

namespace settle::reference {

struct UniformChain {
  std::set<int> starts;
  std::set<int> targets;
  std::vector<std::vector<std::pair<const Transition*, int>>>
      steps;  // by state, with their targets
};

// An enclosure of no width, or unbounded. It is unknown for a measure that this cannot do, such as
// expected rounds, and where the iteration is slow.
Amount under_the_uniform_scheduler(const ModelSystem& system, const UniformChain& chain,
                                   const Measure& measure);

}  // namespace settle::reference
