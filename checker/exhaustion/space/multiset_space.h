// The configurations of a population on a complete graph, up to the order of its members. A node is
// the number of a multiset of local states, so none is stored.
#pragma once

#include "checker/exhaustion/space/space.h"

namespace settle::engine {

// The planner says when that is sound.
std::unique_ptr<Space> multiset_space(const SpaceBasis& basis);

}  // namespace settle::engine
