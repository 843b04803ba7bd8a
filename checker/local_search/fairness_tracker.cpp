#include "checker/local_search/fairness_tracker.h"

#include <algorithm>
#include <cassert>

namespace settle::hunting {

FairnessTracker::FairnessTracker(const Simulator& simulator)
    : simulator_(simulator), model_(simulator.model()), entries_(model_.constraints().size()) {}

void FairnessTracker::start() {
  std::fill(entries_.begin(), entries_.end(), Entry());
  lossy_links_.clear();
  now_ = 0;
  program_moved_ = -1;
  restart_clock();
  observe();
}

void FairnessTracker::record(const RecordedStep& taken) {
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

void FairnessTracker::observe() {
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

std::vector<int> FairnessTracker::neglected_since(std::size_t first) const {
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
  for (int actor = 0; actor < simulator_.actors(); ++actor) {
    if (can_change_something(actor))
      neglected.push_back(model_.constraint_of(actor, any_program_action));
  }
  return neglected;
}

bool FairnessTracker::can_change_something(int actor) const {
  return std::ranges::any_of(simulator_.moves(actor).writes, [&](const Moves::Write& write) {
    return simulator_.digits()[write.cell] != write.digit;
  });
}

bool FairnessTracker::ends_rounds_since(std::size_t first) const {
  return std::all_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    return std::max(entry.moved, entry.disabled) >= static_cast<std::int64_t>(first);
  });
}

void FairnessTracker::restart_clock() {
  steps_ = moves_ = rounds_ = 0;
  round_complete_ = true;
}

std::int64_t FairnessTracker::time(Unit unit) const {
  return unit == Unit::steps ? steps_ : unit == Unit::moves ? moves_ : rounds_;
}

}  // namespace settle::hunting
