// What has been played in `explore`, and the steps that lie ahead: those that were undone, or those
// of a trace that is being followed.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "checker/daemon/step_chooser.h"
#include "core/semantics/schedule.h"

namespace settle {

// A configuration with the execution that led to it. One that was set by hand begins an execution.
struct Position {
  Transition arrival;
  std::vector<Move> enabled;
  BoundCounters counters;
  Round round;
  std::size_t steps = 0;  // those of applications too
  int moves = 0;
  int rounds = 0;  // that have begun

  const Configuration& state() const { return arrival.after; }
};

// A method that throws changes nothing.
class History {
 public:
  History(const Instance& instance, const Daemon& daemon, const Configuration& start);

  const Position& here() const { return positions_.back(); }
  const Position* before() const;  // null at the beginning of an execution
  // After how many steps the execution was first in this configuration, if that was earlier.
  std::optional<std::size_t> earlier_visit() const;
  // These two begin at the last configuration that was set by hand.
  std::span<const Position> positions() const {
    return std::span(positions_).last(here().steps + 1);
  }
  Trace execution() const;

  // Throws Error unless the daemon and the protocol allow it. Then nothing lies ahead.
  void take(const Transition& transition);
  bool undo();  // false at the very beginning

  // The trace must begin here. Its loop is followed for ever, and its trap is not.
  void follow(const Trace& trace);
  bool advance();  // takes the next step that lies ahead, if there is one
  std::size_t steps_ahead() const { return ahead_.size(); }  // before the loop is repeated
  bool has_loop() const { return !loop_.empty(); }

 private:
  Position position_after(const Transition& transition) const;

  const Instance& instance_;
  Daemon daemon_;
  std::vector<Position> positions_;
  std::deque<Transition> ahead_;
  std::deque<Transition> loop_;
};

}  // namespace settle
