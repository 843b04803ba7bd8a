// The errors of a probability, which is an exact fraction. A proof never needs its value.

#include <utility>

#include "checker/proof/translation/arithmetic.h"
#include "checker/proof/translation/translator.h"

namespace settle::logic {

// The numerator and the denominator, which is not zero and need not be positive. They are not
// reduced, so they are at least as large as those of the Evaluator.
std::pair<Formula, Formula> Translator::fraction(const Expr& expr) {
  using enum ExprKind;
  if (expr.kind == decimal)
    return {formulas_.integer(expr.operands[0]->number),
            formulas_.integer(expr.operands[1]->number)};
  if (expr.kind == ExprKind::call && !theory_.protocol.definitions[expr.index].depth_limit) {
    Translator inner(theory_, setting_, operands(expr));
    return inner.fraction(*theory_.protocol.definitions[expr.index].body);
  }
  if (expr.kind != add && expr.kind != subtract && expr.kind != multiply && expr.kind != divide) {
    is_in_bound_ = true;  // a division inside would be exact
    const Formula whole = term(expr, Sort::integer);
    is_in_bound_ = false;
    return {whole, formulas_.integer(1)};
  }
  const auto [a, b] = fraction(*expr.operands[0]);
  const auto [c, d] = fraction(*expr.operands[1]);
  if (expr.kind == divide) hazard(equals(c, 0), "the divisor is zero", expr.span);
  const Formula above = expr.kind == add        ? product(a, d) + product(c, b)
                        : expr.kind == subtract ? product(a, d) - product(c, b)
                                                : product(a, expr.kind == multiply ? c : d);
  const Formula below = product(b, expr.kind == divide ? c : d);
  overflow(overflows(above) || overflows(below), expr.span);
  return {above, below};
}

void Translator::probability(const Expr& expr) {
  const auto [above, below] = fraction(expr);
  hazard(!choice(0 <= below, 0 <= above && above <= below, below <= above && above <= 0),
         "the probability is outside 0 to 1", expr.span);
}

}  // namespace settle::logic
