#include "core/semantics/bound.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "core/base/supervision.h"
#include "core/language/build.h"
#include "core/language/rounding.h"
#include "core/language/walk.h"
#include "core/semantics/evaluator.h"

namespace settle {
namespace {

// An irrational number, such as n * log2(n), as an interval that is sure to hold it.
struct RealInterval {
  long double low = 0;
  long double high = 0;
};

// It allows for a few units in the last place, which the library's log2 and pow stay within.
RealInterval widened(long double low, long double high) {
  constexpr long double error = 8 * std::numeric_limits<long double>::epsilon();
  return {low - std::abs(low) * error, high + std::abs(high) * error};
}

// For an operation that is monotone in each operand.
template <class Operation>
RealInterval at_corners(RealInterval a, RealInterval b, const Operation& operation) {
  const auto [low, high] = std::minmax({operation(a.low, b.low), operation(a.low, b.high),
                                        operation(a.high, b.low), operation(a.high, b.high)});
  return widened(low, high);
}

[[noreturn]] void refuse_logarithm(const Expr& where) {
  throw Error("log2 needs a positive number", where.span);
}

Fraction whole_power(const Expr& where, Fraction base, std::int64_t exponent) {
  const Expr times{ExprKind::multiply, where.span};
  if (exponent < 0) base = apply_exactly({ExprKind::divide, where.span}, {1}, base);
  Fraction result{1};
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result = apply_exactly(times, result, base);
    if (exponent / 2 != 0) base = apply_exactly(times, base, base);
  }
  return result;
}

std::optional<std::int64_t> whole_root(std::int64_t number, std::int64_t degree) {
  if (number <= 1) return number;
  const std::int64_t root = std::llround(std::pow(static_cast<long double>(number), 1.0L / degree));
  std::int64_t power = 1;
  for (std::int64_t i = 0; i < degree; ++i) {
    if (root < 2 || __builtin_mul_overflow(power, root, &power)) return std::nullopt;
  }
  return power == number ? std::optional(root) : std::nullopt;
}

// The whole number next below, or next above. Throws Error if the interval leaves that open.
std::int64_t rounded_safely(RealInterval real, bool up, const Expr& where) {
  const auto [low, high] = real;
  if (!(low > -0x1p63L && high < 0x1p63L - 2))
    throw Error("overflow: the result does not fit in a signed 64-bit integer", where.span);
  const auto round = [up](long double x) { return up ? std::ceil(x) : std::floor(x); };
  if (round(low) != round(high)) {
    throw Error("this is too near to a whole number to be rounded safely", where.span,
                "simplify it, as 2 ^ log2(n) to n, or round each logarithm with floor or ceil");
  }
  return static_cast<std::int64_t>(round(low));
}

// `where` is an operator of a bound. One with a single operand has it in `b`, and zero in `a`.
RealInterval apply_to_intervals(const Expr& where, RealInterval a, RealInterval b) {
  switch (where.kind) {
    case ExprKind::negate:
    case ExprKind::subtract:
      return at_corners(a, b, std::minus());
    case ExprKind::multiply:
      return at_corners(a, b, std::multiplies());
    case ExprKind::divide:
      if (b.low <= 0 && b.high >= 0) throw Error("division by zero", where.span);
      return at_corners(a, b, std::divides());
    case ExprKind::absolute:
      return {std::max({0.0L, b.low, -b.high}), std::max(-b.low, b.high)};
    case ExprKind::smaller:
      return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case ExprKind::larger:
      return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case ExprKind::logarithm:
      if (b.low <= 0) refuse_logarithm(where);
      return widened(std::log2(b.low), std::log2(b.high));
    case ExprKind::power:
      if (a.low < 0) throw Error("the base of this power must not be negative", where.span);
      return at_corners(a, b, [](long double x, long double y) { return std::pow(x, y); });
    default:
      return at_corners(a, b, std::plus());
  }
}

// These two give nothing where the result is irrational.
std::optional<Fraction> exact_power(const Expr& where, Fraction base, Fraction exponent) {
  if (exponent.denominator == 1) return whole_power(where, base, exponent.numerator);
  if (base.numerator < 0) return std::nullopt;
  const auto top = whole_root(base.numerator, exponent.denominator);
  const auto bottom = whole_root(base.denominator, exponent.denominator);
  if (!top || !bottom) return std::nullopt;
  return whole_power(where, {*top, *bottom}, exponent.numerator);
}

std::optional<Fraction> exact_log2(const Expr& where, Fraction value) {
  if (value.numerator <= 0) refuse_logarithm(where);
  const auto top = static_cast<std::uint64_t>(value.numerator);
  const auto bottom = static_cast<std::uint64_t>(value.denominator);
  if (!std::has_single_bit(top) || !std::has_single_bit(bottom)) return std::nullopt;
  return Fraction{std::countr_zero(top) - std::countr_zero(bottom)};
}

struct BoundValue {
  Fraction value;
  bool decimal = false;  // it was computed from a decimal, so dividing it does not round
  std::optional<RealInterval> real;  // in place of `value`, if it is irrational
};

}  // namespace

