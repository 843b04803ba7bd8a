// Fairness and time along a walk. For each fairness constraint it keeps only when it last moved,
// was enabled and was disabled, which is enough to judge a loop back to any earlier state.
#pragma once

#include <algorithm>
#include <cassert>
#include <map>
#include <utility>
#include <vector>

#include "checker/local_search/simulator.h"

namespace settle::hunting {

class FairnessTracker {
 public:
  // The simulator has just started.
  explicit FairnessTracker(const Simulator& simulator)
      : simulator_(simulator), model_(simulator.model()), entries_(model_.constraints().size()) {
    observe();
  }

  int constraints() const { return static_cast<int>(entries_.size()); }

  // Call this once the simulator has taken the step.
  void record(const RecordedStep& taken) {
    if (round_complete_) {
      ++rounds_;
      round_began_ = now_;
    }
    for (const RecordedMove& recorded : taken) {
      for (const int constraint : model_.constraints_of(recorded.actor, recorded.action))
        entries_[constraint].moved = now_;
      const Action& action = model_.instance().protocol().actions[recorded.action];
      const Process p = model_.actors()[recorded.actor].process;
      if (action.loses_on) lossy_links_[{p, *action.loses_on}].lost = now_;
      if (action.delivers_on) lossy_links_[{p, *action.delivers_on}].delivered = now_;
      if (model_.actors()[recorded.actor].application) continue;
      ++moves_;
      if (std::exchange(program_moved_, now_) != now_) ++steps_;
    }
    ++now_;
    assert(steps_ <= moves_ && steps_ <= now_);
    observe();
    round_complete_ = ends_rounds_since(round_began_);
  }

  bool may_end() const { return !any_enabled_; }

  // The fairness constraints that repeating the steps since that state would neglect. A link that
  // would only lose counts as the constraint of its receiver's program.
  std::vector<int> neglected_since(std::size_t first) const {
    const auto state = static_cast<std::int64_t>(first);
    assert(state < now_);
    std::vector<int> neglected;
    for (int constraint = 0; constraint < constraints(); ++constraint) {
      const Entry& entry = entries_[constraint];
      if (entry.enabled < state || entry.moved >= state) continue;
      const Fairness fairness = model_.constraints()[constraint].fairness;
      if (fairness == Fairness::unfair && program_moved_ >= state) continue;
      if (entry.disabled < state || fairness == Fairness::strong) neglected.push_back(constraint);
    }
    for (const auto& [direction, link] : lossy_links_) {
      if (link.lost >= state && link.delivered < state)
        neglected.push_back(
            model_.constraint_of(model_.position_of({direction.first}), any_program_action));
    }
    if (model_.daemon().fairness != Fairness::global) return neglected;
    // Global fairness asks for every possible step. A single loop is known to meet that only if no
    // step changes anything.
    const auto changes = [&](Moves::Write write) {
      return simulator_.digits()[write.cell] != write.digit;
    };
    for (int actor = 0; actor < simulator_.actors(); ++actor) {
      if (std::ranges::any_of(simulator_.moves(actor).writes, changes))
        neglected.push_back(model_.constraint_of(actor, any_program_action));
    }
    return neglected;
  }

  // Whether repeating them would end rounds again and again.
  bool ends_rounds_since(std::size_t first) const {
    return std::all_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
      return std::max(entry.moved, entry.disabled) >= static_cast<std::int64_t>(first);
    });
  }

  void restart_clock() {
    steps_ = moves_ = rounds_ = 0;
    round_complete_ = true;
  }

  std::int64_t time(Unit unit) const {
    return unit == Unit::steps ? steps_ : unit == Unit::moves ? moves_ : rounds_;
  }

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

  void observe() {
    any_enabled_ = false;
    for (int actor = 0; actor < simulator_.actors(); ++actor) {
      for (const Moves::Outcome& outcome : simulator_.moves(actor).outcomes) {
        for (const int constraint : model_.constraints_of(actor, outcome.action)) {
          entries_[constraint].enabled = now_;
          any_enabled_ = true;
        }
      }
    }
    for (Entry& entry : entries_) {
      if (entry.enabled != now_) entry.disabled = now_;
    }
  }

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
