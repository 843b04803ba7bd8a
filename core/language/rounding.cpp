#include "core/language/rounding.h"

#include <numeric>
#include <optional>

#include "core/language/build.h"
#include "core/language/walk.h"

namespace settle {
namespace {

// The value of a factor that is left out, or is a positive literal.
std::optional<std::int64_t> literal_factor(const ExprPtr& factor) {
  if (!factor) return 1;
  if (factor->kind == ExprKind::integer && factor->number > 0) return factor->number;
  return std::nullopt;
}

// Null stands for 1. A product of literals stays one, so that a proof can see that it is constant.
ExprPtr product_of(const ExprPtr& a, const ExprPtr& b, const Span& span) {
  if (!a || !b) return a ? a : b;
  const auto left = literal_factor(a);
  const auto right = literal_factor(b);
  if (std::int64_t both = 0; left && right && !__builtin_mul_overflow(*left, *right, &both))
    return make_integer(both, span);
  return make_expr(ExprKind::multiply, span, {a, b});
}

// For add, subtract, smaller or larger, and for a conditional with literal denominators. Of two
// such the least common multiple is taken, which keeps a sum of several decimals from overflowing.
ExactQuotient over_common_denominator(const Expr& expr, const ExactQuotient& a,
                                      const ExactQuotient& b) {
  using enum ExprKind;
  const Span& span = expr.span;
  ExprPtr widen_a = b.bottom;
  ExprPtr widen_b = a.bottom;
  const auto below_a = literal_factor(a.bottom);
  const auto below_b = literal_factor(b.bottom);
  if (below_a && below_b) {
    const std::int64_t common = std::gcd(*below_a, *below_b);
    widen_a = *below_b == common ? nullptr : make_integer(*below_b / common, span);
    widen_b = *below_a == common ? nullptr : make_integer(*below_a / common, span);
  }
  std::vector tops{product_of(a.top, widen_a, span), product_of(b.top, widen_b, span)};
  if (expr.kind == conditional) tops.insert(tops.begin(), expr.operands[0]);
  const ExprPtr top = make_expr(expr.kind, span, tops);
  const ExprPtr bottom = product_of(a.bottom, widen_a, span);
  if (!is_among(expr.kind, {smaller, larger}) || literal_factor(bottom)) return {top, bottom};
  const ExprPtr is_negative = make_expr(less, span, {bottom, make_integer(0, span)});
  const ExprPtr other = make_expr(expr.kind == smaller ? larger : smaller, span, tops);
  return {make_expr(conditional, span, {is_negative, other, top}), bottom};
}

// The denominator of the divisor moves to the top, where a zero would go unnoticed. So `0 mod` it
// is added, which is an error there and nothing elsewhere.
ExactQuotient quotient_of(const Expr& division, const ExactQuotient& a, const ExactQuotient& b) {
  ExprPtr factor = b.bottom;
  if (!literal_factor(factor)) {
    const Span& divisor = division.operands[1]->span;
    const ExprPtr test = make_expr(ExprKind::modulo, divisor, {make_integer(0, divisor), factor});
    factor = make_expr(ExprKind::add, divisor, {factor, test});
  }
  return {product_of(a.top, factor, division.span), product_of(a.bottom, b.top, division.span)};
}

}  // namespace

bool keeps_fractions(ExprKind kind, std::size_t operand) {
  using enum ExprKind;
  return is_among(kind, {negate, add, subtract, multiply, divide, absolute, smaller, larger}) ||
         (kind == conditional && operand > 0);
}

const Expr* decimal_in(const Protocol& protocol, const Expr& expr) {
  const bool is_name = expr.kind == ExprKind::call && expr.operands.empty();
  const Expr& meant = is_name ? *protocol.definitions[expr.index].body : expr;
  return meant.kind == ExprKind::decimal ? &meant : nullptr;
}

bool accepts_rounding(const Expr& rounding) {
  return rounding.kind == ExprKind::round_down &&
         is_among(rounding.operands[0]->kind, {ExprKind::parameter, ExprKind::call});
}

ExactQuotient exact_quotient(const Protocol& protocol, const ExprPtr& expr) {
  using enum ExprKind;
  if (const Expr* exact = decimal_in(protocol, *expr))
    return {exact->operands[0], exact->operands[1]};
  if (!keeps_fractions(expr->kind, 1)) return {expr};
  const std::size_t first = expr->kind == conditional ? 1 : 0;
  const ExactQuotient a = exact_quotient(protocol, expr->operands[first]);
  const ExactQuotient b =
      expr->operands.size() > 1 ? exact_quotient(protocol, expr->operands.back()) : ExactQuotient();
  if (expr->kind == divide) return quotient_of(*expr, a, b);
  if (!a.bottom && !b.bottom) return {expr};
  const Span& span = expr->span;
  switch (expr->kind) {
    case negate:
      return {make_expr(negate, span, {a.top}), a.bottom};
    case absolute:
      return {make_expr(absolute, span, {a.top}),
              literal_factor(a.bottom) ? a.bottom : make_expr(absolute, span, {a.bottom})};
    case multiply:
      return {product_of(a.top, b.top, span), product_of(a.bottom, b.bottom, span)};
    case conditional: {
      if (literal_factor(a.bottom) && literal_factor(b.bottom))
        return over_common_denominator(*expr, a, b);
      const ExprPtr& test = expr->operands[0];
      const ExprPtr one = make_integer(1, span);
      return {make_expr(conditional, span, {test, a.top, b.top}),
              make_expr(conditional, span,
                        {test, a.bottom ? a.bottom : one, b.bottom ? b.bottom : one})};
    }
    default:
      return over_common_denominator(*expr, a, b);
  }
}

// The ceiling of x is -floor(-x). Without a denominator it divides by 1, since none is no number.
ExprPtr in_integers(const Protocol& protocol, const Expr& rounding) {
  const Span& span = rounding.span;
  const auto mirrored = [&](const ExprPtr& number) {
    return rounding.kind == ExprKind::round_up ? make_expr(ExprKind::negate, span, {number})
                                               : number;
  };
  const auto [top, bottom] = exact_quotient(protocol, rounding.operands[0]);
  return mirrored(make_expr(ExprKind::divide, span,
                            {mirrored(top), bottom ? bottom : make_integer(1, span)}, 0,
                            /*meant to round*/ 1));
}

}  // namespace settle
