#include "checker/proof/sat/number.h"

#include <algorithm>
#include <cassert>

#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

Literal literal_for(const Number& one_hot, std::int64_t value) {
  assert(one_hot.is_one_hot());
  const auto found = std::ranges::lower_bound(one_hot.cases, value, {}, &Number::Case::value);
  return found != one_hot.cases.end() && found->value == value ? found->literal : false_literal;
}

Number in_binary(const binary::Bits& bits, Bounds bounds) {
  Number number{bounds, {}, binary::resized(bits, binary::width_for(bounds))};
  if (bounds.low >= 0) number.bits.back() = false_literal;
  return number;
}

}  // namespace

Number Number::flag(Literal literal) {
  if (literal == true_literal || literal == false_literal) return constant(literal == true_literal);
  return {{0, 1}, {{0, !literal}, {1, literal}}};
}

Number Arithmetic::unknown(std::int64_t size, bool one_hot) {
  if (size == 1) return Number::constant(0);
  if (size == 2) return Number::flag(circuit_.fresh());
  Number number{{0, size - 1}};
  if (one_hot) {
    Literals literals;
    for (std::int64_t value = 0; value < size; ++value)
      number.cases.push_back({value, literals.emplace_back(circuit_.fresh())});
    circuit_.add(literals);
    circuit_.require_at_most_one(literals);
  } else {
    while (number.bits.size() + 1 < binary::width_for(number.bounds))
      number.bits.push_back(circuit_.fresh());
    number.bits.push_back(false_literal);
    circuit_.add({!binary::less(circuit_, binary::constant(size - 1), number.bits)});
  }
  return number;
}

Number Arithmetic::one_hot_from(const std::map<std::int64_t, Literals>& conditions) {
  Number number;
  if (conditions.size() == 2) {  // one gate serves both values
    const auto& [a, where_a] = *conditions.begin();
    const auto& [b, where_b] = *conditions.rbegin();
    const Literal first =
        where_a.size() <= where_b.size() ? circuit_.any(where_a) : !circuit_.any(where_b);
    number.cases = {{a, first}, {b, !first}};
  } else {
    for (const auto& [value, where] : conditions)
      number.cases.push_back({value, conditions.size() == 1 ? true_literal : circuit_.any(where)});
  }
  std::erase_if(number.cases, [](const Number::Case& c) { return c.literal == false_literal; });
  number.bounds = {number.cases.at(0).value, number.cases.back().value};
  return number;
}

binary::Bits Arithmetic::bits_of(const Number& number) {
  if (!number.is_one_hot()) return number.bits;
  binary::Bits bits;
  for (std::size_t i = 0; i < binary::width_for(number.bounds); ++i) {
    Literals with;
    for (const auto& [value, literal] : number.cases) {
      if ((value >> i & 1) != 0) with.push_back(literal);
    }
    bits.push_back(with.size() == number.cases.size() ? true_literal : circuit_.any(with));
  }
  return bits;
}

Literal Arithmetic::equal(const Number& a, const Number& b) {
  if (a.bounds.high < b.bounds.low || b.bounds.high < a.bounds.low) return false_literal;
  if (!a.is_one_hot() || !b.is_one_hot()) {
    const binary::Bits first = bits_of(a);
    return binary::equal(circuit_, first, bits_of(b));
  }
  if (a.cases.size() > b.cases.size()) return equal(b, a);
  if (a.cases.size() <= 2) {
    return circuit_.choose(a.cases.front().literal, literal_for(b, a.bounds.low),
                           literal_for(b, a.bounds.high));
  }
  std::vector<std::int64_t> key;
  for (const auto& [value, literal] : a.cases)
    key.insert(key.end(), {static_cast<int>(literal), static_cast<int>(literal_for(b, value))});
  if (const auto known = equalities_.find(key); known != equalities_.end()) return known->second;
  // These clauses define the gate, since just one literal of `a` is true.
  const Literal gate = circuit_.fresh();
  for (const auto& [value, literal] : a.cases)
    circuit_.add({gate, !literal, !literal_for(b, value)});
  require_equal_if(gate, a, b);
  return equalities_[std::move(key)] = gate;
}

Literal Arithmetic::less(const Number& a, const Number& b) {
  if (a.bounds.high < b.bounds.low) return true_literal;
  if (b.bounds.high <= a.bounds.low) return false_literal;
  if (!a.is_one_hot() || !b.is_one_hot()) {
    const binary::Bits first = bits_of(a);
    return binary::less(circuit_, first, bits_of(b));
  }
  Literals ways;
  Literal below = false_literal;  // `a` is less than the value of `b` at hand
  auto next = a.cases.begin();
  for (const auto& [value, literal] : b.cases) {
    Literals more{below};
    for (; next != a.cases.end() && next->value < value; ++next) more.push_back(next->literal);
    below = next == a.cases.end() ? true_literal : circuit_.any(std::move(more));
    ways.push_back(circuit_.both(literal, below));
  }
  return circuit_.any(std::move(ways));
}

