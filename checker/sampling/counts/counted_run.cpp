#include "checker/sampling/counts/counted_run.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "checker/sampling/counts/draws.h"
#include "checker/sampling/tuning.h"
#include "core/base/supervision.h"

namespace settle::sampling {

CountedRun::CountedRun(const Population& population)
    : population_(population),
      table_(population.table),
      counts_(table_.states() + 1),
      conditions_(population.conditions, counts_),
      partners_(table_.states()),
      weights_(table_.states()),
      block_weights_((table_.states() + block - 1) / block),
      initiators_(table_.states()),
      responders_(table_.states()),
      ranges_(counts_.size()) {
  for (int state = 0; state < table_.states(); ++state)
    partners_[state] = table_.outcomes(state, state).empty() ? 0 : -1;  // none meets itself
}

void CountedRun::start(std::uint64_t seed) {
  random_ = Random(seed);
  const std::vector<std::int64_t> first = population_.starts.draw(random_);
  for (int state = 0; state < table_.states(); ++state) add(state, -counts_[state]);
  for (int state = 0; state < table_.states(); ++state) add(state, first[state]);
  counts_.back() = !can_change() && table_.is_silent(counts_) ? 1 : 0;
  conditions_.note_change(table_.states());
  steps_ = active_steps_ = next_batch_ = 0;
  pending_.clear();
}

void CountedRun::weigh(int state) {
  const std::int64_t weight = counts_[state] * partners_[state];
  const std::int64_t gain = weight - std::exchange(weights_[state], weight);
  block_weights_[state / block] += gain;
  active_ += gain;
}

void CountedRun::add(int state, std::int64_t members) {
  if (members == 0) return;
  counts_[state] += members;
  conditions_.note_change(state);
  for (const int initiator : table_.initiators_with(state)) {
    partners_[initiator] += members;
    weigh(initiator);
  }
  weigh(state);
}

void CountedRun::take(const Outcome& outcome) {
  if (outcome.action == MeetingTable::error) table_.throw_error(outcome);
  for (const auto& [from, to] : {std::pair(outcome.initiator, outcome.new_initiator),
                                 std::pair(outcome.responder, outcome.new_responder)}) {
    if (from == to) continue;
    add(from, -1);
    add(to, 1);
  }
  ++active_steps_;
  taken_.push_back({&outcome});
  if (can_change() || !table_.is_silent(counts_)) return;
  counts_.back() = 1;
  conditions_.note_change(table_.states());
}

const CountedRun::Outcome* CountedRun::draw_outcome(std::span<const Outcome> outcomes) {
  if (outcomes.size() <= 1) return outcomes.data();
  double point = random_.fraction();
  for (const Outcome& outcome : outcomes) {
    if ((point -= outcome.probability) < 0) return &outcome;
  }
  return &outcomes.back();
}

void CountedRun::skip_to_active_meeting(std::int64_t most_steps) {
  const std::int64_t pairs = population_.members * (population_.members - 1);
  const double idle =
      draw_geometric(random_, static_cast<double>(active_) / static_cast<double>(pairs));
  if (idle >= static_cast<double>(most_steps - steps_)) {
    steps_ = most_steps;
    return;
  }
  steps_ += static_cast<std::int64_t>(idle) + 1;
  std::int64_t point = random_.below(active_);
  int initiator = 0;
  for (; point >= block_weights_[initiator / block]; initiator += block)
    point -= block_weights_[initiator / block];
  for (; point >= weights_[initiator]; ++initiator) point -= weights_[initiator];
  for (const MeetingTable::Partner& partner : table_.responders_to(initiator)) {
    point -= counts_[initiator] * (counts_[partner.state] - (partner.state == initiator ? 1 : 0));
    if (point < 0) return take(*draw_outcome(table_.outcomes(partner)));
  }
  assert(false);
}

// Puts the active meetings before the collision into `taken_`, and returns the number of all.
std::int64_t CountedRun::draw_batch() {
  const std::vector<double>& chances = population_.without_collision;
  const std::int64_t length =
      std::ranges::lower_bound(chances, random_.fraction(), std::greater()) - chances.begin();
  untouched_.assign(counts_.begin(), counts_.end() - 1);
  touched_.assign(untouched_.size(), 0);
  std::int64_t left = population_.members;
  draw_from_urn(random_, untouched_, left, length, initiators_);
  left -= length;
  for (int initiator = 0; initiator < table_.states(); ++initiator) {
    const std::int64_t meetings = std::exchange(initiators_[initiator], 0);
    if (meetings == 0) continue;
    Supervision::tick(table_.states());
    draw_from_urn(random_, untouched_, left, meetings, responders_);
    left -= meetings;
    for (int responder = 0; responder < table_.states(); ++responder) {
      if (responders_[responder] > 0)
        add_to_batch(initiator, responder, std::exchange(responders_[responder], 0));
    }
  }
  add_collision(2 * length);
  return length;
}

void CountedRun::add_to_batch(int initiator, int responder, std::int64_t times) {
  const std::span<const Outcome> outcomes = table_.outcomes(initiator, responder);
  double rest = 1;
  for (const Outcome& outcome : outcomes) {
    const std::int64_t some = &outcome == &outcomes.back()
                                  ? times
                                  : draw_binomial(random_, times, outcome.probability / rest);
    rest -= outcome.probability;
    if (some == 0) continue;
    taken_.push_back({&outcome, some});
    touched_[outcome.new_initiator] += some;
    touched_[outcome.new_responder] += some;
    if ((times -= some) == 0) return;
  }
  touched_[initiator] += times;
  touched_[responder] += times;
}

// The next meeting is uniform among those in which a member has already been in the batch.
void CountedRun::add_collision(std::int64_t touched) {
  std::int64_t untouched = population_.members - touched;
  const std::int64_t kind = random_.below(2 * untouched + touched - 1);
  const bool is_initiator_new = kind < untouched;
  const bool is_responder_new = !is_initiator_new && kind < 2 * untouched;
  const auto draw_member = [&](bool is_new) {
    std::vector<std::int64_t>& urn = is_new ? untouched_ : touched_;
    const int state = kind_at(urn, random_.below(is_new ? untouched-- : touched--));
    --urn[state];
    return state;
  };
  const int initiator = draw_member(is_initiator_new);
  collision_ = draw_outcome(table_.outcomes(initiator, draw_member(is_responder_new)));
}

// A silent population stays so. Hence it is not silent within a batch that leaves some pair active.
bool CountedRun::take_batch_at_once(const std::function<bool()>& is_uneventful) {
  for (std::size_t i = 0; i < counts_.size(); ++i) ranges_[i] = {counts_[i], counts_[i]};
  std::int64_t all = 0;
  for (const auto& [outcome, times] : taken_) {
    if (outcome->action == MeetingTable::error) return false;
    all += times;
    for (const auto& [from, to] : {std::pair(outcome->initiator, outcome->new_initiator),
                                   std::pair(outcome->responder, outcome->new_responder)}) {
      if (from == to) continue;
      ranges_[from].low -= times;
      ranges_[to].high += times;
    }
  }
  std::vector<std::int64_t>& gains = touched_;
  for (int state = 0; state < table_.states(); ++state) {
    Bounds& range = ranges_[state];
    gains[state] = range.low + range.high - 2 * counts_[state];
    range = {std::max<std::int64_t>(range.low, 0), std::min(range.high, population_.members)};
  }
  conditions_.evaluate_over(ranges_);
  if (!is_uneventful()) return false;
  for (int state = 0; state < table_.states(); ++state) add(state, gains[state]);
  if (can_change()) {
    active_steps_ += all;
    return true;
  }
  for (int state = 0; state < table_.states(); ++state) add(state, -gains[state]);
  return false;
}

// What is eventful now is likely to stay so for a while, and skipping is then faster.
void CountedRun::shuffle_batch(std::int64_t length) {
  if (collision_ != nullptr) taken_.pop_back();
  for (const auto& [outcome, times] : taken_) pending_.insert(pending_.end(), times, outcome);
  next_batch_ = active_steps_ + tuning::batches_to_wait * std::ssize(pending_);
  pending_.resize(length);
  random_.shuffle(pending_);
  pending_.insert(pending_.begin(), collision_);
  taken_.clear();
}

void CountedRun::step(std::int64_t most_steps, const std::function<bool()>& is_uneventful) {
  assert(can_change() && steps_ < most_steps);
  Supervision::tick();
  taken_.clear();
  if (pending_.empty()) {
    if (static_cast<double>(active_) < population_.least_active_for_batch ||
        active_steps_ < next_batch_)
      return skip_to_active_meeting(most_steps);
    const std::int64_t length = draw_batch();
    if (collision_ != nullptr) taken_.push_back({collision_});
    if (length < most_steps - steps_ && take_batch_at_once(is_uneventful)) {
      steps_ += length + 1;
      return;
    }
    shuffle_batch(length);
  }
  ++steps_;
  const Outcome* next = pending_.back();
  pending_.pop_back();
  if (next != nullptr) take(*next);
}

}  // namespace settle::sampling
