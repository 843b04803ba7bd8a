// A sequence of steps that the plain evaluator has gone through and found legal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/semantics/schedule.h"

namespace settle {

// What makes a step legal. Each check throws Rejected, whose message starts with `where`.
struct Rules {
  const Instance& instance;
  Daemon daemon;
  bool with_environment = true;

  // Checks that it has a value of the right type in each cell.
  void check_configuration(const Configuration& configuration, const std::string& where) const;
  // Throws Error if the model has an error there.
  std::vector<Move> enabled_in(const Configuration& configuration) const;
  // Checks that the daemon, bound aside, may take the step.
  void check_selection(const std::vector<Move>& enabled, const Step& step,
                       const std::string& where) const;
  // The same, and that the step can lead from `before` to `after`.
  void check_step(const std::vector<Move>& enabled, const Configuration& before, const Step& step,
                  const Configuration& after, const std::string& where) const;
  // Checks that the bound allows the step, and returns the counters after it.
  BoundCounters check_bound(const BoundCounters& counters, const Constraints& enabled,
                            const Constraints& moved, const Constraints& enabled_next,
                            const std::string& where) const;
  void check_fairness(const Recurrence& recurrence, const std::string& where) const;
  // Checks that the daemon, arriving at place 0 with these counters, can take each place's choices
  // in turn, so that with probability 1 the system visits every place again and again, and if need
  // be fairly.
  void check_trap(const std::vector<TrapState>& trap, const BoundCounters& counters,
                  bool must_be_fair) const;
};

// People count steps from 1: step 1 leads from state 0 to state 1.
std::string name_of_step(std::size_t index);

class Execution {
 public:
  // The bound's counters are zero in the first state. `suffix` follows the name of a step or state
  // in a message. Throws Rejected.
  Execution(const Rules& rules, const Path& path, const std::string& suffix = "");

  // Confirms the next step of the path, which has grown.
  void follow_step(const Path& path, const std::string& suffix = "");

  std::size_t last() const { return moved_.size(); }  // the index of the last state
  bool may_end() const { return enabled_.back().empty(); }
  const std::vector<Move>& enabled_at_end() const { return last_moves_; }
  const BoundCounters& final_counters() const { return counters_; }

  // The time from one state to a later one. The first round begins at `from`.
  std::int64_t time(Unit unit, std::size_t from, std::size_t to) const;
  bool ends_with_a_round() const;

  // These take the steps from state `loop` on to repeat for ever.
  void check_bound_for_ever(std::size_t loop) const;
  Recurrence recurrence(const Path& path, std::size_t loop) const;
  bool time_grows(Unit unit, std::size_t from, std::size_t loop) const;

 private:
  void arrive(const Configuration& state);
  // The time from one state to a later one. `round` is the one under way, before and after.
  std::int64_t time(Unit unit, std::size_t from, std::size_t to, Round& round) const;
  void count_against_bound(BoundCounters& counters, std::size_t step,
                           const std::string& suffix) const;

  Rules rules_;
  std::vector<Constraints> enabled_;  // in each state
  std::vector<Constraints> moved_;    // in each step
  std::vector<Move> last_moves_;      // those enabled in the last state
  BoundCounters counters_;
};

}  // namespace settle
