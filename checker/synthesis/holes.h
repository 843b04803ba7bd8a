// The holes of a problem, with the entries of all their tables numbered in one row.
#pragma once

#include <cstdint>
#include <vector>

#include "core/semantics/holes.h"

namespace settle::synthesis {

using Filling = std::vector<std::int64_t>;  // the digit of each entry

struct NumberedHole : HoleSignature {
  int definition = 0;
  int first_entry = 0;
};

struct Holes {
  // Throws Error if it has none.
  explicit Holes(const Instance& instance);

  // Throws Error unless the holes have the same types on this instance.
  void expect_the_same(const Instance& instance) const;
  // Puts the candidate where the instance and its terms read it.
  void fill(const Protocol& protocol, const Filling& filling) const;

  std::vector<NumberedHole> all;
  std::vector<std::int64_t> values;  // by entry: how many it may have
};

bool have_the_same_values(const Domain& a, const Domain& b);

}  // namespace settle::synthesis
