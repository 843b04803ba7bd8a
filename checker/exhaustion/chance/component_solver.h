// Works out the values of a decision process one component at a time, from the last to the first.
//
// In doubles it runs value iteration, and each time the number of sweeps doubles it tries policy
// iteration with a similar amount of work. So it costs a small multiple of the better method. Other
// number types use policy iteration only. Results in floating point are unproved until residual.h
// has tested them.
#pragma once

#include <cassert>

#include "checker/exhaustion/chance/component_order.h"
#include "checker/exhaustion/chance/policy_iteration.h"
#include "checker/exhaustion/chance/value_iteration.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

template <class Number>
class ComponentSolver {
 public:
  using Values = CountedVector<Number>;

  // Raises the value of each choice by `share` times the row's entry in `of`. It may be negative.
  struct Slack {
    Number share = 0;
    const Values* of = nullptr;
  };

  ComponentSolver(const DecisionProcess& process, const ComponentOrder& order, Optimum optimum,
                  Context& context)
      : process_(process), order_(order), optimum_(optimum), context_(context) {}

  // Improves the values, as far as the allowance goes. An iteration stops once no value changes by
  // more than `tolerance` times itself.
  Solution solve(Values& values, WorkLimit& allowance, double tolerance = 0,
                 const Slack& slack = {}) {
    Solution all = Solution::found;
    movement_ = 0;
    Row begin = 0;
    for (const Row end : order_.ends) {
      const std::span<const Row> rows = std::span(order_.rows).subspan(begin, end - begin);
      equations_.clear();
      local_.clear();
      for (const Row row : rows) {
        allowance.spend(add_row(row, begin, values, slack));
        local_.push_back(values[row]);
      }
      assert(std::ranges::all_of(equations_.columns, [&](Row to) { return to < rows.size(); }));
      const Solution solution = solve_component(allowance, tolerance);
      if (solution != Solution::found) all = solution;
      if (all == Solution::too_coarse || (all != Solution::found && !is_double<Number>)) break;
      for (std::size_t i = 0; i < rows.size(); ++i)
        values[rows[i]] = local_[i] > 0 ? local_[i] : Number(0);
      begin = end;
    }
    equations_ = {};
    return all;
  }

  // How far the last sweeps moved the components that were not finished.
  double movement() const { return movement_; }

 private:
  using Row = DecisionProcess::Row;

  // The component begins at the place `begin`. Returns the work.
  std::uint64_t add_row(Row row, Row begin, const Values& values, const Slack& slack) {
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
        Number probability = read(view.probabilities[at]);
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
      if (slack.of != nullptr) reward += slack.share * (*slack.of)[row];
      equations_.choices.push_back({std::move(reward), exit / leaves, equations_.columns.size()});
    }
    equations_.row_ends.push_back(equations_.choices.size());
    return (view.choices.back().end - view.begin + view.choices.size()) *
           work_on(equations_.choices.back().reward);
  }

  Solution solve_component(WorkLimit& allowance, double tolerance) {
    if (!is_double<Number> && allowance.left() == 0) return Solution::too_costly;
    if (local_.size() == 1) {
      local_.front() = equations_.best(0, optimum_, local_.data()).second;
      if constexpr (is_double<Number>) {
        if (!std::isfinite(local_.front())) return Solution::too_coarse;
      }
      return Solution::found;
    }
    if constexpr (is_double<Number>) return iterate(allowance, tolerance);
    return iterate_policies<Number>(equations_, optimum_, local_, allowance);
  }

  Solution iterate(WorkLimit& allowance, double tolerance) {
    ValueIteration iteration(equations_, optimum_, local_, context_);
    for (std::uint64_t sweeps = 1; !iteration.sweep(tolerance); ++sweeps) {
      if (!std::isfinite(iteration.movement())) return Solution::too_coarse;
      const bool may_go_on = allowance.spend(equations_.size() + 64);
      if (sweeps < tuning::sweeps_before_policies) continue;
      if (!may_go_on) {
        movement_ += iteration.movement();
        return Solution::too_costly;
      }
      if (!std::has_single_bit(sweeps) || !tuning_of(context_).eliminates) continue;
      WorkLimit share(4096 + sweeps * equations_.size() / tuning::cost_of_elimination, context_);
      if (share.left() < tuning::least_elimination_work * equations_.size()) continue;
      const Solution solution = iterate_policies<Number>(equations_, optimum_, local_, share);
      if (solution != Solution::too_costly) return solution;
    }
    return Solution::found;
  }

  const DecisionProcess& process_;
  const ComponentOrder& order_;
  Optimum optimum_;
  Context& context_;
  Equations<Number> equations_;
  Values local_;  // of the rows of the component
  double movement_ = 0;
};

}  // namespace settle::engine
