#include "specs/linear_bound.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <vector>

#include "core/language/rounding.h"
#include "core/locality/footprint.h"

namespace settle {
namespace {

// The factors of n, of m and of 1.
using LinearForm = std::array<std::int64_t, 3>;

// Reads an expression as the greatest of some linear forms. It gives none if it cannot.
class LinearReader {
 public:
  using Forms = std::vector<LinearForm>;

  LinearReader(const Protocol& protocol, int max_degree)
      : protocol_(protocol), max_degree_(max_degree) {}

  // An integer is at least each of the forms over the divisor.
  struct LowerBound {
    Forms forms;
    std::int64_t divisor = 1;
  };

  // It allows for `floor` and `ceil` of a linear form over a number, where those are not
  // subtracted.
  LowerBound lower_bound(const Expr& expr) {
    if (Forms exact = read(expr); !exact.empty() || visits_ > max_visits) return {std::move(exact)};
    LowerBound found = with_rounding(expr);
    if (found.divisor > max_factor) return {};
    return {if_small(std::move(found.forms)), found.divisor};
  }

 private:
  static constexpr int max_visits = 2000;
  static constexpr std::size_t max_forms = 64;
  static constexpr std::int64_t max_factor = std::int64_t{1} << 30;

  Forms read(const Expr& expr) {
    return ++visits_ > max_visits ? Forms() : if_small(forms_of(expr));
  }

  static Forms if_small(Forms forms) {
    const bool large = std::ranges::any_of(forms, [](const LinearForm& form) {
      return std::ranges::any_of(form,
                                 [](std::int64_t x) { return x > max_factor || x < -max_factor; });
    });
    return large || forms.size() > max_forms ? Forms() : forms;
  }

  static std::optional<std::int64_t> number_in(const Forms& forms) {
    if (forms.size() != 1 || forms[0][0] != 0 || forms[0][1] != 0) return std::nullopt;
    return forms[0][2];
  }

  static Forms scaled(Forms forms, std::int64_t factor, std::int64_t divisor = 1) {
    if (divisor <= 0 || (factor < 0 && forms.size() > 1)) return {};
    for (LinearForm& form : forms) {
      for (std::int64_t& x : form) {
        if (x % divisor != 0) return {};
        x = x / divisor * factor;
      }
    }
    return forms;
  }

  static Forms sums(const Forms& as, const Forms& bs) {
    Forms forms;
    for (const LinearForm& a : as) {
      for (const LinearForm& b : bs) forms.push_back({a[0] + b[0], a[1] + b[1], a[2] + b[2]});
    }
    return forms;
  }

  // `sum(q in V: degree(q))`. The bound reads no prefix, so the local is that of the sum.
  static bool sums_degrees(const Expr& sum) {
    const Expr& body = *sum.operands[1];
    return is_graph_function(*sum.operands[0], GraphFunction::processes) &&
           is_graph_function(body, GraphFunction::degree) &&
           body.operands[0]->kind == ExprKind::local;
  }

  Forms forms_of(const Expr& expr) {
    using enum ExprKind;
    if (expr.kind == integer) return {{0, 0, expr.number}};
    if (is_graph_function(expr, GraphFunction::size)) return {{1, 0, 0}};
    if (is_graph_function(expr, GraphFunction::links)) return {{0, 1, 0}};
    if (is_graph_function(expr, GraphFunction::max_degree)) return {{0, 0, max_degree_}};
    if (expr.kind == sum && sums_degrees(expr)) return {{0, 2, 0}};
    if (expr.kind == parameter) return read(*protocol_.parameters[expr.index].value);
    if (expr.kind == call)
      return expr.operands.empty() ? read(*protocol_.definitions[expr.index].body) : Forms();
    if (expr.operands.size() != 2) return {};
    Forms a = read(*expr.operands[0]);
    const Forms b = read(*expr.operands[1]);
    if (a.empty() || b.empty()) return {};
    if (expr.kind == add) return sums(a, b);
    if (expr.kind == subtract) return sums(a, scaled(b, -1));
    if (expr.kind == multiply && number_in(a)) return scaled(b, *number_in(a));
    if (expr.kind == multiply && number_in(b)) return scaled(a, *number_in(b));
    if (expr.kind == divide) return scaled(a, 1, number_in(b).value_or(0));
    if (expr.kind != larger) return {};
    a.insert(a.end(), b.begin(), b.end());
    return a;
  }

