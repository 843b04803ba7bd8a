// Brent's cycle detection, on a stretch of a run without random choices. It compares configurations
// only after as many moves as there are cells, so it costs little.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "checker/sampling/runs/runner.h"
#include "checker/sampling/tuning.h"

namespace settle::sampling {

class LoopDetector {
 public:
  bool is_in_a_loop(const Runner& runner) {
    if (runner.actions_taken() < next_look_) return false;
    const Machine& machine = runner.machine();
    next_look_ = runner.actions_taken() + std::ssize(machine.state) + tuning::loop_check_gap;
    if (std::exchange(draws_, machine.random.draws()) != machine.random.draws()) {
      looks_ = 0;
      return false;
    }
    if (looks_ > 0 && machine.state == saved_) return true;
    if (std::has_single_bit(++looks_)) {
      saved_ = machine.state;
      saved_at_ = runner.actions_taken();
    }
    return false;
  }

  // How many actions had been taken when the loop that was found began.
  std::int64_t start_of_loop() const { return saved_at_; }

 private:
  std::int64_t next_look_ = 0;
  std::uint64_t draws_ = ~std::uint64_t{0};
  std::uint64_t looks_ = 0;  // since the last random choice
  CountedVector<Word> saved_;
  std::int64_t saved_at_ = 0;
};

}  // namespace settle::sampling
