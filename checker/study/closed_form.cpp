#include "checker/study/closed_form.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "checker/study/polynomial.h"

namespace settle {
namespace {

namespace fit_limits {
constexpr std::size_t variables = 7;
constexpr int variables_in_a_formula = 3;
constexpr int degree = 4;
constexpr std::size_t unknowns = 12;
constexpr std::ptrdiff_t exceptions = 2;     // the smallest sizes, which often differ from the rest
constexpr std::ptrdiff_t regular_sizes = 4;  // that must remain beside those
constexpr std::int64_t exponent = 60;
}  // namespace fit_limits

using Coordinates = std::vector<std::int64_t>;  // a value for each variable
using VariableSet = unsigned;                   // a bit for each

bool is_in(VariableSet set, std::size_t variable) { return (set >> variable & 1U) != 0; }

// A function of one variable.
struct Feature {
  enum class Kind { parity, exponential, shifted };

  Kind kind = Kind::shifted;
  std::size_t variable = 0;
  int shift = 0;

  Rational at(const Coordinates& values) const {
    const std::int64_t x = values[variable];
    if (kind == Kind::shifted) return Rational(x) + shift;
    return kind == Kind::parity ? x & 1 : std::int64_t{1} << x;
  }

  std::string text(const std::vector<FitVariable>& variables) const {
    const FitVariable& x = variables[variable];
    if (kind == Kind::parity) return x.name + " mod 2";
    if (kind == Kind::exponential) return "2^" + x.text;
    return shift == 0 ? x.text : fmt::format("({} {} 1)", x.text, shift < 0 ? '-' : '+');
  }
};

struct Shape {
  std::vector<Monomial> terms;  // each has one more exponent, for `extra`
  VariableSet variables = 0;
  std::optional<Feature> extra;
  std::optional<Feature> divisor;
  int exceptions = 0;

  // How many choices were made for it, each of which adds to the chance of an accidental fit.
  int liberties() const {
    return std::popcount(variables) + (extra ? 1 : 0) + (divisor ? 1 : 0) + exceptions;
  }
  auto cost() const {
    return std::tuple(std::ssize(terms) + exceptions + (divisor ? 1 : 0), liberties(), variables);
  }

  // The value of each term.
  std::vector<Rational> at(const Coordinates& values) const {
    std::vector<Rational> row;
    for (const Monomial& term : terms) {
      Rational product = term.back() > 0 ? extra->at(values) : 1;
      for (std::size_t i = 0; i < values.size(); ++i) {
        for (int k = 0; k < term[i]; ++k) product *= values[i];
      }
      row.push_back(divisor ? product / divisor->at(values) : product);
    }
    return row;
  }
};

// All that divide `greatest` and have at most that degree.
std::vector<Monomial> monomials_up_to(const Monomial& greatest, int degree) {
  std::vector<Monomial> all{Monomial(greatest.size())};
  for (std::size_t i = 0; i < greatest.size(); ++i) {
    for (std::size_t known = 0; known < all.size(); ++known) {
      if (all[known][i] == greatest[i] || degree_of(all[known]) == degree) continue;
      ++all.emplace_back(Monomial(all[known]))[i];
    }
  }
  return all;
}

struct FitPoint {
  Coordinates values;
  Rational amount;
};

struct FitSolution {
  std::vector<Rational> coefficients;
  std::vector<std::size_t> pivots;  // the points that decided them
};

// The one solution of the equations of all points, less one that may be left out.
std::optional<FitSolution> solve(const Shape& shape, const std::vector<FitPoint>& points,
                                 std::optional<std::size_t> left_out = {}) {
  const std::size_t unknowns = shape.terms.size();
  std::map<std::size_t, std::vector<Rational>> echelon;  // by the column of the leading 1
  FitSolution solution{std::vector<Rational>(unknowns)};
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i == left_out) continue;
    std::vector<Rational> row = shape.at(points[i].values);
    row.push_back(points[i].amount);
    for (const auto& [column, pivot] : echelon) {
      const Rational factor = row[column];
      for (std::size_t k = column; k <= unknowns; ++k) row[k] -= factor * pivot[k];
    }
    const auto leading = std::ranges::find_if(row, [](const Rational& x) { return x != 0; });
    const auto column = static_cast<std::size_t>(leading - row.begin());
    if (column == unknowns) return std::nullopt;
    if (column > unknowns) continue;
    const Rational inverse = Rational(1) / *leading;
    for (Rational& x : row) x *= inverse;
    echelon[column] = std::move(row);
    solution.pivots.push_back(i);
  }
  if (echelon.size() < unknowns) return std::nullopt;
  for (std::size_t column = unknowns; column-- > 0;) {
    Rational& x = solution.coefficients[column] = echelon[column].back();
    for (std::size_t k = column + 1; k < unknowns; ++k)
      x -= echelon[column][k] * solution.coefficients[k];
  }
  return solution;
}

