// Howard's policy iteration: solve one strategy by elimination, take the better choices that its
// values show, and go on until there are none. How slowly the chain mixes does not matter to it.
#pragma once

#include <deque>

#include "checker/exhaustion/chance/elimination.h"

namespace settle::engine {

// Makes the strategy proper, so that it leaves the component with probability 1 from every row.
// Only a daemon that minimizes the time can have an improper one.
template <class Number>
bool make_proper(const Equations<Number>& equations, std::vector<std::size_t>& strategy,
                 WorkLimit& allowance) {
  using Row = DecisionProcess::Row;
  std::vector<std::vector<std::pair<Row, std::size_t>>> choices_into(equations.rows());
  std::deque<std::pair<Row, std::size_t>> offers;  // those of the strategy come first
  const auto offer = [&](Row row, std::size_t choice) {
    choice == strategy[row] ? offers.emplace_front(row, choice) : offers.emplace_back(row, choice);
  };
  for (Row row = 0; row < equations.rows(); ++row) {
    for (std::size_t c = equations.first_choice(row); c < equations.row_ends[row]; ++c) {
      if (equations.choices[c].exit > 0) offer(row, c);
      for (std::size_t at = equations.first_outcome(c); at < equations.choices[c].end; ++at)
        choices_into[equations.columns[at]].emplace_back(row, c);
    }
  }
  std::vector<bool> leaves(equations.rows());
  while (!offers.empty()) {
    const auto [row, choice] = offers.front();
    offers.pop_front();
    if (leaves[row]) continue;
    leaves[row] = true;
    strategy[row] = choice;
    for (const auto& [earlier, its_choice] : choices_into[row]) offer(earlier, its_choice);
  }
  return allowance.spend(equations.size());
}

// It begins with the choices that look best under `values`, and leaves in them those of the last
// strategy that it has solved.
template <class Number>
Solution iterate_policies(const Equations<Number>& equations, Optimum optimum,
                          std::span<Number> values, WorkLimit& allowance) {
  using Row = DecisionProcess::Row;
  using std::abs;
  if (!allowance.spend(2 * equations.size())) return Solution::too_costly;
  std::vector<std::size_t> strategy;
  strategy.reserve(equations.rows());
  for (Row row = 0; row < equations.rows(); ++row)
    strategy.push_back(equations.best(row, optimum, values.data()).first);
  const bool has_alternatives = equations.choices.size() > equations.rows();
  if (has_alternatives && optimum == Optimum::least &&
      !make_proper(equations, strategy, allowance)) {
    return Solution::too_costly;
  }
  // A smaller gain may be a rounding error, and two strategies could then take turns for ever.
  Number least_gain = 8 * epsilon_of<Number>();
  for (int round = 1;; ++round) {
    const Solution solution = Elimination<Number>(equations, strategy).solve(values, allowance);
    if (solution != Solution::found || !has_alternatives) return solution;
    bool improved = false;
    for (Row row = 0; row < equations.rows(); ++row) {
      const auto [choice, value] = equations.best(row, optimum, values.data());
      if (choice == strategy[row]) continue;
      const Number gain = abs(value - equations.value_of(strategy[row], values.data()));
      if (!(gain > least_gain * abs(value))) continue;
      strategy[row] = choice;
      improved = true;
    }
    if (!improved) return Solution::found;
    if (!allowance.spend(equations.size() * work_on(values.front()))) return Solution::too_costly;
    if (round % 64 == 0) least_gain *= 2;
  }
}

}  // namespace settle::engine