  LowerBound with_rounding(const Expr& expr) {
    using enum ExprKind;
    if (expr.kind == round_down || expr.kind == round_up) {
      const auto [top, bottom] = exact_quotient(protocol_, expr.operands[0]);
      const std::int64_t divisor = bottom ? number_in(read(*bottom)).value_or(0) : 1;
      if (divisor <= 0) return {};
      return {sums(read(*top), {{0, 0, expr.kind == round_down ? 1 - divisor : 0}}), divisor};
    }
    if (expr.kind == parameter) return lower_bound(*protocol_.parameters[expr.index].value);
    if (expr.kind == call && expr.operands.empty())
      return lower_bound(*protocol_.definitions[expr.index].body);
    if (expr.kind == multiply) {
      const auto left = number_in(read(*expr.operands[0]));
      const auto factor = left ? left : number_in(read(*expr.operands[1]));
      if (!factor || *factor < 0) return {};
      const LowerBound other = lower_bound(*expr.operands[left ? 1 : 0]);
      return {scaled(other.forms, *factor), other.divisor};
    }
    if (expr.kind != add && expr.kind != subtract && expr.kind != larger) return {};
    const LowerBound a = lower_bound(*expr.operands[0]);
    const LowerBound b = expr.kind == subtract ? LowerBound{scaled(read(*expr.operands[1]), -1)}
                                               : lower_bound(*expr.operands[1]);
    if (a.forms.empty() || b.forms.empty()) return {};
    Forms left = scaled(a.forms, b.divisor);
    const Forms right = scaled(b.forms, a.divisor);
    if (expr.kind != larger) return {sums(left, right), a.divisor * b.divisor};
    left.insert(left.end(), right.begin(), right.end());
    return {left, a.divisor * b.divisor};
  }

  const Protocol& protocol_;
  int max_degree_;
  int visits_ = 0;
};

// Each (n, m, 1) of a network of exactly this degree is a mean of the points that end in 1, plus
// some multiples of the directions that end in 0.
std::vector<LinearForm> corners_of_sizes(const Protocol& protocol, std::int64_t degree) {
  if (degree == 1) return {{2, 1, 1}};
  const bool ring = has_topology(protocol, Topology::ring);
  const bool path = has_topology(protocol, Topology::path);
  if (degree > 2 && (ring || path)) return {};
  if (ring) return {{3, 3, 1}, {1, 1, 0}};
  std::vector<LinearForm> corners{{degree + 1, degree, 1}, {1, 1, 0}};
  if (!path && !has_topology(protocol, Topology::tree))
    corners.insert(corners.end(), {{degree + 1, degree * (degree + 1) / 2, 1}, {2, degree, 0}});
  return corners;
}

}  // namespace

bool is_within(const MoveBound& proved, const Protocol& protocol, const Expr& claimed,
               int least_degree, int max_degree) {
  __extension__ using Wide = __int128;
  for (int degree = least_degree; degree <= max_degree; ++degree) {
    const std::vector<LinearForm> corners = corners_of_sizes(protocol, degree);
    const auto bound = LinearReader(protocol, degree).lower_bound(claimed);
    const auto suffices = [&](const LinearForm& form) {
      return std::ranges::all_of(corners, [&](const LinearForm& at) {
        const Wide allowed = Wide{form[0]} * at[0] + Wide{form[1]} * at[1] + Wide{form[2]} * at[2];
        const Wide needed = Wide{proved.per_process} * at[0] + Wide{proved.per_link} * at[1] +
                            Wide{proved.constant} * at[2];
        // The proved bound is rounded down and the claimed one is whole, so the first quotient may
        // pass the second by anything less than 1.
        const Wide slack = (Wide{proved.divisor} * bound.divisor - 1) * at[2];
        return needed * bound.divisor - slack <= allowed * proved.divisor;
      });
    };
    if (std::ranges::none_of(bound.forms, suffices)) return false;
  }
  return true;
}

bool is_linear(const Protocol& protocol, const Expr& claimed, int least_degree, int max_degree) {
  for (int degree = least_degree; degree <= max_degree; ++degree) {
    if (LinearReader(protocol, degree).lower_bound(claimed).forms.empty()) return false;
  }
  return true;
}

}  // namespace settle
