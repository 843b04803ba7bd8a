// The quotient by any group of symmetries, in which the least index stands for its orbit.
//
// Only terms that the group keeps may be selected or evaluated. Where the group renames processes,
// the marks of an edge are those at the representative, so they can be counted but not followed.
//
// The least image of an index is computed for all elements of the group at once, a chunk at a time.
// That needs little more than a bit for each configuration. If nodes have many edges, a table of
// four bytes for each configuration gives the orbits instead.
#pragma once

#include "checker/exhaustion/space/indexed_space.h"
#include "core/model/symmetry.h"

namespace settle::engine {

// There must be fewer than 2^32 configurations.
std::unique_ptr<Space> orbit_space(IndexedSpace& whole, const std::vector<Symmetry>& group);

}  // namespace settle::engine
