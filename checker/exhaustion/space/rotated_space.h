// The quotient by a rotation of values, whose nodes are the indices with a top digit of 0.
//
// Only terms that the rotation keeps may be selected or evaluated.
#pragma once

#include "checker/exhaustion/space/indexed_space.h"
#include "core/model/symmetry.h"

namespace settle::engine {

// rotates_top_cell must hold of the rotation. The space needs no memory.
std::unique_ptr<Space> rotated_space(IndexedSpace& whole, const Symmetry& rotation);

}  // namespace settle::engine
