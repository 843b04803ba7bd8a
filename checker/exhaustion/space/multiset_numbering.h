// Numbers for the multisets of n states, in the combinatorial number system: the states in
// ascending order, each raised by its position, are n different numbers. So n members with n states
// have C(2n - 1, n) numbers in place of n^n.
//
// The number of a multiset is also a sum with one term for each state s, which depends only on how
// many members are below s. A meeting changes that count by at most two, and by the same amount
// over a stretch of states. So with prefix sums, the number after it takes six lookups.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <span>
#include <vector>

#include "checker/exhaustion/graph/graph.h"
#include "checker/runtime/memory.h"

namespace settle::engine {

class MultisetNumbering {
 public:
  using Members = CountedVector<int>;  // their states, in ascending order
  using Pair = std::array<int, 2>;

  // What the number gains over the states up to each one, for each change of the counts.
  using PrefixSums = CountedVector<Node>;

  // Two members going from one pair of states to another, as positions in the prefix sums.
  class Change {
   public:
    Change(Pair before, Pair after) {
      std::array states{before[0], before[1], after[0], after[1]};
      std::ranges::sort(states);
      for (std::size_t i = 0; i < from_.size(); ++i) {
        const auto is_below = [&](int state) { return state <= states[i]; };
        const auto shift =
            std::ranges::count_if(after, is_below) - std::ranges::count_if(before, is_below);
        if (shift == 0) continue;
        const auto lane = std::ranges::find(shifts, shift) - shifts.begin();
        from_[i] = static_cast<std::uint32_t>(states[i] * shifts.size() + lane);
        to_[i] = static_cast<std::uint32_t>(states[i + 1] * shifts.size() + lane);
      }
    }

    Node gain(const Node* sums) const {
      return sums[to_[0]] - sums[from_[0]] + sums[to_[1]] - sums[from_[1]] + sums[to_[2]] -
             sums[from_[2]];
    }

   private:
    std::array<std::uint32_t, 3> from_{};
    std::array<std::uint32_t, 3> to_{};
  };

  MultisetNumbering(int members, int states)
      : members_(members), states_(states), shares_(std::size_t(members) * (states + 1)) {
    // By Pascal's rule, with one more column for the number of all multisets.
    for (int i = 0; i < members; ++i) {
      for (int state = 1; state <= states; ++state)
        shares_[i * (states + 1) + state] =
            shares(i)[state - 1] + (i == 0 ? 1 : shares(i - 1)[state]);
    }
    for (int state = 1; state < states; ++state) {
      for (int below = 0; below <= members; ++below) {
        for (const int shift : shifts)
          gains_.push_back(term_of(state, below + shift) - term_of(state, below));
      }
    }
  }

  int members() const { return members_; }
  int states() const { return states_; }
  Node size() const { return shares_.back(); }

  Node number_of(const Members& members) const {
    assert(std::ranges::is_sorted(members));
    Node number = 0;
    for (int i = 0; i < members_; ++i) number += shares(i)[members[i]];
    return number;
  }

  // Turns the members into those of the number. That is quickest if they were nearly the same.
  void move_to(Node number, Members& members) const {
    for (int i = members_; i-- > 1;) {
      const Node* const share = shares(i);
      int state = members[i];
      while (share[state] > number) --state;
      while (share[state + 1] <= number) ++state;
      members[i] = state;
      number -= share[state];
    }
    members[0] = static_cast<int>(number);
    assert(std::ranges::is_sorted(members));
  }

  // `counts` says how many members have each state.
  void sum_up(std::span<const int> counts, PrefixSums& sums) const {
    constexpr std::size_t lanes = shifts.size();
    sums.resize(states_ * lanes);
    const Node* gains = gains_.data();
    Node* out = sums.data();
    const std::size_t stride = (members_ + 1) * lanes;
    std::array<Node, lanes> sum{};
    for (const int count : counts.first(states_ - 1)) {
      gains += count * lanes;
      for (std::size_t lane = 0; lane < lanes; ++lane) sum[lane] += gains[lane];
      std::ranges::copy(sum, out += lanes);
      gains += stride;
    }
  }

 private:
  static constexpr std::array shifts{-2, -1, 1, 2};

  // What the member at a position adds to the number, by its state.
  const Node* shares(int position) const { return shares_.data() + position * (states_ + 1L); }

  Node term_of(int state, int below) const {
    Node term = 0;
    for (int i = std::max(below, 0); i < members_; ++i)
      term += shares(i)[state] - shares(i)[state - 1];
    return term;
  }

  int members_;
  int states_;
  std::vector<Node> shares_;
  std::vector<Node> gains_;  // by state from 1, by the count below it, and by the shift of that
};

}  // namespace settle::engine
