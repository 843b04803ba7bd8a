// Works out the values of a decision process component by component, from the lowest level up.
//
// In doubles it runs value iteration, and each time the number of sweeps doubles it tries policy
// iteration with a similar amount of work. So it costs a small multiple of the better method. Other
// number types use policy iteration only. Results in floating point are unproved until residual.h
// has tested them.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>

#include "checker/exhaustion/chance/component_order.h"
#include "checker/exhaustion/chance/policy_iteration.h"
#include "checker/exhaustion/chance/value_iteration.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

template <class Number>
class ComponentSolver {
 public:
  using Values = CountedVector<Number>;

  ComponentSolver(DecisionProcess& process, const ComponentOrder& order, Optimum optimum,
                  Context& context)
      : process_(process), order_(order), optimum_(optimum), context_(context) {}

  // Improves the values, as far as the allowance goes. An iteration stops once no value changes by
  // more than `tolerance` times itself.
  Solution solve(Values& values, WorkLimit& allowance, double tolerance = 0,
                 const Slack<Number>& slack = {}) {
    Solution all = Solution::found;
    movement_ = 0;
    for (std::size_t level = 0; level + 1 < order_.levels.size() && !is_hopeless(all); ++level) {
      const Batch batch{order_.levels[level], order_.levels[level + 1], values, tolerance, slack};
      all = std::max(all, solve_level(batch, allowance));
    }
    equations_ = {};
    return all;
  }

  // How far the last sweeps moved the components that were not finished.
  double movement() const { return movement_; }

 private:
  using Row = DecisionProcess::Row;
  using Task = ComponentTask<Number>;

  // Some components of one level.
  struct Batch {
    std::size_t first;
    std::size_t last;
    Values& values;
    double tolerance;
    const Slack<Number>& slack;
  };

  // Doubles that are not finished still give bounds.
  static bool is_hopeless(Solution solution) {
    return is_double<Number> ? solution == Solution::too_coarse : solution != Solution::found;
  }

  // Each run of components may use all of the allowance, so that it does not depend on the others.
  Solution solve_level(const Batch& level, WorkLimit& allowance) {
    const std::uint64_t outcomes = (order_.begins[level.last] - order_.begins[level.first]) *
                                   (process_.outcomes() / process_.rows());
    if (!is_double<Number> || level.last - level.first == 1 ||
        outcomes < tuning_of(context_).outcomes_for_a_level) {
      return solve_in_turn(level, allowance);
    }
    std::array<Solution, max_runs> solutions{};
    std::array<double, max_runs> movements{};
    std::atomic<std::uint64_t> spent = 0;
    const auto solve_run = [&](std::size_t run, std::size_t begin, std::size_t end) {
      ComponentSolver own(process_, order_, optimum_, context_);
      WorkLimit share = allowance;
      solutions[run] = own.solve_in_turn(
          {level.first + begin, level.first + end, level.values, level.tolerance, level.slack},
          share);
      movements[run] = own.movement_;
      spent += allowance.left() - share.left();
    };
    for_each_run(level.last - level.first, outcomes, context_, solve_run);
    allowance.spend(spent);
    movement_ = std::accumulate(movements.begin(), movements.end(), movement_);
    return std::ranges::max(solutions);
  }

  Solution solve_in_turn(const Batch& batch, WorkLimit& allowance) {
    Solution all = Solution::found;
    for (std::size_t i = batch.first; i < batch.last && !is_hopeless(all); ++i) {
      const Row begin = order_.begins[i];
      const Task task{std::span(order_.rows).subspan(begin, order_.begins[i + 1] - begin), begin,
                      batch.values, batch.slack};
      all = std::max(all, solve_component(task, allowance, batch.tolerance));
      if (all != Solution::too_coarse) continue;
      for (const Row row : task.rows) batch.values[row] = 0;
    }
    return all;
  }

