// Draws the counts of a configuration that is uniform among the initial ones.
//
// The parts of `initial` that bound a count, as `count(q in V: q.leader) == 1` does, are applied
// one after another. Each splits the members that are placed so far between the states with and
// without its condition. That is uniform if the bound is equally likely whatever was drawn before
// it. Any other part of `initial` is tested afterwards, and the draw is repeated until it holds.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "checker/sampling/counts/count_conditions.h"
#include "core/base/random.h"

namespace settle::sampling {

struct InitialCounts {
  // So many members meet the condition, which has the member as one more local.
  struct Bound {
    BoundExpression condition;
    Bounds range;
  };

  // Throws Unsupported if a run may start with too many states.
  InitialCounts(const Instance& pair, const Protocol& declared);

  std::vector<Digits> states;  // that a member may start in
  std::vector<Bound> bounds;   // on those
  std::vector<BoundExpression> rest;
};

class CountStarts {
 public:
  // The table begins with the states of `initial`. Throws Unsupported if no start is found.
  CountStarts(const Instance& pair, const Protocol& declared, const InitialCounts& initial,
              const MeetingTable& table);

  bool are_uniform() const { return are_uniform_; }
  // It has the inputs of CountConditions.
  std::vector<std::int64_t> draw(Random& random) const;

 private:
  using Group = std::vector<int>;  // of states
  struct Split {
    std::vector<char> meets;  // by state
    Bounds range;
    bool is_applied = false;  // or else only tested
    // If it is applied: the share of its states that meet it, for each group before it. A group
    // with both kinds keeps those that do not, and the others are appended as a new group.
    std::vector<double> shares;
  };

  void plan(bool applies_all);
  bool is_equally_likely(const Split& split) const;
  bool is_fixed(std::vector<double> states) const;
  bool apply(const Split& split, std::vector<std::int64_t>& sizes, Random& random) const;
  std::optional<std::vector<std::int64_t>> try_to_draw(Random& random, std::int64_t work) const;

  const MeetingTable& table_;
  std::int64_t members_;
  int first_states_;
  Span span_;
  CountConditions rest_;
  int parts_of_rest_;
  std::vector<Split> splits_;
  std::vector<Group> groups_;  // after all splits
  // The sets of states whose count is the same in all starts span these rows. Each has 1 at its
  // first entry that is not 0, where the later ones have 0.
  std::vector<std::vector<double>> fixed_;
  bool are_uniform_ = true;
};

}  // namespace settle::sampling
