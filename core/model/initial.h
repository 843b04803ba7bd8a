// The configurations that meet a condition, found without walking the whole product.
//
// A box gives each cell a range of digits. Interval arithmetic often shows that a condition holds
// nowhere in a box, and otherwise the box is halved. So `x == 0` costs the logarithm of x's type.
// What is decided in a box is not evaluated again in its parts. Where all solutions are wanted, a
// box is first narrowed to what the condition forces, as in unit propagation.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "core/model/model.h"

namespace settle {

class Solutions {
 public:
  // The condition reads cells only.
  Solutions(const Instance& instance, const Terms& terms, Term condition);
  Solutions(const Model& model, Term condition)
      : Solutions(model.instance(), model.terms(), condition) {}

  // Visits each solution until `visit` returns false, and says whether it saw them all. `tick` is
  // called for each box, and also stops the search by returning false.
  bool for_each(const std::function<bool(const Digits&)>& visit,
                const std::function<bool()>& tick) const;

  // How many solutions it finds within `effort` boxes.
  long double count_some(std::uint64_t effort) const;

  // One solution, chosen by the random bits that `coin` gives (not uniformly). There is no result
  // if none turns up within `effort` boxes.
  std::optional<Digits> sample(const std::function<std::uint64_t()>& coin,
                               std::uint64_t effort) const;

  // An ascending list with each digit that the cell has in some solution, and perhaps others. There
  // is no result if it would be longer than `most`.
  std::optional<Table> digits_of(int cell, std::size_t most) const;

 private:
  using Box = std::vector<Bounds>;

  struct Instruction {
    TermNode node;
    std::size_t a = 0, b = 0, c = 0;
    int cell = -1;  // for an input
  };

  // Positions in the code, in ascending order.
  using Undecided = std::vector<std::uint32_t>;

  Bounds evaluate(const Box& box, const Undecided& part, std::vector<Bounds>& values) const;
  Undecided still_undecided(const Undecided& part, const std::vector<Bounds>& values,
                            std::vector<char>& matters) const;
  bool narrow(Box& box, std::vector<Bounds>& values) const;
  int cell_to_split(const Box& box, const Undecided& part) const;
  bool search(const std::function<bool(const Box&)>& visit, const std::function<bool()>& tick,
              const std::function<bool()>& upper_first = {}) const;

  const Terms& terms_;
  Box whole_;
  std::vector<bool> is_ghost_;       // by cell
  std::vector<int> split_priority_;  // by cell: those with more are split first
  std::vector<Instruction> code_;
};

}  // namespace settle
