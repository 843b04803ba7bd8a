// A uniformly random independent set of a graph, which is a step of the locally central daemon.
//
// Each connected component is drawn by itself: a small one by counting its independent sets, and a
// large one by coupling from the past with a bounding chain. Counting is hard in general, and in a
// large, dense component the chain may never settle. The set is then that of a long random walk.
#pragma once

#include <vector>

#include "core/base/random.h"

namespace settle {

struct IndependentSet {
  std::vector<int> nodes;  // may be empty
  bool is_uniform = true;
};

IndependentSet draw_independent_set(const std::vector<std::vector<int>>& graph, Random& random);

}  // namespace settle