Number Arithmetic::choose(Literal condition, const Number& then, const Number& otherwise) {
  if (condition == true_literal) return then;
  if (condition == false_literal) return otherwise;
  if (!then.is_one_hot() || !otherwise.is_one_hot()) {
    const binary::Bits first = bits_of(then);
    return in_binary(binary::choose(circuit_, condition, first, bits_of(otherwise)),
                     {std::min(then.bounds.low, otherwise.bounds.low),
                      std::max(then.bounds.high, otherwise.bounds.high)});
  }
  std::map<std::int64_t, Literals> conditions;
  for (const Number* side : {&then, &otherwise}) {
    for (const Number::Case& one : side->cases) {
      conditions[one.value] = {circuit_.choose(condition, literal_for(then, one.value),
                                               literal_for(otherwise, one.value))};
    }
  }
  return one_hot_from(conditions);
}

Number Arithmetic::look_up(const Table& table, const Number& position) {
  std::map<std::int64_t, Literals> conditions;
  if (position.is_one_hot()) {
    for (const auto& [value, literal] : position.cases)
      conditions[settle::look_up(table, value)].push_back(literal);
    return one_hot_from(conditions);
  }
  // Each run of equal entries is a range of positions. The first and the last have no outer end.
  Literal before_run = false_literal;
  for (std::int64_t end = 1; end <= std::ssize(table); ++end) {
    const bool last = end == std::ssize(table);
    if (!last && table[end] == table[end - 1]) continue;
    const Literal before_end = last ? true_literal : less(position, Number::constant(end));
    conditions[table[end - 1]].push_back(circuit_.both(!before_run, before_end));
    before_run = before_end;
  }
  return one_hot_from(conditions);
}

Number Arithmetic::apply(Op op, const Number& a, const Number& b, Bounds bounds) {
  const auto is_flag = [](const Number& x) { return x.bounds.low >= 0 && x.bounds.high <= 1; };
  if (op == Op::equal) return Number::flag(equal(a, b));
  if (op == Op::less) return Number::flag(less(a, b));
  if (op == Op::smaller) return choose(less(a, b), a, b);
  if (op == Op::larger) return choose(less(a, b), b, a);
  if (is_flag(a) && is_flag(b) && (op == Op::both || op == Op::either)) {
    const Literal x = is_true(a);
    const Literal y = is_true(b);
    return Number::flag(op == Op::both ? circuit_.both(x, y) : circuit_.either(x, y));
  }
  const bool few_pairs = a.cases.size() * b.cases.size() <= proof_tuning::most_one_hot_pairs ||
                         a.cases.size() == 1 || b.cases.size() == 1;
  if (a.is_one_hot() && b.is_one_hot() && few_pairs) {
    std::map<std::int64_t, Literals> conditions;
    for (const Number::Case& x : a.cases) {
      for (const Number::Case& y : b.cases)
        conditions[compute(op, x.value, y.value)].push_back(circuit_.both(x.literal, y.literal));
    }
    return one_hot_from(conditions);
  }
  const binary::Bits x = bits_of(a);
  const binary::Bits y = bits_of(b);
  Number result = in_binary(binary::apply(circuit_, op, x, y, binary::width_for(bounds)), bounds);
  return is_flag(result) ? Number::flag(result.bits[0]) : std::move(result);
}

void Arithmetic::require_equal_if(Literal condition, const Number& a, const Number& b) {
  if (!a.is_one_hot() || !b.is_one_hot()) {
    const std::size_t width = std::max(binary::width_for(a.bounds), binary::width_for(b.bounds));
    const binary::Bits first = binary::resized(bits_of(a), width);
    const binary::Bits second = binary::resized(bits_of(b), width);
    for (std::size_t i = 0; i < width; ++i) {
      circuit_.add({!condition, !first[i], second[i]});
      circuit_.add({!condition, first[i], !second[i]});
    }
    return;
  }
  for (const auto& [value, literal] : a.cases)
    circuit_.add({!condition, !literal, literal_for(b, value)});
  for (const auto& [value, literal] : b.cases)
    circuit_.add({!condition, !literal, literal_for(a, value)});
}

std::int64_t Arithmetic::value(const Number& number) const {
  assert(!number.is_one_hot() || std::ranges::count_if(number.cases, [&](const Number::Case& one) {
                                   return circuit_.value(one.literal);
                                 }) == 1);
  for (const Number::Case& one : number.cases) {
    if (circuit_.value(one.literal)) return one.value;
  }
  std::uint64_t word = circuit_.value(number.bits.at(number.bits.size() - 1)) ? ~0ULL : 0;
  for (std::size_t i = number.bits.size(); i-- > 0;)
    word = word << 1 | (circuit_.value(number.bits[i]) ? 1 : 0);
  return static_cast<std::int64_t>(word);
}

}  // namespace settle::sat
