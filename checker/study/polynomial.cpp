#include "checker/study/polynomial.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <optional>
#include <utility>

#include "core/base/wording.h"

namespace settle {
namespace {

// The quotient by (slope * x - root), if there is no remainder. x is the polynomial's one variable.
std::optional<Polynomial> divided(Polynomial rest, std::size_t x, int slope, int root) {
  Polynomial quotient;
  while (!rest.empty() && rest.rbegin()->first[x] > 0) {
    auto leading = rest.extract(std::prev(rest.end()));
    Monomial& lower = leading.key();
    --lower[x];
    quotient[lower] = leading.mapped() / slope;
    if ((rest[lower] += quotient[lower] * root) == 0) rest.erase(lower);
  }
  return rest.empty() ? std::optional(quotient) : std::nullopt;
}

// Its linear factors, if it has one variable and splits into such factors with small coefficients.
// Otherwise it is its own one factor.
std::vector<Polynomial> linear_factors(const Polynomial& whole) {
  constexpr int greatest_slope = 6;
  constexpr int greatest_root = 12;
  const Monomial& leading = whole.rbegin()->first;
  if (degree_of(leading) < 2) return {whole};
  const auto x = static_cast<std::size_t>(std::ranges::max_element(leading) - leading.begin());
  if (std::ranges::any_of(whole,
                          [&](const auto& term) { return degree_of(term.first) != term.first[x]; }))
    return {whole};
  const Monomial one(leading.size());
  Monomial alone = one;
  alone[x] = 1;
  for (int slope = 1; slope <= greatest_slope; ++slope) {
    for (int root = greatest_root; root >= -greatest_root; --root) {
      const auto quotient =
          std::gcd(slope, root) == 1 ? divided(whole, x, slope, root) : std::nullopt;
      if (!quotient) continue;
      std::vector<Polynomial> factors = linear_factors(*quotient);
      if (degree_of(factors.back().rbegin()->first) > 1) return {whole};
      factors.insert(factors.begin(), Polynomial{{alone, slope}, {one, -root}});
      return factors;
    }
  }
  return {whole};
}

class PolynomialWriter {
 public:
  PolynomialWriter(const std::vector<std::string>& variables, bool uses_powers)
      : variables_(variables), uses_powers_(uses_powers) {}

  // Equal factors are next to each other.
  std::string product(const Rational& number, const std::vector<std::string>& factors) const {
    std::vector<std::string> parts;
    if (number != 1 || factors.empty()) parts.push_back(number.str());
    for (std::size_t i = 0; i < factors.size();) {
      const auto power = uses_powers_ ? std::ranges::count(factors, factors[i]) : 1;
      parts.push_back(power == 1 ? factors[i] : fmt::format("{}^{}", factors[i], power));
      i += power;
    }
    return joined(parts, " * ");
  }

  std::vector<std::string> factors_of(const Monomial& monomial) const {
    std::vector<std::string> factors;
    for (std::size_t i = 0; i < monomial.size(); ++i)
      factors.insert(factors.end(), monomial[i], variables_[i]);
    return factors;
  }

  // From the highest degree down, but with a positive term first.
  std::string sum(const Polynomial& polynomial) const {
    std::vector<std::pair<Monomial, Rational>> terms(polynomial.rbegin(), polynomial.rend());
    std::ranges::stable_sort(terms, std::greater(),
                             [](const auto& term) { return degree_of(term.first); });
    const auto positive =
        std::ranges::find_if(terms, [](const auto& term) { return term.second > 0; });
    if (positive != terms.end()) std::rotate(terms.begin(), positive, positive + 1);
    std::string text;
    for (const auto& [monomial, coefficient] : terms) {
      if (!text.empty() || coefficient < 0)
        text += text.empty() ? "-" : coefficient < 0 ? " - " : " + ";
      text += product(abs(coefficient), factors_of(monomial));
    }
    return text;
  }

 private:
  const std::vector<std::string>& variables_;
  bool uses_powers_;
};

}  // namespace

int degree_of(const Monomial& monomial) {
  return std::accumulate(monomial.begin(), monomial.end(), 0);
}

std::string polynomial_text(const Polynomial& polynomial, const std::vector<std::string>& variables,
                            const std::string& divisor, bool uses_powers) {
  if (polynomial.empty()) return "0";
  // The content, and the monomial that divides every term, stand before the rest.
  boost::multiprecision::mpz_int top = 0;
  boost::multiprecision::mpz_int bottom = 1;
  Monomial common = polynomial.begin()->first;
  for (const auto& [monomial, coefficient] : polynomial) {
    top = gcd(top, boost::multiprecision::mpz_int(numerator(coefficient)));
    bottom = lcm(bottom, boost::multiprecision::mpz_int(denominator(coefficient)));
    std::ranges::transform(common, monomial, common.begin(), std::ranges::min);
  }
  Polynomial rest;
  for (const auto& [monomial, coefficient] : polynomial) {
    Monomial lower = monomial;
    std::ranges::transform(lower, common, lower.begin(), std::minus());
    rest[lower] = coefficient * Rational(bottom) / Rational(top);
  }

  const PolynomialWriter writer(variables, uses_powers);
  std::vector<std::string> factors = writer.factors_of(common);
  const std::vector<Polynomial> sums = linear_factors(rest);
  const bool divides = bottom != 1 || !divisor.empty();
  if (top == 1 && factors.empty() && sums.size() == 1 && !divides) return writer.sum(rest);
  if (rest.size() > 1) {
    for (const Polynomial& sum : sums) factors.push_back("(" + writer.sum(sum) + ")");
  }
  std::string text = (rest.size() == 1 && rest.begin()->second < 0 ? "-" : "") +
                     writer.product(Rational(top), factors);
  if (!divides) return text;
  if (bottom == 1 || divisor.empty())
    return text + " / " + (divisor.empty() ? bottom.str() : divisor);
  return fmt::format("{} / ({} * {})", text, bottom.str(), divisor);
}

}  // namespace settle
