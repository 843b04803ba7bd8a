#include "core/semantics/operators.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <stdexcept>
#include <utility>

#include "core/semantics/elements.h"

namespace settle {
namespace {

// Wide enough for any result of two 64-bit operands, so that overflow is one test at the end.
__extension__ using Wide = __int128;

std::int64_t narrow(Wide number, const Expr& where) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (number < Limits::min() || number > Limits::max()) {
    throw Error("overflow: the result does not fit in a signed 64-bit integer", where.span);
  }
  return static_cast<std::int64_t>(number);
}

void check_divisor(Wide divisor, const Expr& where) {
  if (divisor == 0) throw Error("division by zero", where.span);
}

Wide floor_quotient(Wide a, Wide b, const Expr& where) {
  check_divisor(b, where);
  const bool rounded_up = a % b != 0 && (a < 0) != (b < 0);
  return a / b - (rounded_up ? 1 : 0);
}

Wide on_integers(const Expr& where, Wide a, Wide b) {
  switch (where.kind) {
    case ExprKind::add:
      return a + b;
    case ExprKind::subtract:
      return a - b;
    case ExprKind::multiply:
      return a * b;
    case ExprKind::divide:
      return floor_quotient(a, b, where);
    default:
      return a - b * floor_quotient(a, b, where);
  }
}

Value on_sets(const Expr& where, const std::vector<Value>& a, const std::vector<Value>& b) {
  std::vector<Value> result;
  const auto out = std::back_inserter(result);
  if (where.kind == ExprKind::add) {
    std::set_union(a.begin(), a.end(), b.begin(), b.end(), out);
  } else if (where.kind == ExprKind::subtract) {
    std::set_difference(a.begin(), a.end(), b.begin(), b.end(), out);
  } else {
    std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), out);
  }
  return Value::set(std::move(result));
}

Value concatenation(const Expr& where, std::vector<Value> a, const std::vector<Value>& b) {
  limit_listing(std::ssize(a) + std::ssize(b), "items in this list", where.span);
  a.insert(a.end(), b.begin(), b.end());
  return Value::sequence(std::move(a));
}

Value on_position(const Expr& where, const std::vector<Value>& items, std::int64_t position) {
  if (where.kind == ExprKind::item) {
    if (position >= 0 && position < std::ssize(items)) return items[position];
    throw Error(fmt::format("there is no item {} in a list of length {}", position, items.size()),
                where.span);
  }
  const auto cut = items.begin() + std::clamp<std::int64_t>(position, 0, std::ssize(items));
  return where.kind == ExprKind::take ? Value::sequence({items.begin(), cut})
                                      : Value::sequence({cut, items.end()});
}

bool at_most(const Value& a, const Value& b) {
  if (a.kind() != Value::Kind::set) return a <= b;
  return std::includes(b.items().begin(), b.items().end(), a.items().begin(), a.items().end());
}

Value subsets_of(const Expr& where, const std::vector<Value>& elements) {
  std::vector<Value> subsets{Value::set({})};
  for (const Value& element : elements) {
    const std::int64_t without = std::ssize(subsets);
    limit_listing(2 * without, "subsets of this set", where.span);
    for (std::int64_t i = 0; i < without; ++i) {
      std::vector<Value> with = subsets[i].items();
      with.push_back(element);
      subsets.push_back(Value::set(std::move(with)));
    }
  }
  return Value::set(std::move(subsets));
}

Fraction lowest_terms(Wide numerator, Wide denominator, const Expr& where) {
  check_divisor(denominator, where);
  Wide divisor = numerator;
  for (Wide rest = denominator; rest != 0;) divisor = std::exchange(rest, divisor % rest);
  if ((divisor < 0) != (denominator < 0)) divisor = -divisor;
  return {narrow(numerator / divisor, where), narrow(denominator / divisor, where)};
}

}  // namespace

void check_not_none(const Value& operand, const Expr& where) {
  if (operand.is_none()) {
    throw Error("this is none, which can only be compared with `==`, `!=` or `in`", where.span);
  }
}

Value add_integers(const Expr& where, const Value& a, const Value& b) {
  return Value::integer(narrow(Wide{a.number()} + b.number(), where));
}

Value apply_unary(const Expr& where, const Value& a) {
  check_not_none(a, *where.operands[0]);
  if (where.kind == ExprKind::subsets) return subsets_of(where, a.items());
  if (where.kind == ExprKind::reversed)
    return Value::sequence({a.items().rbegin(), a.items().rend()});
  if (where.kind == ExprKind::sorted) {
    std::vector<Value> items = a.items();
    std::sort(items.begin(), items.end());
    if (!items.empty() && items.front().is_none())
      throw Error("`sorted` of a set or list with none in it", where.span);
    return Value::sequence(std::move(items));
  }
  const Wide number = a.number();
  const bool flips = where.kind == ExprKind::negate || number < 0;
  return Value::integer(narrow(flips ? -number : number, where));
}

Value apply_binary(const Expr& where, const Value& a, const Value& b) {
  if (where.kind == ExprKind::equal) return Value::boolean(a == b);
  if (where.kind == ExprKind::not_equal) return Value::boolean(a != b);
  check_not_none(a, *where.operands[0]);
  check_not_none(b, *where.operands[1]);
  switch (where.kind) {
    case ExprKind::less:
      return Value::boolean(at_most(a, b) && a != b);
    case ExprKind::less_equal:
      return Value::boolean(at_most(a, b));
    case ExprKind::greater:
      return Value::boolean(at_most(b, a) && a != b);
    case ExprKind::greater_equal:
      return Value::boolean(at_most(b, a));
    case ExprKind::smaller:
      return std::min(a, b);
    case ExprKind::larger:
      return std::max(a, b);
    case ExprKind::item:
    case ExprKind::take:
    case ExprKind::drop:
      return on_position(where, a.items(), b.number());
    case ExprKind::add:
    case ExprKind::subtract:
    case ExprKind::multiply:
    case ExprKind::divide:
    case ExprKind::modulo:
      if (a.kind() == Value::Kind::set) return on_sets(where, a.items(), b.items());
      if (a.kind() == Value::Kind::sequence) return concatenation(where, a.items(), b.items());
      return Value::integer(narrow(on_integers(where, a.number(), b.number()), where));
    default:
      throw std::logic_error("not a binary operator");
  }
}

std::int64_t Fraction::floor() const {
  return numerator / denominator - (numerator % denominator < 0 ? 1 : 0);
}

bool operator<(Fraction a, Fraction b) {
  return Wide{a.numerator} * b.denominator < Wide{b.numerator} * a.denominator;
}

Fraction apply_exactly(const Expr& where, Fraction a, Fraction b) {
  const Wide left = Wide{a.numerator} * b.denominator;
  const Wide right = Wide{b.numerator} * a.denominator;
  const Wide below = Wide{a.denominator} * b.denominator;
  switch (where.kind) {
    case ExprKind::add:
      return lowest_terms(left + right, below, where);
    case ExprKind::multiply:
      return lowest_terms(Wide{a.numerator} * b.numerator, below, where);
    case ExprKind::divide:
      return lowest_terms(left, right, where);
    default:
      return lowest_terms(left - right, below, where);
  }
}

}  // namespace settle
