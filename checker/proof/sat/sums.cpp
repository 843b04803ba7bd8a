#include "checker/proof/sat/sums.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <functional>
#include <map>

#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

constexpr double largest_sum = 0x1p60;

double magnitude(Bounds bounds) {
  return std::max(std::abs(static_cast<double>(bounds.low)),
                  std::abs(static_cast<double>(bounds.high)));
}

// Whether the summands exceed their least values by `goal` in all, which is positive.
Literal sequential_counter(Circuit& circuit, const std::vector<Number>& summands,
                           std::int64_t goal) {
  Literals reached(goal + 1, false_literal);  // the count so far is at least the index
  reached[0] = true_literal;
  for (const Number& summand : summands) {
    assert(summand.cases.front().value == summand.bounds.low);
    Literals next = reached;
    Literal at_least = false_literal;
    for (std::size_t i = summand.cases.size(); i-- > 1;) {
      at_least =
          i == 1 ? !summand.cases[0].literal : circuit.either(at_least, summand.cases[i].literal);
      const std::int64_t gain = summand.cases[i].value - summand.bounds.low;
      for (std::int64_t count = 1; count <= goal; ++count) {
        const Literal enough = reached[std::max<std::int64_t>(count - gain, 0)];
        next[count] = circuit.either(next[count], circuit.both(at_least, enough));
      }
    }
    reached = std::move(next);
  }
  return reached[goal];
}

}  // namespace

// A term comes after its operands, so from the greatest down each is met once, with its whole
// factor.
std::optional<LinearForm> linear_form(const Terms& terms, Term a, Term b) {
  std::map<Term, std::int64_t, std::greater<>> open{{a, 1}};
  open[b] -= 1;
  LinearForm form;
  double size = 0;
  while (!open.empty()) {
    const auto [term, factor] = *open.begin();
    open.erase(open.begin());
    if (factor == 0) continue;
    // A sum that may wrap has the widest bounds, and so ends here.
    size += std::abs(static_cast<double>(factor)) * magnitude(terms.bounds(term));
    if (size > largest_sum) return std::nullopt;
    const TermNode& node = terms[term];
    if (node.op == Op::constant) {
      form.constant += factor * node.number;
    } else if (node.op == Op::add || node.op == Op::subtract) {
      open[node.a] += factor;
      open[node.b] += node.op == Op::add ? factor : -factor;
    } else if (node.op == Op::multiply && terms.is_constant(node.b)) {
      open[node.a] += factor * terms[node.b].number;
    } else {
      form.parts.push_back({term, factor});
    }
  }
  std::ranges::reverse(form.parts);
  return form;
}

std::vector<std::int64_t> key_of_remainder(const Terms& terms, Term term) {
  constexpr std::int64_t largest_modulus = std::int64_t{1} << 31;  // so that no product overflows
  const Term divisor = terms[term].b;
  const auto is_a_remainder = [&](Term t) {
    return terms[t].op == Op::modulo && terms[t].b == divisor;
  };
  const std::int64_t modulus = terms[divisor].number;
  if (!is_a_remainder(term) || !terms.is_constant(divisor) || modulus < 1 ||
      modulus > largest_modulus)
    return {};
  std::vector<std::int64_t> key{modulus, 0};
  for (std::map<Term, std::int64_t, std::greater<>> open{{term, 1}}; !open.empty();) {
    const Term next = open.begin()->first;
    const std::int64_t factor = open.extract(next).mapped();
    const auto add_to = [&](std::int64_t& sum, std::int64_t more) {
      sum = (sum + factor * compute(Op::modulo, more, modulus)) % modulus;
    };
    if (const auto form = is_a_remainder(next) ? linear_form(terms, terms[next].a) : std::nullopt) {
      add_to(key[1], form->constant);
      for (const LinearForm::Part& part : form->parts) add_to(open[part.term], part.factor);
    } else if (factor != 0) {
      key.insert(key.end(), {static_cast<std::int64_t>(next), factor});
    }
  }
  return key;
}

Number scaled(Arithmetic& arithmetic, const Number& number, std::int64_t factor) {
  if (factor == 1) return number;
  const auto [low, high] = std::minmax({factor * number.bounds.low, factor * number.bounds.high});
  return arithmetic.apply(Op::multiply, number, Number::constant(factor), {low, high});
}

Number sum_of(Arithmetic& arithmetic, std::vector<Number> summands) {
  if (summands.empty()) return Number::constant(0);
  for (std::size_t stride = 1; stride < summands.size(); stride *= 2) {
    for (std::size_t i = 0; i + stride < summands.size(); i += 2 * stride) {
      const Number& a = summands[i];
      const Number& b = summands[i + stride];
      summands[i] = arithmetic.apply(Op::add, a, b,
                                     {a.bounds.low + b.bounds.low, a.bounds.high + b.bounds.high});
    }
  }
  return std::move(summands[0]);
}

Literal sum_is_at_least(Arithmetic& arithmetic, const std::vector<Number>& summands,
                        std::int64_t least) {
  Bounds total;
  double cases = 0;
  for (const Number& summand : summands) {
    total = {total.low + summand.bounds.low, total.high + summand.bounds.high};
    cases += static_cast<double>(summand.cases.size());
  }
  if (least <= total.low) return true_literal;
  if (least > total.high) return false_literal;
  const std::int64_t from_below = least - total.low;
  const std::int64_t from_above = total.high - least + 1;
  if (!std::ranges::all_of(summands, &Number::is_one_hot) ||
      cases * static_cast<double>(std::min(from_below, from_above)) >
          proof_tuning::most_counter_gates) {
    return !arithmetic.less(sum_of(arithmetic, summands), Number::constant(least));
  }
  if (from_below <= from_above)
    return sequential_counter(arithmetic.circuit(), summands, from_below);
  std::vector<Number> opposites;
  opposites.reserve(summands.size());
  for (const Number& summand : summands) opposites.push_back(scaled(arithmetic, summand, -1));
  return !sequential_counter(arithmetic.circuit(), opposites, from_above);
}

}  // namespace settle::sat
