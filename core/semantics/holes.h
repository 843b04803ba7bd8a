// The table of a hole. It has an *entry* for each tuple of arguments, with the last one changing
// fastest, and an entry holds the digit of the result.
#pragma once

#include <cstdint>
#include <vector>

#include "core/semantics/instance.h"

namespace settle {

struct HoleSignature {
  static constexpr std::int64_t most_entries = 1 << 12;
  static constexpr std::int64_t most_results = 1 << 8;

  std::int64_t entries() const;
  std::vector<std::int64_t> digits_of(std::int64_t entry) const;  // of the arguments
  std::int64_t entry_of(const std::vector<std::int64_t>& digits) const;

  std::vector<Domain> arguments;
  Domain result;
};

// It also gives the hole a table of zeros if it has none of this size. Throws Error for a type that
// is empty or too large.
HoleSignature signature_of(const Instance& instance, const Definition& hole);

// The value of a call in the present table. Throws Error for an argument outside its type.
Value value_of_hole(const Instance& instance, const Expr& call,
                    const std::vector<Value>& arguments);

}  // namespace settle
