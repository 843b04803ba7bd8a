#include "checker/exhaustion/chance/enclosure.h"

#include <cassert>
#include <new>

#include "checker/exhaustion/chance/backward_induction.h"
#include "checker/exhaustion/chance/bounding_sweep.h"
#include "checker/exhaustion/chance/component_solver.h"
#include "checker/exhaustion/chance/residual.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

using Row = DecisionProcess::Row;
using Vector = CountedVector<double>;

constexpr double infinity = std::numeric_limits<double>::infinity();

[[noreturn]] void give_up(const char* why) { throw Unfinished(Unfinished::Cause::size, why); }

// The values of the rows, as a function of the nodes.
template <class Number>
auto by_node(const DecisionProcess& process, const CountedVector<Number>& values) {
  return [&](Node node) -> const Number& { return values[process.row_of(node)]; };
}

double relative_width(double low, double high) { return high == low ? 0 : (high - low) / low; }

// The narrowest enclosure that has been proved so far.
class Bounds {
 public:
  Bounds(const ChanceRules& rules, const StartValues& starts, double precision)
      : starts_(starts),
        precision_(precision),
        is_probability_(rules.goal != nullptr),
        high_(is_probability_ ? 1 : infinity) {
    if (const auto first = starts.waiting.least()) attained_at_ = starts.name_of(*first);
    if (starts.encloses_each)
      each_.resize(starts.waiting.count(), {Amount::Kind::enclosure, 0, 0, high_});
  }

  double precision() const { return precision_; }
  double width() const {
    double widest = relative_width(low_, high_);
    for (const Amount& own : each_) widest = std::max(widest, relative_width(own.low, own.high));
    return widest;
  }
  bool is_narrow() const {
    constexpr double negligible = 1e-24;
    return width() <= precision_ || !fraction_.empty() || (is_probability_ && high_ <= negligible);
  }
  // Unlike is_narrow, this is false for a tiny probability, whose bounds another method may
  // improve.
  bool is_final() const { return width() <= precision_ || !fraction_.empty(); }

  // Takes `factor` times the values as a bound. They may be off by the relative error `doubt`.
  template <class Number, class ValueOf>
  void add(Side side, const ValueOf& value_of, const Number& factor, double doubt = 0) {
    using Limits = std::numeric_limits<double>;
    if (is_double<Number> && factor != 0 && !(factor > Limits::min() && factor < Limits::max()))
      return;
    const auto [value, node] =
        starts_.combine<Number>([&](Node start) -> Number { return factor * value_of(start); });
    const std::size_t roundings = starts_.roundings() + (factor == 1 && doubt == 0 ? 0 : 4);
    const Number error = epsilon_of<Number>() * static_cast<double>(roundings) + doubt;
    const auto rounded = [&](const Number& exact) {
      return side == Side::below ? rounded_down<Number>(exact * (1 - error))
                                 : rounded_up<Number>(exact * (1 + error));
    };
    for_each_start([&](Node start, Amount& own) {
      const double bound = rounded(factor * value_of(start));
      if (side == Side::below) own.low = std::max(own.low, bound);
      if (side == Side::above) own.high = std::clamp(bound, Limits::min(), own.high);
    });
    double bound = rounded(value);
    if (side == Side::above && bound == 0 && has_positive_start(value_of) && factor > 0)
      bound = Limits::min();  // a product has underflowed
    if (side == Side::below ? bound < low_ : bound > high_) return;
    (side == Side::below ? low_ : high_) = bound;
    assert(low_ <= high_);
    if ((side == Side::above) == (starts_.extreme == Optimum::least)) attained_at_ = node;
  }

  void set(const std::function<Exact(Node)>& value_of) {
    const auto [value, node] = starts_.combine<Exact>(value_of);
    assert(low_ <= rounded_down(value) &&
           rounded_up(value) <= high_);  // the proved bounds were right
    low_ = rounded_down(value);
    high_ = rounded_up(value);
    fraction_ = value.str();
    for_each_start([&](Node start, Amount& own) {
      const Exact exact = value_of(start);
      own = {Amount::Kind::enclosure, 0, rounded_down(exact), rounded_up(exact), exact.str()};
    });
    attained_at_ = node;
  }

