// The proof behind every enclosure without a horizon.
//
// A value that hardly changes in an iteration may still be far off, so no solver is trusted. Let B
// be the Bellman operator. A vector U with B(U) <= U lies above the true values, since those are
// the least fixed point of B. A vector L with B(L) >= L lies below them, since no end component
// without a reward is left in the process. One pass over any vector X finds the multiples of it for
// which these hold, with all rounding errors counted against them.
#pragma once

#include "checker/exhaustion/chance/decision_process.h"
#include "checker/exhaustion/chance/numbers.h"

namespace settle::engine {

// The true values lie between low * X and high * X. Where a factor is empty, it is infinite.
template <class Number>
struct Factors {
  std::optional<Number> low;
  std::optional<Number> high;
};

namespace residual {

template <class Number>
bool is_less(const std::optional<Number>& a, const std::optional<Number>& b) {
  return a && (!b || *a < *b);
}

// The factors that one choice allows. Let `fall` be the expected decrease of X under it. Then s * X
// is a lower bound if s * fall <= reward, and an upper bound if s * fall >= reward. Summing
// differences of values keeps the rounding error small.
template <class Number>
Factors<Number> of_choice(const DecisionProcess::RowView& view, std::size_t c, const Number& own,
                          const Number* values, const Number& rounding) {
  using std::abs;
  const DecisionProcess::Choice& choice = view.choices[c];
  Number fall = own * choice.exit;
  Number magnitude = fall;
  Number spread = choice.exit > 0 ? own : Number(0);  // positive just if the true magnitude is
  for (std::uint32_t at = view.begin_of(c); at < choice.end; ++at) {
    const Number difference = own - values[view.columns[at]];
    fall += difference * view.probability(at);
    magnitude += abs(difference) * view.probability(at);
    spread += abs(difference);
  }
  Number error = rounding * magnitude;
  if (is_double<Number> && spread > 0) error += std::numeric_limits<double>::min();  // underflow
  Factors<Number> factors;
  if (fall + error > 0) factors.low = (1 - rounding) * choice.reward / (fall + error);
  if (fall > error) {
    factors.high = (1 + rounding) * choice.reward / (fall - error);
    if (is_double<Number> && choice.reward > 0) *factors.high += std::numeric_limits<double>::min();
  } else if (fall == error && choice.reward == 0) {
    factors.high = 0;
  }
  return factors;
}

}  // namespace residual

// No value may be negative. `rounding` bounds the relative error of a sum over one choice.
template <class Number>
Factors<Number> proved_factors(const DecisionProcess& process, Optimum optimum,
                               const CountedVector<Number>& values, const Number& rounding,
                               Context& context) {
  using residual::is_less;
  const auto keep_best = [&](std::optional<Number>& best, const std::optional<Number>& other) {
    if (optimum == Optimum::greatest ? is_less(best, other) : is_less(other, best)) best = other;
  };
  const auto meet = [](Factors<Number>& all, const Factors<Number>& other) {
    if (is_less(other.low, all.low)) all.low = other.low;
    if (is_less(all.high, other.high)) all.high = other.high;
  };
  const Factors<Number> no_demands{std::nullopt, Number(0)};
  std::vector<Factors<Number>> runs(max_runs, no_demands);
  const auto test = [&](std::size_t run, std::size_t begin, std::size_t end) {
    Factors<Number> of_run = no_demands;
    for (auto row = static_cast<DecisionProcess::Row>(begin); row < end; ++row) {
      if (row % 1024 == 0) context.poll();
      const DecisionProcess::RowView view = process[row];
      Factors<Number> best = residual::of_choice(view, 0, values[row], values.data(), rounding);
      for (std::size_t c = 1; c < view.choices.size(); ++c) {
        const auto other = residual::of_choice(view, c, values[row], values.data(), rounding);
        keep_best(best.low, other.low);
        keep_best(best.high, other.high);
      }
      meet(of_run, best);
    }
    runs[run] = of_run;
  };
  for_each_run(process.rows(), process.outcomes(), context, test);
  Factors<Number> all = no_demands;
  for (const Factors<Number>& run : runs) meet(all, run);
  return all;
}

}  // namespace settle::engine
