// A polynomial with rational coefficients, and its text in the language.
#pragma once

#include <boost/multiprecision/gmp.hpp>
#include <map>
#include <string>
#include <vector>

namespace settle {

using Rational = boost::multiprecision::number<boost::multiprecision::gmp_rational,
                                               boost::multiprecision::et_off>;
using Monomial = std::vector<int>;                // an exponent for each variable
using Polynomial = std::map<Monomial, Rational>;  // no coefficient is zero

int degree_of(const Monomial& monomial);

// Such as "n * (n - 1) / 2". Its one division comes last, so it is exact in integers wherever the
// value is whole. `divisor` may be empty. Only a bound may use powers, so they can be written out.
std::string polynomial_text(const Polynomial& polynomial, const std::vector<std::string>& variables,
                            const std::string& divisor, bool uses_powers);

}  // namespace settle
