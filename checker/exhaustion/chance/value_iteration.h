// Value iteration on one component, in doubles and in place.
//
// It is that of Gauss and Seidel: a row reads the new values of those that came before it. A large
// component is cut into waves, whose rows threads work out at once from the values before the wave.
// So the results do not depend on the threads.
#pragma once

#include <cmath>
#include <limits>

#include "checker/exhaustion/chance/decision_process.h"
#include "checker/exhaustion/chance/numbers.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

// Raises the value of each choice by `share` times the row's entry in `of`. It may be negative.
template <class Number>
struct Slack {
  Number share = 0;
  const CountedVector<Number>* of = nullptr;
};

// The Bellman operator on one row, whose choices are each taken until they leave it.
struct RowUpdate {
  double operator()(DecisionProcess::Row row, const double* values) const {
    const DecisionProcess::RowView view = process[row];
    double best = optimum == Optimum::greatest ? 0 : std::numeric_limits<double>::infinity();
    std::uint32_t begin = view.begin;
    for (const DecisionProcess::Choice& choice : view.choices) {
      double sum = choice.reward;
      double leaves = choice.exit;
      for (std::uint32_t at = begin, end = choice.end - (choice.loops ? 1 : 0); at < end; ++at) {
        sum += view.probability(at) * values[view.columns[at]];
        leaves += view.probability(at);
      }
      begin = choice.end;
      const double value = sum / leaves;
      best = optimum == Optimum::greatest ? std::max(best, value) : std::min(best, value);
    }
    return slack.of == nullptr ? best : std::max(0.0, best + slack.share * (*slack.of)[row]);
  }

  const DecisionProcess& process;
  Optimum optimum;
  Slack<double> slack;
};

class ValueIteration {
 public:
  using Row = DecisionProcess::Row;

  // The rows ascend, and have so many outcomes. They and the values must outlive it.
  ValueIteration(const RowUpdate& update, std::span<const Row> rows, std::uint64_t outcomes,
                 double* values, Context& context)
      : update_(update),
        rows_(rows),
        outcomes_(outcomes),
        values_(values),
        context_(context),
        descends_(leads_upwards()),
        change_(rows.size()) {}

  // Moves the values on. Says whether none changed by more than `tolerance` times itself.
  bool sweep(double tolerance) {
    double sum = 0;
    bool settled = true;
    const auto commit = [&](std::size_t i, double value) {
      change_[i] = value - std::exchange(values_[row_at(i)], value);
      sum += std::abs(change_[i]);
      settled = settled && std::abs(change_[i]) <= tolerance * value;
    };
    if (outcomes_ < tuning_of(context_).outcomes_for_waves) {
      for (std::size_t i = 0; i < rows_.size(); ++i) commit(i, update_(row_at(i), values_));
    } else {
      in_waves(commit);
    }
    earlier_ratio_ = std::exchange(ratio_, sum / std::exchange(sum_, sum));
    if (!settled) extrapolate();
    return settled;
  }

  double movement() const { return sum_; }  // the sum of the changes in the last sweep

 private:
  Row row_at(std::size_t i) const { return rows_[descends_ ? rows_.size() - 1 - i : i]; }

  // Whether a few of the rows lead to higher ones more likely than to lower ones.
  bool leads_upwards() const {
    double upwards = 0;
    for (std::size_t i = 0; i < rows_.size(); i += rows_.size() / tuning::row_samples + 1) {
      const DecisionProcess::RowView view = update_.process[rows_[i]];
      for (std::uint32_t at = view.begin; at < view.choices.back().end; ++at) {
        if (view.columns[at] != rows_[i])
          upwards += view.columns[at] > rows_[i] ? view.probability(at) : -view.probability(at);
      }
    }
    return upwards > 0;
  }

  template <class Commit>
  void in_waves(const Commit& commit) {
    const std::size_t waves =
        std::clamp<std::uint64_t>(outcomes_ / tuning::outcomes_per_wave, 2, tuning::most_waves);
    for (std::size_t wave = 0; wave < waves; ++wave) {
      const std::size_t first = rows_.size() * wave / waves;
      const std::size_t last = rows_.size() * (wave + 1) / waves;
      for_each_run(last - first, outcomes_ / waves, context_,
                   [&](std::size_t /*run*/, std::size_t begin, std::size_t end) {
                     for (std::size_t i = first + begin; i < first + end; ++i)
                       change_[i] = update_(row_at(i), values_);
                   });
      for (std::size_t i = first; i < last; ++i) commit(i, change_[i]);
    }
  }

  // When the changes shrink by a steady ratio, their whole geometric series is added at once. If
  // that did no good, the next try waits twice as long.
  void extrapolate() {
    const bool steady = ratio_ < 1 && std::abs(ratio_ - earlier_ratio_) < (1 - ratio_) / 256;
    if (++since_extrapolation_ < pause_ || !steady) return;
    if (!(sum_ < sum_at_extrapolation_ / 2)) pause_ *= 2;
    sum_at_extrapolation_ = sum_;
    since_extrapolation_ = 0;
    const double rest = ratio_ / (1 - ratio_);
    for (std::size_t i = 0; i < rows_.size(); ++i)
      values_[row_at(i)] = std::max(0.0, values_[row_at(i)] + rest * change_[i]);
  }

  RowUpdate update_;
  std::span<const Row> rows_;
  std::uint64_t outcomes_;
  double* values_;
  Context& context_;
  bool descends_;
  std::vector<double> change_;
  double sum_ = std::numeric_limits<double>::infinity();
  double ratio_ = 1;
  double earlier_ratio_ = 1;
  double sum_at_extrapolation_ = std::numeric_limits<double>::infinity();
  std::uint64_t since_extrapolation_ = 0;
  std::uint64_t pause_ = 8;
};

}  // namespace settle::engine
