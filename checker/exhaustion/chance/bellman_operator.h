// The Bellman operator on one component, in doubles, which reads the outcomes where the process
// stores them. Each choice is taken until it leaves its row, and what it gains from the rows
// outside the component is added up once.
#pragma once

#include <algorithm>

#include "checker/exhaustion/chance/component_order.h"
#include "checker/exhaustion/chance/numbers.h"

namespace settle::engine {

// Raises the value of each choice by `share` times the row's entry in `of`. It may be negative.
template <class Number>
struct Slack {
  Number at(DecisionProcess::Row row) const { return of == nullptr ? 0 : share * (*of)[row]; }

  Number share = 0;
  const CountedVector<Number>* of = nullptr;
};

// A component, whose rows ascend and begin at the place `begin` of the order. The rows that it
// leads to have their values already.
template <class Number>
struct ComponentTask {
  std::span<const DecisionProcess::Row> rows;
  DecisionProcess::Row begin;
  CountedVector<Number>& values;
  const Slack<Number>& slack;
};

class BellmanOperator {
 public:
  using Row = DecisionProcess::Row;

  // It puts the outcomes within the component first in each choice.
  BellmanOperator(DecisionProcess& process, const ComponentOrder& order, Optimum optimum,
                  const ComponentTask<double>& task, Context& context)
      : process_(process), optimum_(optimum), rows_(task.rows), values_(task.values.data()) {
    first_lines_.reserve(rows_.size() + 1);
    first_lines_.push_back(0);
    std::uint64_t all_outcomes = 0;
    for (const Row row : rows_) {
      first_lines_.push_back(first_lines_.back() + process[row].choices.size());
      all_outcomes += process[row].size();
    }
    lines_.resize(first_lines_.back());
    const auto prepare = [&](std::size_t /*run*/, std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const Row row = rows_[i];
        const auto is_inner = [places = order.places.data(), first = task.begin, row](Row to) {
          return places[to] >= first && to != row;
        };
        const DecisionProcess::RowView view = process[row];
        for (std::size_t c = 0; c < view.choices.size(); ++c) {
          const std::uint32_t inner_end = process.put_first(row, c, is_inner);
          lines_[first_lines_[i] + c] = line_of(view, row, c, inner_end, task);
        }
      }
    };
    for_each_run(rows_.size(), all_outcomes, context, prepare);
    for (const Line& line : lines_) size_ += line.end - line.begin + 1;
  }

  // The value of a row that is a component by itself.
  static double of_lone_row(const DecisionProcess& process, Optimum optimum,
                            const ComponentTask<double>& task) {
    const Row row = task.rows.front();
    const DecisionProcess::RowView view = process[row];
    double best = 0;
    for (std::size_t c = 0; c < view.choices.size(); ++c) {
      const double value = line_of(view, row, c, view.begin_of(c), task).constant;
      if (c == 0 || is_better(optimum, value, best)) best = value;
    }
    return std::max(best, 0.0);
  }

  std::size_t rows() const { return rows_.size(); }
  std::size_t choices() const { return lines_.size(); }
  std::uint64_t size() const { return size_; }  // its choices and their inner outcomes
  Optimum optimum() const { return optimum_; }

  // The rows are counted from 0 here, and the choices through all of them.
  double& value(std::size_t i) const { return values_[rows_[i]]; }
  double value_by(std::size_t i, std::size_t choice) const {
    return std::max(value_of(lines_[choice], process_.outcomes_of(rows_[i])), 0.0);
  }
  // The value of the best choice, and that choice.
  std::pair<double, std::size_t> best(std::size_t i) const {
    const DecisionProcess::Outcomes outcomes = process_.outcomes_of(rows_[i]);
    std::size_t best = first_lines_[i];
    double best_value = value_of(lines_[best], outcomes);
    for (std::size_t choice = best + 1; choice < first_lines_[i + 1]; ++choice) {
      const double value = value_of(lines_[choice], outcomes);
      best = is_better(optimum_, value, best_value) ? choice : best;
      best_value = is_better(optimum_, value, best_value) ? value : best_value;
    }
    return {std::max(best_value, 0.0), best};
  }

  // How much more likely a row's first choice leads to a higher row of the component than to a
  // lower.
  double upward_drift(std::size_t i) const {
    const DecisionProcess::Outcomes outcomes = process_.outcomes_of(rows_[i]);
    const Line& line = lines_[first_lines_[i]];
    double drift = 0;
    for (std::uint32_t at = line.begin; at < line.end; ++at)
      drift += (outcomes.columns[at] > rows_[i] ? 1 : -1) * outcomes.probability(at);
    return drift * line.scale;
  }

 private:
  // The value of a choice is the constant, and the scaled sum over its inner outcomes.
  struct Line {
    double constant = 0;
    double scale = 1;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  static Line line_of(const DecisionProcess::RowView& view, Row row, std::size_t c,
                      std::uint32_t inner_end, const ComponentTask<double>& task) {
    const DecisionProcess::Choice& choice = view.choices[c];
    double gain = choice.reward;
    double leaves = choice.exit;
    for (std::uint32_t at = view.begin_of(c); at < inner_end; ++at) leaves += view.probability(at);
    for (std::uint32_t at = inner_end; at < choice.end; ++at) {
      if (view.columns[at] == row) continue;
      gain += view.probability(at) * task.values[view.columns[at]];
      leaves += view.probability(at);
    }
    return {gain / leaves + task.slack.at(row), 1 / leaves, view.begin_of(c), inner_end};
  }

  double value_of(const Line& line, const DecisionProcess::Outcomes& outcomes) const {
    double sum = 0;
    for (std::size_t at = line.begin; at < line.end; ++at)
      sum += outcomes.probability(at) * values_[outcomes.columns[at]];
    return line.constant + line.scale * sum;
  }

  const DecisionProcess& process_;
  Optimum optimum_;
  std::span<const Row> rows_;
  double* values_;
  CountedVector<std::size_t> first_lines_;  // of each row, and the end
  CountedVector<Line> lines_;               // one for each choice
  std::uint64_t size_ = 0;
};

}  // namespace settle::engine
