// Fairness and time along a walk. For each fairness constraint it keeps only when it last moved,
// was enabled and was disabled, which is enough to judge a loop back to any earlier state.
#pragma once

#include <map>
#include <vector>

#include "checker/local_search/simulator.h"

namespace settle::hunting {

class FairnessTracker {
 public:
  explicit FairnessTracker(const Simulator& simulator);

  int constraints() const { return static_cast<int>(entries_.size()); }

  // Call these once the simulator has started, or taken the step.
  void start();
  void record(const RecordedStep& taken);

  bool may_end() const { return !any_enabled_; }
  // The fairness constraints that repeating the steps since that state would neglect. A link that
  // would only lose counts as the constraint of its receiver's program.
  std::vector<int> neglected_since(std::size_t first) const;
  // Whether repeating them would end rounds again and again.
  bool ends_rounds_since(std::size_t first) const;

  void restart_clock();
  std::int64_t time(Unit unit) const;
  bool round_complete() const { return round_complete_; }

 private:
  struct Entry {
    std::int64_t moved = -1;  // the state that the step was taken from
    std::int64_t enabled = -1;
    std::int64_t disabled = -1;
  };

  struct LinkEntry {
    std::int64_t lost = -1;  // these two are as Entry::moved
    std::int64_t delivered = -1;
  };

  void observe();
  bool can_change_something(int actor) const;

  const Simulator& simulator_;
  const Model& model_;
  std::vector<Entry> entries_;  // by constraint
  std::map<Recurrence::Direction, LinkEntry> lossy_links_;
  std::int64_t now_ = 0;
  std::int64_t program_moved_ = -1;
  bool any_enabled_ = false;
  std::int64_t steps_ = 0, moves_ = 0, rounds_ = 0;
  std::int64_t round_began_ = 0;
  bool round_complete_ = true;
};

}  // namespace settle::hunting
