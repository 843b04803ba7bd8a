#include "checker/proof/translation/arithmetic.h"

#include <limits>

namespace settle::logic {
namespace {

Formula operation(const char* name, Formula a, Formula b, Formula (*axiom)(Formula, Formula)) {
  return a->owner->apply(name, Sort::integer, {a, b}, [&](Function& function) {
    function.axioms.push_back({[axiom](const Terms& x) { return axiom(x[0], x[1]); }, true});
  });
}

}  // namespace

Formula inputs_are_small(Formulas& formulas) {
  return formulas.apply("inputs are small", Sort::boolean);
}

Formula is_small_input(Formula number) {
  return implies(inputs_are_small(*number->owner), is_within_bits(number, 31));
}

Formula is_within_bits(Formula number, int bits) {
  return -(std::int64_t{1} << bits) <= number && number <= std::int64_t{1} << bits;
}

Formula overflows(Formula number) {
  using Limits = std::numeric_limits<std::int64_t>;
  return inputs_are_small(*number->owner) && !(Limits::min() <= number && number <= Limits::max());
}

Formula absolute(Formula a) { return choice(0 <= a, a, -1 * a); }

Formula product(Formula a, Formula b) {
  if (a.literal()) return *a.literal() * b;
  if (b.literal()) return *b.literal() * a;
  return operation("product", a, b, [](Formula x, Formula y) {
    const Formula z = product(x, y);
    Formula known = equals(z, product(y, x)) && implies(equals(x, 0), equals(z, 0)) &&
                    implies(equals(x, 1), equals(z, y)) && implies(1 <= x && 0 <= y, y <= z);
    for (const auto& [left, right] : {std::pair(1, 61), {11, 51}, {21, 21}, {21, 41}, {31, 31}}) {
      known = known && implies(is_within_bits(x, left) && is_within_bits(y, right),
                               is_within_bits(z, left + right));
    }
    return known;
  });
}

Formula floor_quotient(Formula a, Formula b) {
  if (b.literal() > 0) return a / *b.literal();
  return operation("ratio", a, b, [](Formula x, Formula y) {
    const Formula z = floor_quotient(x, y);
    return implies(!equals(y, 0), absolute(z) <= absolute(x)) &&
           implies(equals(y, 1), equals(z, x)) &&
           implies(1 <= y, equals(0 <= z, 0 <= x) && equals(1 <= z, y <= x));
  });
}

Formula floor_remainder(Formula a, Formula b) {
  if (b.literal() > 0) return a - *b.literal() * (a / *b.literal());
  return operation("remainder", a, b, [](Formula x, Formula y) {
    const Formula z = floor_remainder(x, y);
    Formula known = implies(1 <= y, 0 <= z && z < y) && implies(y <= -1, y < z && z <= 0);
    for (const Formula shifted : {x + y, x, x - y})
      known = known && implies(0 <= shifted && shifted < y, equals(z, shifted));
    return known;
  });
}

Formula sum_over(Formula variable, Formula condition, Formula term, Formula most) {
  Formulas& formulas = *term->owner;
  const auto each = [&](Formula holds) {
    return formulas.forall(variable, implies(condition, holds));
  };
  const Formula sum = formulas.variable(Sort::integer);
  Formula known =
      implies(each(0 <= term), 0 <= sum && each(term <= sum)) && implies(each(term <= 0), sum <= 0);
  for (const int bits : {20, 40}) {
    known = known && implies(is_within_bits(most, 20) && each(is_within_bits(term, bits)),
                             is_within_bits(sum, bits + 20));
  }
  return formulas.such_that("sum", sum, known, {condition, term}, variable);
}

}  // namespace settle::logic
