// Interval iteration: sweeps that round outwards, so that a bound on the values stays one.
#pragma once

#include "checker/exhaustion/chance/decision_process.h"

namespace settle::engine {

enum class Side { below, above };

// Applies the Bellman operator once to `values`. Under a horizon, the choices that take time read
// `one_step_less` in their place, which is empty if no step is left.
inline CountedVector<double> bounding_sweep(const DecisionProcess& process, Optimum optimum,
                                            Side side, const CountedVector<double>& values,
                                            const CountedVector<double>* one_step_less,
                                            Context& context) {
  using Row = DecisionProcess::Row;
  // Below this, products may underflow, and a relative bound on their errors does not hold.
  constexpr double tiny = 1e-300;
  const double bias = 1 + (side == Side::above ? 2 : -2) * process.rounding();
  const auto value_of = [&](Row row, const DecisionProcess::RowView& view, std::size_t c) {
    const DecisionProcess::Choice& choice = view.choices[c];
    const bool counts = choice.takes_time && one_step_less != nullptr;
    const CountedVector<double>& after = counts ? *one_step_less : values;
    if (after.empty()) return 0.0;
    // A choice that takes no time is repeated until it leaves the row, which solves its self-loop.
    const bool repeats = !counts && !process.adds_choices();
    double sum = choice.reward;
    double unweighted = sum;  // positive just if the true sum is
    double leaves = choice.exit;
    for (std::uint32_t at = view.begin_of(c); at < choice.end; ++at) {
      if (repeats && view.columns[at] == row) continue;
      sum += view.probability(at) * after[view.columns[at]];
      unweighted += after[view.columns[at]];
      leaves += view.probability(at);
    }
    if (sum < tiny) sum = side == Side::above && unweighted > 0 ? tiny : 0;
    return (repeats ? sum / leaves : sum) * bias;
  };
  CountedVector<double> next(process.rows());
  const auto sweep = [&](std::size_t /*run*/, std::size_t begin, std::size_t end) {
    for (auto row = static_cast<Row>(begin); row < end; ++row) {
      const DecisionProcess::RowView view = process[row];
      double value = value_of(row, view, 0);
      for (std::size_t c = 1; c < view.choices.size(); ++c) {
        const double other = value_of(row, view, c);
        value = process.adds_choices()         ? value + other
                : optimum == Optimum::greatest ? std::max(value, other)
                                               : std::min(value, other);
      }
      next[row] = process.is_probability() ? std::min(value, 1.0) : value;
    }
  };
  for_each_run(process.rows(), process.outcomes(), context, sweep);
  context.advance(1);
  return next;
}

}  // namespace settle::engine
