// Some terms as straight-line code, for configurations that have no index.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/model/term.h"

namespace settle {

using Digits = std::vector<std::int64_t>;  // a configuration: one digit for each cell

class Routine {
 public:
  Routine() = default;
  // Takes the values of `given`, which are subterms that cover every input. Without those it takes
  // the digits of a configuration, and the terms must have no other inputs.
  Routine(const Terms& terms, std::span<const Term> roots, std::span<const Term> given = {});

  // The values of the roots. They last until this thread runs a routine again.
  std::span<const std::int64_t> run(std::span<const std::int64_t> inputs) const;

  // Works out the roots that are asked for. In a long routine it skips the branches that are not
  // taken. A thread may have one at a time, and must not call `run` while it lives.
  class Evaluation {
   public:
    Evaluation(const Routine& routine, std::span<const std::int64_t> inputs);

    std::int64_t operator[](std::size_t root) {
      return all_ != nullptr ? all_[root] : value_of(routine_.results_[root]);
    }

   private:
    struct Known {
      std::int64_t value = 0;
      std::uint64_t evaluation = 0;  // the one that the value belongs to
    };

    std::int64_t value_of(std::uint32_t place) {
      return known_[place].evaluation == number_ ? known_[place].value : work_out(place);
    }
    std::int64_t work_out(std::uint32_t place);

    const Routine& routine_;
    std::span<const std::int64_t> inputs_;
    const std::int64_t* all_ = nullptr;  // of a short routine, which is run as a whole
    Known* known_ = nullptr;
    std::uint64_t number_ = 0;
  };

  // The first root for a batch of configurations, with a bit for each that is set where it is not
  // 0. read(i, out) writes the i-th input of each. Every instruction is run, in a loop over the
  // batch.
  static constexpr std::size_t batch = 64;
  std::uint64_t run_batch(const std::function<void(int, std::int64_t*)>& read) const;
  std::size_t length() const { return code_.size(); }

 private:
  struct Instruction {
    Op op = Op::constant;
    std::uint32_t a = 0, b = 0, c = 0;  // earlier instructions
    std::int64_t number = 0;            // the constant, or the position of the input
    const Table* table = nullptr;
  };

  std::vector<Instruction> code_;  // the inputs, then the constants, then the operations
  std::size_t inputs_end_ = 0;
  std::size_t constants_end_ = 0;
  std::vector<std::uint32_t> results_;
  bool skips_branches_ = false;
};

}  // namespace settle
