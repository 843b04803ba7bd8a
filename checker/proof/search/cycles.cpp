#include "checker/proof/search/cycles.h"

#include <bit>

#include "checker/proof/tuning.h"
#include "core/base/supervision.h"
#include "core/semantics/channels.h"

namespace settle::sat {
namespace {

// One actor goes on moving while it can, and then the next one has its turn.
class RoundRobin {
 public:
  RoundRobin(const Model& model, bool with_environment)
      : model_(model), actors_(model.active_actors(with_environment)) {}

  bool repeats(Digits now) {
    Digits saved = now;
    looks_ = 0;
    for (std::uint64_t steps = 1; looks_ < proof_tuning::simulated_moves && take_a_step(now);
         ++steps) {
      if (now == saved) return true;
      if (std::has_single_bit(steps)) saved = now;
    }
    return false;
  }

 private:
  bool take_a_step(Digits& now) {
    const Digits before = now;
    bool moved = false;
    for (const int actor : actors_) {
      if (model_.concurrency().forced[actor] && move(actor, before, now)) moved = true;
    }
    for (std::size_t tried = 0; !moved && tried < actors_.size(); ++tried) {
      moved = move(actors_[turn_], before, now);
      if (!moved) turn_ = (turn_ + 1) % actors_.size();
    }
    complete_step(model_.instance(), now);
    return moved;
  }

  bool move(int actor, const Digits& before, Digits& after) {
    constexpr int ticks_of_a_look = 64;
    Supervision::tick(ticks_of_a_look);
    ++looks_;
    model_.find_moves(actor, before, moves_);
    if (moves_.outcomes.empty()) return false;
    for (const Moves::Write& write : moves_.writes_of(moves_.outcomes[0]))
      after[write.cell] = write.digit;
    return true;
  }

  const Model& model_;
  std::vector<int> actors_;
  std::size_t turn_ = 0;
  std::int64_t looks_ = 0;  // at an actor's moves
  Moves moves_;
};

}  // namespace

bool runs_into_a_cycle(const Model& model, bool with_environment) {
  if (with_environment && runs_into_a_cycle(model, false)) return true;
  RoundRobin daemon(model, with_environment);
  for (std::uint64_t start = 0; start < proof_tuning::simulated_starts; ++start) {
    Digits digits;
    for (const Cell& cell : model.instance().cells()) {
      const std::uint64_t random = start == 0 ? 0 : mix(mix(start, 0), digits.size()) >> 8;
      const bool is_empty = is_note(model.instance(), static_cast<int>(digits.size()));
      digits.push_back(is_empty ? 0 : static_cast<std::int64_t>(random % cell.domain.size()));
    }
    if (daemon.repeats(std::move(digits))) return true;
  }
  return false;
}

}  // namespace settle::sat