  // Runs `narrow`, and gives what it has proved when it ends or is stopped.
  Enclosure after(const std::function<void()>& narrow) {
    std::optional<Unfinished> stopped;
    try {
      narrow();
      if (!is_narrow()) give_up("rounding errors exceed what --precision allows");
    } catch (const Unfinished& stop) {
      stopped = stop;
    } catch (const std::bad_alloc&) {
      stopped.emplace(Unfinished::Cause::memory, "out of memory");
    }
    if (is_narrow()) stopped.reset();
    if (stopped && low_ == 0 && high_ == (is_probability_ ? 1 : infinity))
      throw Unfinished(*stopped);
    return {{Amount::Kind::enclosure, 0, low_, high_, fraction_, stopped.has_value()},
            attained_at_,
            stopped,
            std::move(each_)};
  }

 private:
  template <class Visit>
  void for_each_start(const Visit& visit) {
    auto own = each_.begin();
    if (starts_.encloses_each) starts_.waiting.for_each([&](Node start) { visit(start, *own++); });
  }

  // Whether the true combination of the values is positive.
  template <class ValueOf>
  bool has_positive_start(const ValueOf& value_of) const {
    return starts_.combine<double>([&](Node node) { return value_of(node) > 0 ? 1 : 0; }).first > 0;
  }

  const StartValues& starts_;
  double precision_;
  bool is_probability_;
  double low_ = 0;
  double high_;
  std::string fraction_;
  Node attained_at_ = 0;
  CountedVector<Amount> each_;
};

class ValueSearch {
 public:
  ValueSearch(DecisionProcess& process, Optimum optimum, Bounds& bounds, Context& context)
      : process_(process),
        optimum_(optimum),
        bounds_(bounds),
        context_(context),
        order_(process, context),
        guess_(process.rows()) {}

  void run() {
    if (tuning_of(context_).tries_doubles) in_doubles();
    if (process_.is_exact()) in_fractions(tuning_of(context_).exact_work);
    if (bounds_.is_final()) return;
    in_wide_floats();
    if (!bounds_.is_narrow() && process_.is_exact()) in_fractions(tuning::work_in_large_numbers);
  }

 private:
  // Each round either has twice the work of the last, or asks for a smaller residual.
  void in_doubles() {
    constexpr double least_slack = 8 * std::numeric_limits<double>::epsilon();
    ComponentSolver<double> solver(process_, order_, optimum_, context_);
    double slack = std::max(least_slack, bounds_.precision() / 1024);
    double earlier_movement = infinity;
    for (std::uint64_t work =
             std::max<std::uint64_t>(tuning::first_double_work, 64 * process_.outcomes());
         ;) {
      const Solution solution = round(solver, guess_, work, slack, process_.rounding(), 0);
      if (bounds_.is_final() || solution == Solution::too_coarse) return;
      if (solution == Solution::found) {
        if (slack == least_slack) return;
        slack *= std::clamp(bounds_.precision() / bounds_.width() / 4, 1e-4, 0.25);
        slack = std::max(slack, least_slack);
        continue;
      }
      if (process_.has_free_choices()) approach(work / process_.outcomes() / 8 + 1);
      if (bounds_.is_narrow()) return;
      const bool stalls = !(solver.movement() < earlier_movement / 2);
      if (stalls && work >= std::max(tuning::most_stalled_work, 4096 * process_.outcomes()))
        give_up("the chain mixes too slowly to iterate, and is too dense to eliminate");
      earlier_movement = solver.movement();
      work *= 2;
    }
  }

