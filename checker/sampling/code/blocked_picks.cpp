// The part of a Machine that backtracks over the picks of an action, past those that a full channel
// blocks.
#include <numeric>

#include "checker/sampling/code/machine.h"
#include "core/base/supervision.h"

namespace settle::sampling {

bool Machine::run_unblocked(const Code& statements, bool at_random) {
  trial_ = {at_random};
  bool runs_through = false;
  do {
    Supervision::tick();
    trial_->made = 0;
    statements(*this);
    runs_through = !std::exchange(is_blocked, false);
    if (runs_through) break;
    undo_writes();
    updates.clear();
  } while (change_last_pick());
  trial_.reset();
  return runs_through;
}

std::int64_t Machine::choose_in_trial(std::int64_t options) {
  if (!trial_.value().at_random) return 0;
  ++draws;
  return random.below(options);
}

std::int64_t Machine::next_pick(std::int64_t options) {
  Trial& trial = trial_.value();
  if (trial.made == trial.picks.size()) trial.picks.push_back({options, choose_in_trial(options)});
  return trial.picks[trial.made++].taken;
}

bool Machine::change_last_pick() {
  for (std::vector<Trial::Pick>& picks = trial_.value().picks; !picks.empty(); picks.pop_back()) {
    Trial::Pick& last = picks.back();
    if (!last.untried) {
      last.untried.emplace(last.options);
      std::iota(last.untried->begin(), last.untried->end(), 0);
      std::erase(*last.untried, last.taken);
    }
    std::vector<std::int64_t>& untried = *last.untried;
    if (untried.empty()) continue;
    std::swap(untried[choose_in_trial(std::ssize(untried))], untried.back());
    last.taken = untried.back();
    untried.pop_back();
    return true;
  }
  return false;
}

}  // namespace settle::sampling
