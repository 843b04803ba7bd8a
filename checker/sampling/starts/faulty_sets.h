// Draws the set F of faulty processes. Each set of 1 to K has a probability that is in proportion
// to the product of its members' weights.
//
// Each process joins by a coin of its own, whose odds are its weight times a factor f <= 1. A set
// of a permitted size is then kept with the probability f^(K - |F|), which cancels the factor. The
// factor is chosen so that about K processes join, and so about sqrt(2 pi K) attempts are enough.
#pragma once

#include <vector>

#include "checker/sampling/code/cell_layout.h"
#include "core/base/random.h"

namespace settle::sampling {

// By rank: whether a part of `initial` such as `faulty(root)` or `not faulty(root)` decides it.
enum class Faultiness { open, faulty, correct };
std::vector<Faultiness> faultiness_in_initial(const CellLayout& layout, const Protocol& declared);

class FaultySets {
 public:
  // The logarithms of the weights are by rank. Sets that `demanded` rules out are never drawn.
  FaultySets(std::vector<double> log_weights, const std::vector<Faultiness>& demanded, int most);

  bool is_empty() const { return is_empty_; }
  void draw(Random& random, std::vector<char>& faulty) const;  // there must be some set

 private:
  std::vector<double> chances_;
  double factor_ = 1;
  int most_;
  bool is_empty_ = false;
};

}  // namespace settle::sampling