  // The stored probabilities are taken as they are. By the matrix-tree theorem, the value of a
  // strategy is a quotient of two sums of products, each with one stored number from each row. So
  // however slow the chain is, their errors add up to no more than twice that of each row.
  void in_wide_floats() {
    const double doubt = 2.5 * process_.rows() * process_.rounding();
    if (!(doubt < std::min(0.01, bounds_.width() / 4))) return;
    context_.begin_pass("solving in wide numbers", 0);
    CountedVector<Wide> values(guess_.begin(), guess_.end());
    ComponentSolver<Wide> solver(process_, order_, optimum_, context_);
    const Wide rounding = ldexp(epsilon_of<Wide>(), 32);
    if (round(solver, values, tuning::work_in_large_numbers, ldexp(rounding, 32), rounding,
              doubt) == Solution::too_costly &&
        !bounds_.is_narrow()) {
      give_up("doubles are too coarse for --precision, and the chain is too dense to eliminate");
    }
    if (!bounds_.is_narrow() && !process_.is_exact() &&
        *std::ranges::max_element(values) > std::numeric_limits<double>::max()) {
      give_up("the expectation is too large to hold");
    }
  }

  void in_fractions(std::uint64_t work) {
    context_.begin_pass("solving in fractions", 0);
    CountedVector<Exact> values(guess_.begin(), guess_.end());
    WorkLimit allowance(work, context_);
    ComponentSolver<Exact> solver(process_, order_, optimum_, context_);
    if (solver.solve(values, allowance) == Solution::found) bounds_.set(by_node(process_, values));
  }

  // Solves the process and proves bounds. If every choice has a reward, multiples of the solution
  // are bounds. A choice without reward leaves no margin for rounding errors, so the process is
  // then solved twice more, with each reward slightly raised and slightly lowered.
  template <class Number>
  Solution round(ComponentSolver<Number>& solver, CountedVector<Number>& values, std::uint64_t work,
                 const Number& slack, const Number& rounding, double doubt) {
    const auto solve = [&](CountedVector<Number>& x, const Number& share) {
      WorkLimit allowance(work, context_);
      const Solution solution =
          solver.solve(x, allowance, rounded_down(slack) / 4, {share, &values});
      if (solution == Solution::too_coarse) return solution;
      const Factors<Number> factors = proved_factors(process_, optimum_, x, rounding, context_);
      // An infinite lower factor means that no row has a value.
      bounds_.add(Side::below, by_node(process_, x), factors.low.value_or(0), doubt);
      if (factors.high) bounds_.add(Side::above, by_node(process_, x), *factors.high, doubt);
      return solution;
    };
    Solution solution = solve(values, 0);
    for (const int sign : {-1, 1}) {
      if (solution != Solution::found || !process_.has_free_choices() || bounds_.is_final()) break;
      CountedVector<Number> shifted = values;
      solution = solve(shifted, sign * slack);
    }
    return solution;
  }

  // Tightens the bounds by interval iteration, in case a limit stops the solver.
  void approach(std::uint64_t sweeps) {
    below_.resize(process_.rows(), 0);
    if (process_.is_probability()) above_.resize(process_.rows(), 1);
    for (const auto& [side, values] : {std::pair(Side::below, &below_), {Side::above, &above_}}) {
      if (values->empty()) continue;
      for (std::uint64_t i = 0; i < sweeps; ++i)
        *values = bounding_sweep(process_, optimum_, side, *values, nullptr, context_);
      bounds_.add(side, by_node(process_, *values), 1.0);
    }
  }

  DecisionProcess& process_;
  Optimum optimum_;
  Bounds& bounds_;
  Context& context_;
  ComponentOrder order_;
  Vector guess_;
  Vector below_;
  Vector above_;
};

