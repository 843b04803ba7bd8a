// Value iteration on one component, in doubles. Each sweep reads only the values of the sweep
// before, so the results do not depend on the threads.
#pragma once

#include "checker/exhaustion/chance/equations.h"

namespace settle::engine {

class ValueIteration {
 public:
  // The equations and the values must outlive it.
  ValueIteration(const Equations<double>& equations, Optimum optimum, std::span<double> values,
                 Context& context)
      : equations_(equations), optimum_(optimum), values_(values), context_(context) {}

  // Moves the values on. Says whether none changed by more than `tolerance` times itself.
  bool sweep(double tolerance);
  double movement() const { return sum_; }  // the sum of the changes in the last sweep

 private:
  double next_stride();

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