std::optional<Rational> exact_value(const Amount& amount) {
  if (amount.kind == Amount::Kind::exact) return Rational(amount.value);
  return amount.fraction.empty() ? std::nullopt : std::optional(Rational(amount.fraction));
}

class ClosedFormSearch {
 public:
  explicit ClosedFormSearch(const FitProblem& problem) : problem_(problem) {
    for (const auto& [values, amount] : problem.observations) {
      sizes_.insert(values[0]);
      if (const std::optional<Rational> exact = exact_value(amount))
        exact_.push_back({values, *exact});
    }
    for (std::size_t i = 0; i < count(); ++i) {
      if (problem.variables[i].is_swept) swept_ |= 1U << i;
    }
  }

  // A formula that gives each observation is better than a simpler one for the worst.
  std::optional<ClosedForm> run() {
    if (exact_.empty()) return std::nullopt;
    const std::map<Coordinates, Rational> finest = worst_by(~0U);
    const bool may_give_each = std::ranges::all_of(
        exact_, [&](const FitPoint& point) { return finest.at(point.values) == point.amount; });
    std::optional<ClosedForm> best;
    for (const Shape& shape : shapes()) {
      std::optional<ClosedForm> found = fit(shape);
      if (found && (found->gives_each || !may_give_each)) return found;
      if (!best) best = std::move(found);
    }
    return best;
  }

 private:
  std::size_t count() const { return problem_.variables.size(); }

  // Those that vary, less each that is a linear function of an earlier one, as m is of n on trees.
  VariableSet useful_variables() const {
    VariableSet useful = 0;
    const Coordinates& origin = exact_.front().values;
    for (std::size_t i = 0; i < count(); ++i) {
      const auto other =
          std::ranges::find_if(exact_, [&](const FitPoint& p) { return p.values[i] != origin[i]; });
      const auto offset = [&](const FitPoint& p, std::size_t k) {
        return Rational(p.values[k]) - origin[k];
      };
      bool is_new =
          other != exact_.end() && std::cmp_less(std::popcount(useful), fit_limits::variables);
      for (std::size_t j = 0; j < i && is_new; ++j) {
        is_new = !is_in(useful, j) || std::ranges::any_of(exact_, [&](const FitPoint& p) {
          return offset(p, i) * offset(*other, j) != offset(p, j) * offset(*other, i);
        });
      }
      if (is_new) useful |= 1U << i;
    }
    return useful;
  }

  bool is_defined(const Feature& feature) const {
    return std::ranges::all_of(problem_.observations, [&](const Observation& observation) {
      const std::int64_t x = observation.values[feature.variable];
      return feature.kind == Feature::Kind::shifted
                 ? feature.at(observation.values) != 0
                 : problem_.uses_powers && x >= 0 && x <= fit_limits::exponent;
    });
  }

  // Adds the shapes that a polynomial becomes with a feature of the variable.
  void add_features(const Shape& plain, std::size_t variable, std::vector<Shape>& all) const {
    using enum Feature::Kind;
    Shape base = plain;
    base.variables |= 1U << variable;
    const bool is_alone = std::popcount(base.variables) == 1;
    const bool may_grow = is_alone && is_defined({exponential, variable});
    const int degree = degree_of(std::ranges::max(plain.terms, {}, degree_of));
    for (const Feature::Kind kind : {parity, exponential}) {
      for (int most = 0; most <= degree && (kind == parity || may_grow); ++most) {
        Shape& shape = all.emplace_back(base);
        shape.extra = {kind, variable};
        for (const Monomial& term : plain.terms) {
          if (degree_of(term) <= most) shape.terms.emplace_back(term).back() = 1;
        }
        if (kind != exponential || !problem_.is_fractional) continue;
        all.emplace_back(Shape(all.back())).divisor = {exponential, variable};
      }
    }
    for (const int shift : {0, -1, 1}) {
      if (problem_.is_fractional && (is_alone || shift == 0) &&
          is_defined({shifted, variable, shift}))
        all.emplace_back(base).divisor = {shifted, variable, shift};
    }
  }