// Bounds on the probabilities with one more step than those in `low` and `high`. The free choices
// have no end component left, so the two close in on one value.
std::pair<Vector, Vector> with_one_more_step(const DecisionProcess& process, Optimum optimum,
                                             const Vector& low, const Vector& high,
                                             Context& context) {
  constexpr double still = 1e-32;
  Vector lower(process.rows(), 0);
  Vector upper(process.rows(), 1);
  double earlier = infinity;
  for (std::uint64_t sweeps = 1;; ++sweeps) {
    Vector next_lower = bounding_sweep(process, optimum, Side::below, lower, &low, context);
    Vector next_upper = bounding_sweep(process, optimum, Side::above, upper, &high, context);
    double moved = 0;
    for (Row row = 0; process.has_free_choices() && row < process.rows(); ++row)
      moved = std::max({moved, next_lower[row] - lower[row], upper[row] - next_upper[row]});
    lower = std::move(next_lower);
    upper = std::move(next_upper);
    if (moved <= still) return {std::move(lower), std::move(upper)};
    if (!std::has_single_bit(sweeps)) continue;
    if (sweeps >= tuning::sweeps_between_steps &&
        sweeps * (process.outcomes() + 2048) >= tuning::work_between_steps &&
        !(moved < earlier / 2)) {
      give_up("the steps of the applications mix too slowly to iterate");
    }
    earlier = moved;
  }
}

// A process that is too large for fractions is not stored if it has no cycles.
std::optional<Enclosure> enclose_unstored(const Graph& graph, const NodeSet& nodes,
                                          const ChanceRules& rules, Optimum optimum,
                                          const StartValues& starts, double precision,
                                          Context& context) {
  const auto is_small = [&](Node rows) {
    return DecisionProcess::suits_fractions(rows, 0, context);
  };
  const Node count = nodes.count();
  if (is_small(count) || !tuning_of(context).tries_doubles ||
      count > std::numeric_limits<Row>::max() || count < graph.size / tuning::share_for_induction) {
    return std::nullopt;
  }
  const auto induced = by_backward_induction(graph, starts.waiting, nodes, rules, optimum, context);
  if (!induced) return std::nullopt;
  Node reached = 0;
  for (Node node = 0; is_small(reached) && (node = nodes.next(node, graph.size)) < graph.size;
       ++node)
    reached += std::isnan(induced->values[node]) ? 0 : 1;
  if (is_small(reached)) return std::nullopt;
  Bounds bounds(rules, starts, precision);
  for (const Side side : {Side::below, Side::above})
    bounds.add(side, [&](Node node) { return induced->values[node]; }, 1.0, induced->doubt);
  if (!bounds.is_final()) return std::nullopt;
  return bounds.after([] {});
}

}  // namespace

Enclosure enclose_value(const Graph& graph, const NodeSet& nodes, const ChanceRules& rules,
                        Optimum optimum, const StartValues& starts, double precision,
                        Context& context) {
  if (auto enclosure = enclose_unstored(graph, nodes, rules, optimum, starts, precision, context))
    return *std::move(enclosure);
  DecisionProcess process(
      graph, rules.reaches_all_nodes ? nodes : reach_within(graph, starts.waiting, nodes, context),
      rules, context);
  Bounds bounds(rules, starts, precision);
  return bounds.after([&] {
    if (process.rows() == 0) return bounds.set({});
    context.begin_pass(process.is_probability() ? "probabilities" : "expected times", 0);
    ValueSearch(process, optimum, bounds, context).run();
  });
}

Enclosure enclose_within(const Graph& graph, const NodeSet& nodes, const ChanceRules& rules,
                         Optimum optimum, const StartValues& starts, std::int64_t steps,
                         double precision, Context& context) {
  const DecisionProcess process(graph, nodes, rules, context);
  Bounds bounds(rules, starts, precision);
  return bounds.after([&] {
    if (process.rows() == 0) return bounds.set({});
    context.begin_pass("probabilities", process.has_free_choices() ? 0 : 2 * (steps + 1));
    Vector low;
    Vector high;
    for (std::int64_t allowed = 0; allowed <= steps; ++allowed) {
      auto [lower, upper] = with_one_more_step(process, optimum, low, high, context);
      if (lower == low && upper == high) break;
      low = std::move(lower);
      high = std::move(upper);
      // More steps can only make the goal more likely.
      if (allowed % 16 == 0) bounds.add(Side::below, by_node(process, low), 1.0);
    }
    bounds.add(Side::below, by_node(process, low), 1.0);
    bounds.add(Side::above, by_node(process, high), 1.0);
  });
}

}  // namespace settle::engine
