// The strict operators of the language, on values. `where` is the expression that applies one.
#pragma once

#include <cstdint>

#include "core/language/syntax.h"
#include "core/semantics/value.h"

namespace settle {

// negate, absolute, subsets, sorted or reversed.
Value apply_unary(const Expr& where, const Value& a);
// A comparison other than `in`, arithmetic, an operation on two sets, or one on a sequence.
Value apply_binary(const Expr& where, const Value& a, const Value& b);

// The sum of two integers.
Value add_integers(const Expr& where, const Value& a, const Value& b);
// Throws Error if the operand is none.
void check_not_none(const Value& operand, const Expr& where);

// In lowest terms, with a positive denominator.
struct Fraction {
  std::int64_t numerator = 0;
  std::int64_t denominator = 1;

  std::int64_t floor() const;
  friend bool operator<(Fraction a, Fraction b);
};

// `where` is add, subtract, multiply or divide; or negate, with `a` zero.
Fraction apply_exactly(const Expr& where, Fraction a, Fraction b);

}  // namespace settle
