// The part of a Machine that backtracks over the picks of an action, past those that a full channel
// blocks.
#include <cassert>
#include <numeric>

#include "checker/sampling/code/machine.h"
#include "core/base/supervision.h"

namespace settle::sampling {

bool Machine::run_unblocked(const Code& statements, bool at_random) {
  assert(!backtracking_ && !is_blocked);
  backtracking_ = {at_random};
  bool runs_through = false;
  do {
    Supervision::tick();
    backtracking_->made = 0;
    statements(*this);
    runs_through = !std::exchange(is_blocked, false);
    if (runs_through) break;
    undo_writes();
    updates.clear();
  } while (change_last_pick());
  backtracking_.reset();
  return runs_through;
}

std::int64_t Machine::draw_or_first(std::int64_t options) {
  if (!backtracking_.value().at_random) return 0;
  return random.below(options);
}

std::int64_t Machine::next_pick(std::int64_t options) {
  Backtracking& backtracking = backtracking_.value();
  if (backtracking.made == backtracking.picks.size())
    backtracking.picks.push_back({options, draw_or_first(options)});
  return backtracking.picks[backtracking.made++].taken;
}

bool Machine::change_last_pick() {
  for (std::vector<Backtracking::Pick>& picks = backtracking_.value().picks; !picks.empty();
       picks.pop_back()) {
    Backtracking::Pick& last = picks.back();
    if (!last.untried) {
      last.untried.emplace(last.options);
      std::iota(last.untried->begin(), last.untried->end(), 0);
      std::erase(*last.untried, last.taken);
    }
    std::vector<std::int64_t>& untried = *last.untried;
    if (untried.empty()) continue;
    std::swap(untried[draw_or_first(std::ssize(untried))], untried.back());
    last.taken = untried.back();
    untried.pop_back();
    return true;
  }
  return false;
}

}  // namespace settle::sampling