  std::vector<Shape> shapes() const {
    const VariableSet useful = useful_variables();
    Monomial widest(count() + 1);
    for (std::size_t i = 0; i < count(); ++i) widest[i] = is_in(useful, i) ? fit_limits::degree : 0;
    std::vector<Shape> all;
    for (const Monomial& greatest : monomials_up_to(widest, fit_limits::degree + 2)) {
      VariableSet variables = 0;
      for (std::size_t i = 0; i < count(); ++i) variables |= greatest[i] > 0 ? 1U << i : 0;
      if (std::popcount(variables) > fit_limits::variables_in_a_formula) continue;
      const int highest = std::min(degree_of(greatest), fit_limits::degree);
      for (int degree = std::ranges::max(greatest); degree <= highest; ++degree) {
        const Shape plain{monomials_up_to(greatest, degree), variables};
        if (plain.terms.size() > std::min(fit_limits::unknowns, exact_.size())) break;
        all.push_back(plain);
        for (std::size_t i = 0; i < count(); ++i) {
          if (is_in(useful, i) && (variables == 0 || is_in(variables | 1U, i)))
            add_features(plain, i, all);
        }
      }
    }
    std::erase_if(all,
                  [](const Shape& shape) { return shape.terms.size() > fit_limits::unknowns; });
    const auto most_exceptions =
        std::min(fit_limits::exceptions, std::ssize(sizes_) - fit_limits::regular_sizes);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].exceptions < most_exceptions) ++all.emplace_back(Shape(all[i])).exceptions;
    }
    std::ranges::stable_sort(all, {}, &Shape::cost);
    return all;
  }

  static Coordinates projected(Coordinates values, VariableSet kept) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = is_in(kept, i) ? values[i] : 0;
    return values;
  }

  bool is_worse(const Rational& a, const Rational& b) const {
    return problem_.worst == Optimum::greatest ? a > b : a < b;
  }

  std::map<Coordinates, Rational> worst_by(VariableSet variables) const {
    std::map<Coordinates, Rational> worst;
    for (const auto& [values, amount] : exact_) {
      Rational& known = worst.try_emplace(projected(values, variables), amount).first->second;
      if (is_worse(amount, known)) known = amount;
    }
    return worst;
  }

  std::int64_t first_regular_size(const Shape& shape) const {
    return *std::next(sizes_.begin(), shape.exceptions);
  }

  // There are none if the worst case is no function of the shape's variables. A constant has a
  // point for each value of the swept ones.
  const std::vector<FitPoint>& points_for(const Shape& shape) {
    const auto [entry, is_new] = points_.try_emplace({shape.variables, shape.exceptions});
    if (!is_new) return entry->second;
    std::map<Coordinates, Rational> distinct;
    for (const auto& [values, amount] : worst_by(shape.variables | swept_)) {
      if (values[0] < first_regular_size(shape)) continue;
      const Coordinates place = shape.variables == 0 ? values : projected(values, shape.variables);
      if (distinct.try_emplace(place, amount).first->second != amount) return entry->second;
    }
    for (const auto& [values, amount] : distinct) entry->second.push_back({values, amount});
    return entry->second;
  }

  // A plain polynomial needs one point more than it has unknowns. Small whole numbers often fit a
  // freer shape by accident, above all one that mixes in facts of the graphs.
  int spare_points_for(const Shape& shape) const {
    const auto unknowns = static_cast<int>(shape.terms.size());
    if (shape.variables == 0) return 2 + shape.exceptions;
    if (shape.liberties() == 1) return 1;
    if ((shape.variables & ~swept_) != 0) return unknowns + shape.exceptions;
    const bool is_free = unknowns >= 5 || (unknowns == 2 && !shape.divisor);
    return std::max(is_free ? 2 : 1, shape.liberties() - 1);
  }

  // Also each variable alone must have more values than the shape has functions of it. Otherwise
  // the points that differ in other variables would pass for a test of those.
  bool has_enough_points(const Shape& shape, const std::vector<FitPoint>& points) const {
    if (points.size() < shape.terms.size() + spare_points_for(shape)) return false;
    for (std::size_t i = 0; i < count(); ++i) {
      if (!is_in(shape.variables, i)) continue;
      std::set<std::int64_t> values;
      for (const FitPoint& point : points) values.insert(point.values[i]);
      std::set<std::pair<int, int>> functions;
      for (const Monomial& term : shape.terms)
        functions.emplace(term[i], shape.extra && shape.extra->variable == i ? term.back() : 0);
      if (values.size() <= functions.size()) return false;
    }
    return true;
  }

  // A solution that does without a variable of its shape has had its turn, with fewer points.
  bool needs_its_variables(const Shape& shape, const Polynomial& polynomial) const {
    VariableSet needed = shape.divisor ? 1U << shape.divisor->variable : 0;
    bool needs_extra = false;
    for (const auto& [term, coefficient] : polynomial) {
      for (std::size_t i = 0; i < count(); ++i) needed |= term[i] > 0 ? 1U << i : 0;
      needs_extra = needs_extra || term.back() > 0;
    }
    if (needs_extra) needed |= 1U << shape.extra->variable;
    return needed == shape.variables && needs_extra == shape.extra.has_value();
  }

  std::optional<ClosedForm> fit(const Shape& shape) {
    const std::vector<FitPoint>& points = points_for(shape);
    if (!has_enough_points(shape, points)) return std::nullopt;
    const std::optional<FitSolution> solution = solve(shape, points);
    if (!solution) return std::nullopt;
    Polynomial polynomial;
    for (std::size_t i = 0; i < shape.terms.size(); ++i) {
      if (solution->coefficients[i] != 0) polynomial[shape.terms[i]] = solution->coefficients[i];
    }
    if (!needs_its_variables(shape, polynomial)) return std::nullopt;
    for (const std::size_t pivot : solution->pivots) {
      if (!solve(shape, points, pivot)) return std::nullopt;
    }

    std::map<std::int64_t, Rational> exceptions;  // by size
    for (const auto& [values, amount] : worst_by(1U)) {
      if (values[0] < first_regular_size(shape)) exceptions[values[0]] = amount;
    }
    if (std::ssize(exceptions) < shape.exceptions) return std::nullopt;
    ClosedForm form{text_of(shape, polynomial, exceptions), static_cast<int>(shape.terms.size()),
                    static_cast<int>(points.size()), true};
    // This also tests it on the enclosures, which had no part in the equations.
    for (const auto& [values, amount] : problem_.observations) {
      const std::vector<Rational> terms = shape.at(values);
      const Rational value = exceptions.contains(values[0])
                                 ? exceptions.at(values[0])
                                 : std::inner_product(terms.begin(), terms.end(),
                                                      solution->coefficients.begin(), Rational(0));
      const std::optional<Rational> exact = exact_value(amount);
      const bool is_above =
          exact ? value > *exact : std::isfinite(amount.high) && value > Rational(amount.high);
      const bool is_below = value < (exact ? *exact : Rational(amount.low));
      if (problem_.worst == Optimum::greatest ? is_below : is_above) return std::nullopt;
      if (!is_above && !is_below) continue;
      // Only an exact value can show that another instance of its class is worse.
      if (!exact) return std::nullopt;
      form.gives_each = false;
    }
    return form;
  }

  std::string text_of(const Shape& shape, const Polynomial& polynomial,
                      const std::map<std::int64_t, Rational>& exceptions) const {
    std::vector<std::string> names;
    for (const FitVariable& variable : problem_.variables) names.push_back(variable.text);
    names.push_back(shape.extra ? shape.extra->text(problem_.variables) : "");
    const std::string divisor = shape.divisor ? shape.divisor->text(problem_.variables) : "";
    const auto written = [&](const Polynomial& part, const std::string& below) {
      return polynomial_text(part, names, below, problem_.uses_powers);
    };
    std::string text;
    for (const auto& [size, amount] : exceptions) {
      const Polynomial constant =
          amount == 0 ? Polynomial() : Polynomial{{Monomial(names.size()), amount}};
      text += fmt::format("if {} == {} then {} else ", problem_.variables[0].name, size,
                          written(constant, ""));
    }
    if (!shape.extra || shape.extra->kind != Feature::Kind::parity)
      return text + written(polynomial, divisor);
    Polynomial even;
    Polynomial odd;
    for (const auto& [term, coefficient] : polynomial) {
      Monomial plain = term;
      if (std::exchange(plain.back(), 0) == 0) even[plain] = coefficient;
      if ((odd[plain] += coefficient) == 0) odd.erase(plain);
    }
    return text + fmt::format("if {} == 0 then {} else {}", names.back(), written(even, divisor),
                              written(odd, divisor));
  }

  const FitProblem& problem_;
  std::vector<FitPoint> exact_;
  std::set<std::int64_t> sizes_;
  VariableSet swept_ = 0;
  std::map<std::pair<VariableSet, int>, std::vector<FitPoint>> points_;
};

}  // namespace

std::optional<ClosedForm> find_closed_form(const FitProblem& problem) {
  return ClosedFormSearch(problem).run();
}

}  // namespace settle
