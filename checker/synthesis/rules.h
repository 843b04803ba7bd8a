// From the table of a hole to a definition that a person can read.
//
// The definition is a decision list: a few rules `if CONDITION then VALUE`, and a last value. A
// value is a constant or an argument, perhaps shifted, and a condition is a conjunction of simple
// comparisons. The rules are chosen greedily, by how many entries each settles for its length.
#pragma once

#include <string>

#include "checker/synthesis/holes.h"

namespace settle::synthesis {

// The entries of the simple value that the hole has most often.
Filling usual_values(const NumberedHole& hole, const Filling& filling);

// Such as "def Next(left, own) = if left == own then (own + 1) mod 3 else own".
std::string definition_of(const Instance& instance, const NumberedHole& hole,
                          const Filling& filling);

}  // namespace settle::synthesis
