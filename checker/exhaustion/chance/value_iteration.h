// Value iteration on one component, in doubles and in place.
//
// It is that of Gauss and Seidel: a row reads the new values of those that came before it. A large
// component is cut into waves, whose rows threads work out at once from the values before the wave.
// So the results do not depend on the threads. Where rows have many choices, each sweep begins with
// cheap passes over the choices that were best in the last (modified policy iteration).
#pragma once

#include <cmath>
#include <limits>

#include "checker/exhaustion/chance/anderson_acceleration.h"
#include "checker/exhaustion/chance/bellman_operator.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

class ValueIteration {
 public:
  // The operator must outlive it.
  ValueIteration(const BellmanOperator& bellman, Context& context)
      : bellman_(bellman),
        context_(context),
        descends_(drifts_upwards()),
        result_(bellman.rows()),
        change_(bellman.rows()) {
    // A daemon that minimizes may have a best choice for now that never leaves.
    if (bellman.optimum() == Optimum::greatest) {
      strategy_passes_ =
          std::min(bellman.choices() / bellman.rows() / 2, tuning::most_strategy_passes);
    }
    if (strategy_passes_ > 0) strategy_.resize(bellman.rows());
  }

  // Moves the values on. Says whether none changed by more than `tolerance` times itself.
  bool sweep(double tolerance) {
    for (std::size_t i = 0; i < change_.size(); ++i) change_[i] = bellman_.value(i);
    for (std::size_t done = 0; sweeps_ > 0 && done < strategy_passes_; ++done) {
      pass(bellman_.size() / bellman_.choices() * bellman_.rows(),
           [&](std::size_t i) { return bellman_.value_by(i, strategy_[i]); });
    }
    pass(bellman_.size(), [&](std::size_t i) {
      const auto [value, choice] = bellman_.best(i);
      if (strategy_passes_ > 0) strategy_[i] = choice;
      return value;
    });
    double movement = 0;
    bool settled = true;
    for (std::size_t i = 0; i < change_.size(); ++i) {
      change_[i] = result_[i] - change_[i];
      movement += std::abs(change_[i]);
      settled = settled && std::abs(change_[i]) <= tolerance * result_[i];
    }
    ++sweeps_;
    is_slow_ = is_slow_ || (sweeps_ > 2 && movement > movement_ * tuning::slow_convergence);
    movement_ = movement;
    if (!settled && is_slow_ && acceleration_.improve(result_, change_, movement)) {
      for (std::size_t i = 0; i < result_.size(); ++i) bellman_.value(i) = result_[i];
    }
    return settled;
  }

  double movement() const { return movement_; }  // the sum of the changes in the last sweep

 private:
  bool drifts_upwards() const {
    double drift = 0;
    for (std::size_t i = 0; i < bellman_.rows(); i += bellman_.rows() / tuning::row_samples + 1)
      drift += bellman_.upward_drift(i);
    return drift > 0;
  }

  // Gives each row the value update(row), which takes about that much work in all.
  template <class Update>
  void pass(std::uint64_t work, const Update& update) {
    const std::size_t rows = bellman_.rows();
    const auto at = [&](std::size_t turn) { return descends_ ? rows - 1 - turn : turn; };
    if (work < tuning_of(context_).outcomes_for_waves) {
      for (std::size_t turn = 0; turn < rows; ++turn)
        bellman_.value(at(turn)) = result_[at(turn)] = update(at(turn));
      return;
    }
    const std::size_t waves =
        std::clamp<std::uint64_t>(work / tuning::outcomes_per_wave, 2, tuning::most_waves);
    for (std::size_t wave = 0; wave < waves; ++wave) {
      const std::size_t first = rows * wave / waves;
      const std::size_t last = rows * (wave + 1) / waves;
      for_each_run(last - first, work / waves, context_,
                   [&](std::size_t /*run*/, std::size_t begin, std::size_t end) {
                     for (std::size_t turn = first + begin; turn < first + end; ++turn)
                       result_[at(turn)] = update(at(turn));
                   });
      for (std::size_t turn = first; turn < last; ++turn)
        bellman_.value(at(turn)) = result_[at(turn)];
    }
  }

  const BellmanOperator& bellman_;
  Context& context_;
  bool descends_;
  std::size_t strategy_passes_ = 0;
  CountedVector<std::size_t> strategy_;
  CountedVector<double> result_;  // of the last sweep
  CountedVector<double> change_;
  std::uint64_t sweeps_ = 0;
  double movement_ = std::numeric_limits<double>::infinity();
  bool is_slow_ = false;
  AndersonAcceleration acceleration_;
};

}  // namespace settle::engine