// Follows the arithmetic of a bound, and leaves all else, such as conditions, to the Evaluator.
class BoundEvaluator {
 public:
  // The first division that has rounded. If that is in a parameter or an argument, where no decimal
  // can stand, `through` is the parameter or the call.
  struct Rounding {
    const Expr* division = nullptr;
    const Expr* through = nullptr;
    Fraction exact;
  };

  BoundEvaluator(const Instance& instance, std::vector<Value> bindings, bool never_rounds)
      : protocol_(instance.protocol()),
        plain_(instance, {}, std::move(bindings)),
        never_rounds_(never_rounds) {}

  std::int64_t rounded_down(const Expr& bound) {
    const BoundValue result = number(bound);
    return result.real ? rounded_safely(*result.real, /*up=*/false, bound) : result.value.floor();
  }
  const std::optional<Rounding>& rounding() const { return rounding_; }

 private:
  BoundValue number(const Expr& expr) {
    Supervision::tick();
    switch (expr.kind) {
      case ExprKind::decimal:
        return {plain_.fraction(expr), true};
      case ExprKind::local:
        if (arguments_.contains(expr.index)) return arguments_.at(expr.index);
        break;
      case ExprKind::parameter:
        return parameter(expr);
      case ExprKind::call:
        return call(expr);
      case ExprKind::conditional: {
        const Evaluator::Level level(plain_.depth_, expr);
        return number(plain_.chosen_branch(expr));
      }
      case ExprKind::negate:
      case ExprKind::absolute:
      case ExprKind::add:
      case ExprKind::subtract:
      case ExprKind::multiply:
      case ExprKind::divide:
      case ExprKind::smaller:
      case ExprKind::larger: {
        const Evaluator::Level level(plain_.depth_, expr);
        const BoundValue left = expr.operands.size() == 2 ? number(*expr.operands[0]) : whole(0);
        return combine(expr, left, number(*expr.operands.back()));
      }
      case ExprKind::power:
      case ExprKind::logarithm:
      case ExprKind::round_down:
      case ExprKind::round_up:
        return real_function(expr);
      case ExprKind::sum:
        return aggregate(expr, ExprKind::add);
      case ExprKind::minimum:
        return aggregate(expr, ExprKind::smaller);
      case ExprKind::maximum:
        return aggregate(expr, ExprKind::larger);
      case ExprKind::least:
      case ExprKind::greatest: {
        if (!is_aggregate_with_default(expr)) break;
        const Evaluator::Level level(plain_.depth_, expr);
        const Expr& values = *expr.operands[0];
        if (plain_.elements(*values.operands[0]).empty()) return number(*expr.operands[1]);
        return aggregate(values,
                         expr.kind == ExprKind::least ? ExprKind::smaller : ExprKind::larger);
      }
      default:
        break;
    }
    return whole(plain_.integer(expr));
  }

  static BoundValue whole(std::int64_t integer) { return {{integer}}; }

  // An operator with one operand has it in `b`, and zero in `a`.
  static Fraction apply(const Expr& where, Fraction a, Fraction b) {
    switch (where.kind) {
      case ExprKind::absolute:
        return b < a ? apply_exactly({ExprKind::negate, where.span}, a, b) : b;
      case ExprKind::smaller:
        return std::min(a, b);
      case ExprKind::larger:
        return std::max(a, b);
      default:
        return apply_exactly(where, a, b);
    }
  }

