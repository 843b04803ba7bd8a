// `floor` and `ceil` in terms of the arithmetic on integers that every engine has.
//
// Their operand is an exact fraction through + - * /, `if`, abs, min(a, b) and max(a, b). It may
// have decimals, also by the name that `def rate = 0.25` gives one. Any other part is an integer.
#pragma once

#include "core/language/protocol.h"

namespace settle {

// An exact number as two expressions on integers, in the frame of the expression that it is made
// of. They are not in lowest terms. If that expression divides by zero, then `bottom` is zero or
// one of the two is an error.
struct ExactQuotient {
  ExprPtr top;
  ExprPtr bottom;  // null for 1
};

ExactQuotient exact_quotient(const Protocol& protocol, const ExprPtr& expr);

// An expression with the value of a round_down or a round_up. Its new nodes have the places of the
// parts that they compute, and live only as long as the result.
ExprPtr in_integers(const Protocol& protocol, const Expr& rounding);

// Whether the exact arithmetic goes on from an operator to this operand.
bool keeps_fractions(ExprKind kind, std::size_t operand);

// The decimal that the expression is or names, or null.
const Expr* decimal_in(const Protocol& protocol, const Expr& expr);

// `floor` of a parameter or of a call says that the divisions in that are meant to round.
bool accepts_rounding(const Expr& rounding);

}  // namespace settle
