// Value iteration on one component, in doubles. Each sweep reads only the values of the sweep
// before, so the results do not depend on the threads.
#pragma once

#include <array>
#include <numeric>

#include "checker/exhaustion/chance/equations.h"

namespace settle::engine {

class ValueIteration {
 public:
  // The equations and the values must outlive it.
  ValueIteration(const Equations<double>& equations, Optimum optimum, std::span<double> values,
                 Context& context)
      : equations_(equations), optimum_(optimum), values_(values), context_(context) {}

  // Moves the values on. Says whether none changed by more than `tolerance` times itself.
  bool sweep(double tolerance) {
    change_.resize(values_.size());
    std::array<double, max_runs> sums{};
    std::atomic<bool> settled = true;
    const auto measure = [&](std::size_t run, std::size_t begin, std::size_t end) {
      double sum = 0;
      bool small = true;
      for (auto row = static_cast<DecisionProcess::Row>(begin); row < end; ++row) {
        const double value = std::max(0.0, equations_.best(row, optimum_, values_.data()).second);
        change_[row] = value - values_[row];
        sum += std::abs(change_[row]);
        small = small && std::abs(change_[row]) <= tolerance * value;
      }
      sums[run] = sum;
      if (!small) settled = false;
    };
    for_each_run(values_.size(), equations_.size(), context_, measure);
    const double sum = std::accumulate(sums.begin(), sums.end(), 0.0);
    earlier_ratio_ = std::exchange(ratio_, sum / std::exchange(sum_, sum));
    const double stride = settled ? 1 : next_stride();
    for (std::size_t row = 0; row < values_.size(); ++row)
      values_[row] = std::max(0.0, values_[row] + stride * change_[row]);
    return settled;
  }

  double movement() const { return sum_; }  // the sum of the changes in the last sweep

 private:
  // When the changes shrink by a steady ratio, their whole geometric series is added at once. If
  // that did no good, the next try waits twice as long.
  double next_stride() {
    const bool steady = ratio_ < 1 && std::abs(ratio_ - earlier_ratio_) < (1 - ratio_) / 256;
    if (++since_extrapolation_ < pause_ || !steady) return 1;
    if (!(sum_ < sum_at_extrapolation_ / 2)) pause_ *= 2;
    sum_at_extrapolation_ = sum_;
    since_extrapolation_ = 0;
    return 1 / (1 - ratio_);
  }

  const Equations<double>& equations_;
  Optimum optimum_;
  std::span<double> values_;
  Context& context_;
  std::vector<double> change_;
  double sum_ = std::numeric_limits<double>::infinity();
  double ratio_ = 1;
  double earlier_ratio_ = 1;
  double sum_at_extrapolation_ = std::numeric_limits<double>::infinity();
  std::uint64_t since_extrapolation_ = 0;
  std::uint64_t pause_ = 8;
};

}  // namespace settle::engine