  static RealInterval interval_of(const BoundValue& value) {
    const long double quotient =
        static_cast<long double>(value.value.numerator) / value.value.denominator;
    return value.real.value_or(widened(quotient, quotient));
  }

  // min and max give one of their operands, which keeps an exact one exact.
  static BoundValue with_irrational(const Expr& where, const BoundValue& a, const BoundValue& b) {
    const bool least = where.kind == ExprKind::smaller;
    if (least || where.kind == ExprKind::larger) {
      const bool below = interval_of(a).high < interval_of(b).low;
      if (below || interval_of(b).high < interval_of(a).low) {
        BoundValue chosen = below == least ? a : b;
        chosen.decimal = true;
        return chosen;
      }
    }
    return {.decimal = true, .real = apply_to_intervals(where, interval_of(a), interval_of(b))};
  }

  // `floor` of a parameter or a call says that the divisions in it are meant to round.
  BoundValue meant_to_round(const Expr& expr) {
    const bool outer = std::exchange(never_rounds_, false);
    const std::optional<Rounding> earlier = rounding_;
    const BoundValue result = number(expr);
    never_rounds_ = outer;
    rounding_ = earlier;
    return result;
  }

  BoundValue real_function(const Expr& expr) {
    const Evaluator::Level level(plain_.depth_, expr);
    const Expr& last = *expr.operands.back();
    const bool outer = std::exchange(divides_exactly_, true);
    const BoundValue a = expr.operands.size() == 2 ? number(*expr.operands[0]) : whole(0);
    const BoundValue b = accepts_rounding(expr) ? meant_to_round(last) : number(last);
    divides_exactly_ = outer;
    if (expr.kind == ExprKind::round_down || expr.kind == ExprKind::round_up) {
      const bool up = expr.kind == ExprKind::round_up;
      return whole(b.real ? rounded_safely(*b.real, up, expr)
                          : b.value.floor() + (up && b.value.denominator != 1 ? 1 : 0));
    }
    const bool is_power = expr.kind == ExprKind::power;
    const std::optional<Fraction> exact = a.real || b.real ? std::nullopt
                                          : is_power       ? exact_power(expr, a.value, b.value)
                                                           : exact_log2(expr, b.value);
    if (!exact) return with_irrational(expr, a, b);
    return {*exact, !is_power || a.decimal || b.decimal || b.value.numerator < 0};
  }

  BoundValue combine(const Expr& where, const BoundValue& a, const BoundValue& b) {
    if (a.real || b.real) return with_irrational(where, a, b);
    BoundValue result{apply(where, a.value, b.value), a.decimal || b.decimal};
    if ((divides_exactly_ || never_rounds_) && where.kind == ExprKind::divide)
      result.decimal = true;
    if (!result.decimal && result.value.denominator != 1) {
      if (!rounding_) rounding_ = {&where, through_, result.value};
      result.value = {result.value.floor()};
    }
    return result;
  }

  // A parameter, an argument and a definition have the same value wherever they are used.
  BoundValue as_written(const Expr& expr, const Expr* through = nullptr) {
    const bool outer = std::exchange(divides_exactly_, false);
    const Expr* outermost = std::exchange(through_, through_ != nullptr ? through_ : through);
    const BoundValue result = number(expr);
    divides_exactly_ = outer;
    through_ = outermost;
    return result;
  }

  BoundValue parameter(const Expr& use) {
    const std::pair key(use.index, never_rounds_);
    if (!parameters_.contains(key)) {
      std::vector<Value> frame = std::exchange(plain_.frame_, {});
      Arguments arguments = std::exchange(arguments_, {});
      auto open_calls = std::exchange(plain_.open_calls_, {});
      const std::optional<Rounding> earlier = std::exchange(rounding_, std::nullopt);
      const BoundValue value = as_written(*protocol_.parameters[use.index].value, &use);
      parameters_[key] = {value, std::exchange(rounding_, earlier)};
      plain_.frame_ = std::move(frame);
      arguments_ = std::move(arguments);
      plain_.open_calls_ = std::move(open_calls);
    }
    const auto& [value, rounding] = parameters_[key];
    if (!rounding_) rounding_ = rounding;
    return value;
  }

