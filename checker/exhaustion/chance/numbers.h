// The three kinds of number in which a decision process is solved: doubles, wide floats for where
// those are too coarse, and exact fractions.
#pragma once

#include <boost/multiprecision/gmp.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "core/language/protocol.h"

namespace settle::engine {

// Over 1,200 bits, so that 1 is still seen beside the greatest double. Its exponent has no limit.
using Wide = boost::multiprecision::number<boost::multiprecision::gmp_float<370>,
                                           boost::multiprecision::et_off>;
using Exact = boost::multiprecision::number<boost::multiprecision::gmp_rational,
                                            boost::multiprecision::et_off>;
using Whole =
    boost::multiprecision::number<boost::multiprecision::gmp_int, boost::multiprecision::et_off>;

template <class Number>
inline constexpr bool is_double = std::is_same_v<Number, double>;
template <class Number>
inline constexpr bool is_exact = std::is_same_v<Number, Exact>;

template <class Number>
bool is_finite(const Number& number) {
  if constexpr (is_double<Number>) return std::isfinite(number);
  return true;
}

// A bound on the relative error of one operation.
template <class Number>
Number epsilon_of() {
  if constexpr (std::is_same_v<Number, Wide>) return ldexp(Wide(1), -1200);
  return is_double<Number> ? std::numeric_limits<double>::epsilon() : 0;
}

// What an operation on the number costs, roughly, where one on the smallest of its kind costs 1.
inline std::uint64_t work_on(double /*number*/) { return 1; }
inline std::uint64_t work_on(const Wide& /*number*/) { return 1; }
inline std::uint64_t work_on(const Exact& number) {
  const auto* fraction = number.backend().data();
  return 1 + (mpz_size(mpq_numref(fraction)) + mpz_size(mpq_denref(fraction))) / 2;
}

// The doubles next below and next above a number that is not negative.
template <class Number>
double rounded_down(const Number& number) {
  using Limits = std::numeric_limits<double>;
  if (number >= Limits::max()) return Limits::max();
  if (number < Limits::min()) return 0;
  auto rounded = static_cast<double>(number);
  while (Number(rounded) > number) rounded = std::nextafter(rounded, 0);
  return rounded;
}

template <class Number>
double rounded_up(const Number& number) {
  using Limits = std::numeric_limits<double>;
  if (number >= Limits::max()) return Limits::infinity();
  if (number < Limits::min()) return number > 0 ? Limits::min() : 0;
  auto rounded = static_cast<double>(number);
  while (Number(rounded) < number) rounded = std::nextafter(rounded, Limits::max());
  return rounded;
}

template <class Number>
bool is_better(Optimum optimum, const Number& a, const Number& b) {
  return optimum == Optimum::greatest ? a > b : a < b;
}

}  // namespace settle::engine
