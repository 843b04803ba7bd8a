// The arithmetic of a bound, which is the number after `within`.
//
// Decimals are exact, and so is all that is computed from one. A logarithm and a power are real
// numbers, and no division rounds inside one of them, or inside floor and ceil. Elsewhere a
// division of two integers rounds down in the language and is exact in a paper. So a bound is
// computed in both ways, and must come to the same whole number.
#pragma once

#include <cstdint>
#include <vector>

#include "core/semantics/instance.h"

namespace settle {

// The bound, rounded down: within 7.5 steps means within 7. Throws Error as evaluate_constant does,
// if its two readings differ, and unless it is 0 or more.
std::int64_t bound_of(const Instance& instance, const Expr& bound,
                      const std::vector<Value>& bindings);

}  // namespace settle
