// Sums of many terms, such as a `count` over all processes.
//
// Such a sum is mostly compared with a small number, and then it is enough to count up to that
// number: Sinz's sequential counter ("Towards an optimal CNF encoding of Boolean cardinality
// constraints"), here with weights. Any other sum is added up in a balanced tree.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "checker/proof/sat/number.h"

namespace settle::sat {

// The constant, plus each term times its factor. No part of it comes near to an overflow.
struct LinearForm {
  struct Part {
    Term term{};
    std::int64_t factor = 1;
  };

  std::int64_t constant = 0;
  std::vector<Part> parts;  // ascending; none is a sum, and no factor is 0
};

// The linear form of a - b, or nothing if its numbers are too large.
std::optional<LinearForm> linear_form(const Terms& terms, Term a, Term b = false_term);

// For the remainder of a sum by a constant: the modulus, the constant, and then each term with its
// factor, all modulo the modulus and without the inner remainders by it. Two terms that have the
// same key are equal. It is empty for any other term.
std::vector<std::int64_t> key_of_remainder(const Terms& terms, Term term);

// The sum of the summands must be far from an overflow in any order.
Number sum_of(Arithmetic& arithmetic, std::vector<Number> summands);
Literal sum_is_at_least(Arithmetic& arithmetic, const std::vector<Number>& summands,
                        std::int64_t least);

Number scaled(Arithmetic& arithmetic, const Number& number, std::int64_t factor);

}  // namespace settle::sat
