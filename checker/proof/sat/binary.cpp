#include "checker/proof/sat/binary.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace settle::sat::binary {
namespace {

constexpr std::size_t full_width = 64;

Literal bit(const Bits& bits, std::size_t i) { return bits[std::min(i, bits.size() - 1)]; }

Bits inverted(Bits bits) {
  for (Literal& literal : bits) literal = !literal;
  return bits;
}

Bits sum(Circuit& circuit, const Bits& a, const Bits& b, std::size_t width,
         Literal carry = false_literal) {
  Bits result;
  for (std::size_t i = 0; i < width; ++i) {
    const Literal one = circuit.differ(bit(a, i), bit(b, i));
    result.push_back(circuit.differ(one, carry));
    if (i + 1 < width) carry = circuit.choose(one, carry, bit(a, i));
  }
  return result;
}

Bits difference(Circuit& circuit, const Bits& a, const Bits& b, std::size_t width) {
  return sum(circuit, a, inverted(b), width, true_literal);
}

Bits negated_if(Circuit& circuit, Literal condition, const Bits& a, std::size_t width) {
  if (condition == false_literal) return resized(a, width);
  return choose(circuit, condition, difference(circuit, constant(0), a, width), resized(a, width));
}

Bits product(Circuit& circuit, const Bits& a, const Bits& b, std::size_t width) {
  Bits total(width, false_literal);
  for (std::size_t shift = 0; shift < width; ++shift) {
    Bits row(shift, false_literal);
    while (row.size() < width)
      row.push_back(circuit.both(bit(b, shift), bit(a, row.size() - shift)));
    total = sum(circuit, total, row, width);
  }
  return total;
}

// Long division of the magnitudes, which is then rounded down. Division by zero gives two zeros.
std::pair<Bits, Bits> quotient_and_remainder(Circuit& circuit, const Bits& a, const Bits& b) {
  // A power of two only splits the bits.
  if (const auto one = std::ranges::find(b, true_literal);
      one < b.end() - 1 && std::ranges::count(b, false_literal) == std::ssize(b) - 1) {
    const auto shift = static_cast<std::size_t>(one - b.begin());
    Bits rest = resized(a, std::max(a.size(), shift + 1));
    Bits quotient(rest.begin() + (one - b.begin()), rest.end());
    rest.resize(shift);
    rest.push_back(false_literal);
    return {std::move(quotient), std::move(rest)};
  }
  const std::size_t width = b.size() + 2;
  const Bits dividend = negated_if(circuit, a.back(), a, a.size());  // it has no sign
  const Bits divisor = negated_if(circuit, b.back(), b, width);
  Bits quotient(a.size() + 1, false_literal);
  Bits rest(width, false_literal);
  for (std::size_t i = a.size(); i-- > 0;) {
    rest.insert(rest.begin(), dividend[i]);
    rest.pop_back();
    const Bits reduced = difference(circuit, rest, divisor, width);
    quotient[i] = !reduced.back();
    rest = choose(circuit, quotient[i], reduced, rest);
  }
  const Literal negative = circuit.differ(a.back(), b.back());
  const Literal rounds = circuit.both(negative, circuit.any(rest));
  quotient = choose(circuit, rounds, inverted(quotient),
                    negated_if(circuit, negative, quotient, quotient.size()));
  rest = choose(circuit, rounds, difference(circuit, divisor, rest, width), rest);
  const Literal defined = circuit.any(b);
  return {choose(circuit, defined, quotient, constant(0)),
          choose(circuit, defined, negated_if(circuit, b.back(), rest, width), constant(0))};
}

Literal has_bit(Circuit& circuit, const Bits& a, const Bits& position) {
  Bits left = resized(a, full_width);
  for (std::size_t level = 0; left.size() > 1; ++level) {
    for (std::size_t i = 0; 2 * i < left.size(); ++i)
      left[i] = circuit.choose(bit(position, level), left[2 * i + 1], left[2 * i]);
    left.resize(left.size() / 2);
  }
  return left[0];
}

Bits bitwise(Circuit& circuit, Op op, const Bits& a, const Bits& b) {
  Bits result;
  for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
    result.push_back(op == Op::both ? circuit.both(bit(a, i), bit(b, i))
                                    : circuit.either(bit(a, i), bit(b, i)));
  }
  return result;
}

