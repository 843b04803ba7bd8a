// Anderson's acceleration of an iteration x := G(x).
//
// Of the last few results it takes the combination whose changes cancel best, by least squares.
// That removes the slowest parts of the error, as GMRES does for linear equations. Nothing
// guarantees a gain where G takes a maximum, so it pauses whenever it has not paid. It costs 2 *
// depth + 2 numbers for each entry of x.
#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "checker/runtime/memory.h"

namespace settle::engine {

class AndersonAcceleration {
 public:
  // `change` is result - x, and `movement` is its norm. Replaces the result by a better guess, and
  // says whether it did.
  bool improve(std::span<double> result, std::span<const double> change, double movement) {
    if (is_pausing(movement)) {
      known_ = 0;
      return false;
    }
    history_.resize(result.size());
    const std::size_t newest = known_ % depth;
    Vector of_newest{};
    Vector of_change{};
    for (std::size_t i = 0; i < result.size(); ++i) {
      Entry& entry = history_[i];
      if (known_ == 0) entry = {result[i], change[i]};
      entry.results[newest] = result[i] - std::exchange(entry.result, result[i]);
      const double difference = entry.changes[newest] =
          change[i] - std::exchange(entry.change, change[i]);
      for (std::size_t k = 0; k < depth; ++k) {
        of_newest[k] += entry.changes[k] * difference;
        of_change[k] += entry.changes[k] * change[i];
      }
    }
    for (std::size_t k = 0; k < depth; ++k) gram_[k][newest] = gram_[newest][k] = of_newest[k];
    if (known_++ == 0) {
      gram_ = {};
      return false;
    }
    const Vector weights = solve(gram_, of_change);
    for (std::size_t i = 0; i < result.size(); ++i) {
      double better = result[i];
      for (std::size_t k = 0; k < depth; ++k) better -= weights[k] * history_[i].results[k];
      if (better >= 0 && std::isfinite(better)) result[i] = better;
    }
    return true;
  }

 private:
  static constexpr std::size_t depth = 4;
  static constexpr std::uint64_t trial = 32;  // sweeps, after which it must have gained
  using Vector = std::array<double, depth>;
  using Matrix = std::array<Vector, depth>;

  struct Entry {
    double result = 0;  // the last ones
    double change = 0;
    Vector results{};  // the differences between successive ones
    Vector changes{};
  };

  // Each pause is twice as long as the last.
  bool is_pausing(double movement) {
    if (pause_left_ > 0) return --pause_left_, true;
    if (known_ % trial != 0) return false;
    const bool has_gained = known_ == 0 || movement < movement_before_trial_ / 2;
    movement_before_trial_ = movement;
    if (!has_gained) pause_left_ = pause_ *= 2;
    return !has_gained;
  }

  // Gauss-Jordan elimination. A difference that nearly depends on the others gets the weight 0.
  static Vector solve(const Matrix& gram, Vector side) {
    constexpr double least_share = 1e-12;
    Matrix matrix = gram;
    Vector weights{};
    for (std::size_t pivot = 0; pivot < depth; ++pivot) {
      if (!(matrix[pivot][pivot] > least_share * gram[pivot][pivot])) continue;
      weights[pivot] = 1 / matrix[pivot][pivot];
      for (std::size_t row = 0; row < depth; ++row) {
        if (row == pivot) continue;
        const double factor = matrix[row][pivot] * weights[pivot];
        for (std::size_t k = 0; k < depth; ++k) matrix[row][k] -= factor * matrix[pivot][k];
        side[row] -= factor * side[pivot];
      }
    }
    for (std::size_t k = 0; k < depth; ++k) weights[k] *= side[k];
    return weights;
  }

  CountedVector<Entry> history_;
  Matrix gram_{};            // the scalar products of the differences between changes
  std::uint64_t known_ = 0;  // results since the last pause
  double movement_before_trial_ = std::numeric_limits<double>::infinity();
  std::uint64_t pause_ = 4;
  std::uint64_t pause_left_ = 0;
};

}  // namespace settle::engine
