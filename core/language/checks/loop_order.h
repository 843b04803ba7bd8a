// Whether the order in which `for` goes through its set can change what an action does.
#pragma once

#include <cstddef>

#include "core/language/protocol.h"

namespace settle {

// True only if the iterations commute, so that every order gives the same outcomes, and meets an
// evaluation error if any order does. `locals` is the size of the frame around the loop.
bool has_independent_iterations(const Protocol& protocol, const Statement& loop,
                                std::size_t locals);

}  // namespace settle