  BoundValue call(const Expr& expr) {
    Arguments arguments;
    for (int i = 0; i < std::ssize(expr.operands); ++i) {
      if (plain_.operand(expr, i).kind() != Value::Kind::integer) continue;
      arguments[i] = as_written(*expr.operands[i], &expr);
    }
    const Evaluator::Call open_call(plain_, expr);
    arguments_.swap(arguments);
    const BoundValue result = as_written(open_call.body());
    arguments_.swap(arguments);
    return result;
  }

  BoundValue aggregate(const Expr& expr, ExprKind operation) {
    const Evaluator::Level level(plain_.depth_, expr);
    const Elements set = plain_.elements(*expr.operands[0]);
    if (set.empty()) return whole(plain_.integer(expr));  // zero, or the error of min and max
    BoundValue total;
    for (std::int64_t i = 0; set.has(i); ++i) {
      plain_.frame_.push_back(set.at(i));
      const BoundValue term = number(*expr.operands[1]);
      plain_.frame_.pop_back();
      total = i == 0 ? term : combine({operation, expr.span}, total, term);
    }
    return total;
  }

  using Arguments = std::map<int, BoundValue>;  // those that are integers, by their position

  const Protocol& protocol_;
  Evaluator plain_;
  Arguments arguments_;  // of the innermost open call
  std::map<std::pair<int, bool>, std::pair<BoundValue, std::optional<Rounding>>> parameters_;
  bool never_rounds_;
  bool divides_exactly_ = false;
  const Expr* through_ = nullptr;
  std::optional<Rounding> rounding_;
};

namespace {

// A way to write the division so that it does not round.
std::string exact_spelling(const BoundEvaluator::Rounding& rounding) {
  const Expr& division = *rounding.division;
  const std::string_view text = text_of(division.span);
  if (division.operands[1]->kind != ExprKind::integer ||
      !text.ends_with(text_of(division.operands[1]->span)))
    return fmt::format("1.0 * {}", text);
  const auto [numerator, denominator] = rounding.exact;
  if (division.operands[0]->kind == ExprKind::integer && 1000 % denominator == 0 &&
      numerator < 1'000'000)
    return fmt::format("{}", static_cast<double>(numerator) / static_cast<double>(denominator));
  return fmt::format("{}.0", text);
}

Error two_readings(const BoundEvaluator::Rounding& rounding, std::int64_t as_written,
                   std::optional<std::int64_t> exact) {
  const std::string_view division = text_of(rounding.division->span);
  const std::string exactly = exact ? std::to_string(*exact) : "not defined";
  return Error(fmt::format("this bound is {} if `{}` is exact, and {} if it rounds down", exactly,
                           division, as_written),
               rounding.division->span,
               rounding.through == nullptr
                   ? fmt::format("Write `{}` for the first, or `floor({})` for the second.",
                                 exact_spelling(rounding), division)
                   : fmt::format("Write `{}` in the bound itself for the first, or `floor({})` "
                                 "there for the second.",
                                 exact_spelling(rounding), text_of(rounding.through->span)));
}

}  // namespace

std::int64_t bound_of(const Instance& instance, const Expr& bound,
                      const std::vector<Value>& bindings) {
  BoundEvaluator as_written(instance, bindings, /*never_rounds=*/false);
  const std::int64_t whole = as_written.rounded_down(bound);
  if (const auto& rounding = as_written.rounding(); rounding && !instance.protocol().is_migrated) {
    std::optional<std::int64_t> exact;
    try {
      exact = BoundEvaluator(instance, bindings, /*never_rounds=*/true).rounded_down(bound);
    } catch (const Error&) {
      exact.reset();  // as where only a rounded divisor is not zero
    }
    if (exact != whole) throw two_readings(*rounding, whole, exact);
  }
  if (whole < 0)
    throw Error(fmt::format("this bound is {}, and must be 0 or more", whole), bound.span);
  return whole;
}

}  // namespace settle
