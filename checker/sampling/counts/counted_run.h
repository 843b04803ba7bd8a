// One execution of a population under the uniform scheduler, of which only the number of members in
// each state is kept.
//
// Where few pairs are active, it draws how many meetings pass until the next active one, as in
// Gillespie's method. Elsewhere it takes a *batch*, after Berenbrink, Hammer, Kaaser, Meyer,
// Penschuck and Tran, "Simulating population protocols in sub-constant time per interaction". About
// sqrt(n) meetings pass until some member meets for the second time. Their order does not matter to
// the counts, so it is enough to draw how many there are of each kind.
//
// Unlike that paper, it must not miss the moment at which a condition first holds. So a batch is
// taken at once only if the caller sees nothing happen in the ranges that the counts go through.
// Otherwise it is played meeting by meeting, in a random order. Neither method approximates.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "checker/sampling/counts/population.h"

namespace settle::sampling {

// It is for one thread. Each member throws the Error that the model meets.
class CountedRun {
 public:
  using Outcome = MeetingTable::Outcome;
  struct Meetings {
    const Outcome* outcome = nullptr;
    std::int64_t times = 1;
  };

  explicit CountedRun(const Population& population);

  void start(std::uint64_t seed);
  bool can_change() const { return active_ > 0; }
  bool is_silent() const { return counts_.back() != 0; }
  // Goes on by at least one meeting, and to at most `most_steps` in all. It passes a change of the
  // counts only if `is_uneventful` accepts the ranges of the conditions.
  void step(std::int64_t most_steps, const std::function<bool()>& is_uneventful);

  ConditionValues& conditions() { return conditions_; }
  std::int64_t steps() const { return steps_; }
  std::int64_t active_steps() const { return active_steps_; }
  const std::vector<Meetings>& taken() const { return taken_; }  // the active ones of the last step

 private:
  static constexpr int block = 32;  // states whose weights are summed together

  void add(int state, std::int64_t members);
  void weigh(int state);
  void take(const Outcome& outcome);
  const Outcome* draw_outcome(std::span<const Outcome> outcomes);
  void skip_to_active_meeting(std::int64_t most_steps);
  std::int64_t draw_batch();
  void add_to_batch(int initiator, int responder, std::int64_t times);
  void add_collision(std::int64_t touched);
  bool take_batch_at_once(const std::function<bool()>& is_uneventful);
  void shuffle_batch(std::int64_t length);

  const Population& population_;
  const MeetingTable& table_;
  Random random_{0};
  std::vector<std::int64_t> counts_;  // with whether it is silent, as the conditions take them
  ConditionValues conditions_;
  // For each state: how many members one that has it is active with, and that times its count.
  std::vector<std::int64_t> partners_, weights_;
  std::vector<std::int64_t> block_weights_;
  std::int64_t active_ = 0;  // ordered pairs of members
  std::int64_t steps_ = 0, active_steps_ = 0;
  std::int64_t next_batch_ = 0;  // none is tried before so many active steps
  std::vector<Meetings> taken_;

  // Of the batch under way. The first four go by state.
  std::vector<std::int64_t> untouched_, touched_, initiators_, responders_;
  std::vector<Bounds> ranges_;
  const Outcome* collision_ = nullptr;   // its last meeting, if that is active
  std::vector<const Outcome*> pending_;  // what is left to play, the last first
};

}  // namespace settle::sampling