Bits exact_or_wider(Circuit& circuit, Op op, const Bits& a, const Bits& b, std::size_t width) {
  const auto flag = [](Literal literal) { return Bits{literal, false_literal}; };
  const auto overflows = [&](const Bits& exact) {
    return flag(!equal(circuit, exact, resized(exact, full_width)));
  };
  switch (op) {
    case Op::both:
    case Op::either:
      return bitwise(circuit, op, a, b);
    case Op::equal:
      return flag(equal(circuit, a, b));
    case Op::less:
      return flag(less(circuit, a, b));
    case Op::add:
      return sum(circuit, a, b, width);
    case Op::subtract:
      return difference(circuit, a, b, width);
    case Op::multiply:
      return product(circuit, a, b, width);
    case Op::divide:
      return quotient_and_remainder(circuit, a, b).first;
    case Op::modulo:
      return quotient_and_remainder(circuit, a, b).second;
    case Op::smaller:
      return choose(circuit, less(circuit, a, b), a, b);
    case Op::larger:
      return choose(circuit, less(circuit, a, b), b, a);
    case Op::has_bit:
      return flag(has_bit(circuit, a, b));
    case Op::add_overflows:
      return overflows(sum(circuit, a, b, full_width + 1));
    case Op::subtract_overflows:
      return overflows(difference(circuit, a, b, full_width + 1));
    case Op::multiply_overflows:
      return overflows(product(circuit, a, b, a.size() + b.size()));
    case Op::constant:
    case Op::input:
    case Op::lookup:
    case Op::choose:
      break;
  }
  throw std::logic_error("this operation does not have two operands");
}

}  // namespace

std::size_t width_for(Bounds bounds) {
  const auto magnitude = [](std::int64_t x) { return static_cast<std::uint64_t>(x < 0 ? ~x : x); };
  return 1 + std::bit_width(magnitude(bounds.low) | magnitude(bounds.high));
}

Bits constant(std::int64_t value) {
  Bits bits(width_for({value, value}));
  for (std::size_t i = 0; i < bits.size(); ++i)
    bits[i] = (value >> i & 1) != 0 ? true_literal : false_literal;
  return bits;
}

Bits resized(Bits bits, std::size_t width) {
  const Literal sign = bits.back();
  bits.resize(width, sign);
  return bits;
}

Literal equal(Circuit& circuit, const Bits& a, const Bits& b) {
  Literals same;
  for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i)
    same.push_back(circuit.same(bit(a, i), bit(b, i)));
  return circuit.all(std::move(same));
}

// The highest bit in which they differ decides.
Literal less(Circuit& circuit, const Bits& a, const Bits& b) {
  const std::size_t sign = std::max(a.size(), b.size()) - 1;
  Literal result = false_literal;
  for (std::size_t i = 0; i <= sign; ++i) {
    result = circuit.choose(circuit.same(bit(a, i), bit(b, i)), result, bit(i == sign ? a : b, i));
  }
  return result;
}

Bits choose(Circuit& circuit, Literal condition, const Bits& then, const Bits& otherwise) {
  Bits result;
  for (std::size_t i = 0; i < std::max(then.size(), otherwise.size()); ++i)
    result.push_back(circuit.choose(condition, bit(then, i), bit(otherwise, i)));
  return result;
}

Bits apply(Circuit& circuit, Op op, const Bits& a, const Bits& b, std::size_t width) {
  return resized(exact_or_wider(circuit, op, a, b, width), width);
}

}  // namespace settle::sat::binary
