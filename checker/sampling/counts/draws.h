// Exact draws of how many of a large number of members do something. Each takes constant time.
#pragma once

#include <cstdint>
#include <span>

#include "core/base/random.h"
#include "core/model/term.h"

namespace settle::sampling {

// The number of failures before the first success. It may be infinite.
double draw_geometric(Random& random, double success);

std::int64_t draw_binomial(Random& random, std::int64_t trials, double success);
// The same, given that the result is in the range, which lies within 0 to `trials`. The probability
// is neither 0 nor 1.
std::int64_t draw_binomial(Random& random, std::int64_t trials, double success, Bounds range);

// How many marked items come up when `drawn` of `all` are taken without replacement.
std::int64_t draw_hypergeometric(Random& random, std::int64_t all, std::int64_t marked,
                                 std::int64_t drawn);

// The kind of the item at this position, if the items of an urn are lined up by kind.
inline int kind_at(std::span<const std::int64_t> urn, std::int64_t position) {
  int kind = 0;
  while ((position -= urn[kind]) >= 0) ++kind;
  return kind;
}

// Takes `drawn` items out of an urn that has so many of each kind, and `all` in all. They are added
// to `taken`.
void draw_from_urn(Random& random, std::span<std::int64_t> urn, std::int64_t all,
                   std::int64_t drawn, std::span<std::int64_t> taken);

}  // namespace settle::sampling