  // Returns the work.
  std::uint64_t add_row(Row row, const Task& task) {
    const auto& [rows, begin, values, slack] = task;
    const DecisionProcess::RowView view = process_[row];
    const Row* const places = order_.places.data();
    for (std::size_t c = 0; c < view.choices.size(); ++c) {
      const auto read = [&](double stored) -> Number {
        if constexpr (is_exact<Number>) {
          return Exact(std::llround(stored * view.denominators[c])) /
                 std::llround(view.denominators[c]);
        }
        return stored;
      };
      Number reward = read(view.choices[c].reward);
      Number exit = read(view.choices[c].exit);
      Number stays = 0;
      const std::size_t first = equations_.columns.size();
      for (std::uint32_t at = view.begin_of(c); at < view.choices[c].end; ++at) {
        const Row column = view.columns[at];
        Number probability = read(view.probability(at));
        if (places[column] < begin) {
          reward += probability * values[column];
          exit += probability;
        } else if (column != row) {
          stays += probability;
          equations_.columns.push_back(places[column] - begin);
          equations_.probabilities.push_back(std::move(probability));
        }
      }
      const Number leaves = exit + stays;
      for (Number& probability : std::span(equations_.probabilities).subspan(first))
        probability /= leaves;
      reward /= leaves;
      if (slack.of != nullptr) reward += slack.at(row);
      equations_.choices.push_back({std::move(reward), exit / leaves, equations_.columns.size()});
    }
    equations_.row_ends.push_back(equations_.choices.size());
    return view.size() * work_on(equations_.choices.back().reward);
  }

  std::uint64_t write_equations(const Task& task) {
    equations_.clear();
    std::uint64_t work = 0;
    for (const Row row : task.rows) {
      if (row % 1024 == 0) context_.poll();
      work += add_row(row, task);
    }
    assert(std::ranges::all_of(equations_.columns, [&](Row to) { return to < task.rows.size(); }));
    return work;
  }

  Solution solve_equations(const Task& task, WorkLimit& allowance) {
    local_.clear();
    for (const Row row : task.rows) local_.push_back(task.values[row]);
    Solution solution = Solution::found;
    if (local_.size() == 1) {
      local_.front() = equations_.best(0, optimum_, local_.data()).second;
    } else {
      solution = iterate_policies<Number>(equations_, optimum_, local_, allowance);
    }
    if (!is_double<Number> && solution != Solution::found) return solution;
    for (std::size_t i = 0; i < local_.size(); ++i)
      task.values[task.rows[i]] = local_[i] > 0 ? local_[i] : Number(0);
    return solution;
  }

  Solution solve_component(const Task& task, WorkLimit& allowance, double tolerance) {
    if constexpr (is_double<Number>) {
      if (task.rows.size() > 1) return iterate(task, allowance, tolerance);
      const Row row = task.rows.front();
      allowance.spend(process_[row].size());
      task.values[row] = BellmanOperator::of_lone_row(process_, optimum_, task);
      return std::isfinite(task.values[row]) ? Solution::found : Solution::too_coarse;
    } else {
      if (!allowance.spend(write_equations(task))) return Solution::too_costly;
      return solve_equations(task, allowance);
    }
  }

  Solution iterate(const Task& task, WorkLimit& allowance, double tolerance) {
    const BellmanOperator bellman(process_, order_, optimum_, task, context_);
    const std::uint64_t outcomes = bellman.size();
    ValueIteration iteration(bellman, context_);
    bool has_equations = false;
    for (std::uint64_t sweeps = 1; !iteration.sweep(tolerance); ++sweeps) {
      if (!std::isfinite(iteration.movement())) return Solution::too_coarse;
      const bool may_go_on = allowance.spend(outcomes + 64);
      if (sweeps < tuning::sweeps_before_policies) continue;
      if (!may_go_on) {
        movement_ += iteration.movement();
        return Solution::too_costly;
      }
      if (!std::has_single_bit(sweeps) || !tuning_of(context_).eliminates) continue;
      WorkLimit share(4096 + sweeps * outcomes / tuning::cost_of_elimination, context_);
      if (share.left() < tuning::least_elimination_work * outcomes) continue;
      if (!std::exchange(has_equations, true)) write_equations(task);
      const Solution solution = solve_equations(task, share);
      if (solution != Solution::too_costly) return solution;
    }
    allowance.spend(outcomes);
    return std::isfinite(iteration.movement()) ? Solution::found : Solution::too_coarse;
  }

  DecisionProcess& process_;
  const ComponentOrder& order_;
  Optimum optimum_;
  Context& context_;
  Equations<Number> equations_;
  Values local_;  // of the rows of the component
  double movement_ = 0;
};

}  // namespace settle::engine
