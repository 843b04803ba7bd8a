// Steps whose targets are labels that say which outcome each mover took. They are needed where
// adding deltas to an index fails: if two movers write one cell, without an index, and for traces.
#pragma once

#include <algorithm>
#include <cassert>

#include "checker/exhaustion/steps/successor_generator.h"
#include "core/semantics/channels.h"

namespace settle::engine {

class LabelledSteps {
 public:
  LabelledSteps(const MarkLayout& layout, const Indexing& indexing, Coins coins)
      : layout_(layout), indexing_(indexing), generator_(layout, coins), cache_(layout, indexing) {}

  // A label is a number in mixed radix, with a digit for each enabled actor: 0 if it stays, or else
  // 1 + its option. For an actor that must move, the digit is just the option. If actors move one
  // at a time, the options of all actors are numbered consecutively, which cannot overflow.
  Steps& compose(const Digits& digits) {
    offered_.clear();
    weights_.clear();
    const bool one_at_a_time = layout_.model().concurrency().one_at_a_time;
    MarkSet enabled;
    Node weight = 1;
    for (const int actor : layout_.actors()) {
      LocalMoves& local = cache_.moves_of(actor, digits);
      if (local.options.empty()) continue;
      enabled |= local.enabled;
      offered_.push_back(&local);
      weights_.push_back(weight);
      const Node options = local.options.size();
      const Node first_digit = may_stay(local) ? 1 : 0;
      for (Node k = 0; k < options; ++k)
        local.options[k].delta = one_at_a_time ? weight + k : weight * (first_digit + k);
      if (one_at_a_time) {
        weight += options;
      } else if (__builtin_mul_overflow(weight, first_digit + options, &weight)) {
        SuccessorGenerator::refuse_steps();
      }
    }
    return generator_.compose(0, enabled, offered_);
  }

  // A label here and below is that of one of the steps last composed.
  Step step(Node label) const {
    Step moves;
    for_each_mover(label, [&](const LocalMoves& local, const Moves::Outcome& outcome) {
      moves.push_back({layout_.model().actors()[local.actor].process, outcome.action});
    });
    std::reverse(moves.begin(), moves.end());
    std::stable_sort(moves.begin(), moves.end(),
                     [](Move a, Move b) { return a.process < b.process; });
    return moves;
  }

  void apply(Node label, Digits& digits) const {
    for_each_mover(label, [&](const LocalMoves& local, const Moves::Outcome& outcome) {
      for (const auto [cell, digit] : local.moves.writes_of(outcome)) digits[cell] = digit;
    });
    complete_step(layout_.model().instance(), digits);
  }

  // The same for the packed words of the configuration with these digits.
  void apply_to_key(Node label, const Digits& digits, std::uint64_t* key) {
    CellHash written = 0;
    bool is_a_sum = layout_.model().instance().shared_channels().empty();
    for_each_mover(label, [&](const LocalMoves& local, const Moves::Outcome& outcome) {
      is_a_sum = is_a_sum && (written & local.shared_writes) == 0;
      written |= local.shared_writes;
      for (const auto [cell, digit] : local.moves.writes_of(outcome))
        key[indexing_[cell].word] += (digit - digits[cell]) * indexing_[cell].stride;
    });
    if (is_a_sum) return;
    apply(label, after_ = digits);
    indexing_.pack(after_, key);
  }

 private:
  bool may_stay(const LocalMoves& local) const {
    return !local.forced || layout_.model().concurrency().faults_act_alone;
  }
  template <class Visit>
  void for_each_mover(Node label, const Visit& visit) const {
    const bool one_at_a_time = layout_.model().concurrency().one_at_a_time;
    for (std::size_t i = weights_.size(); i-- > 0;) {
      const LocalMoves& local = *offered_[i];
      if (label < weights_[i] && may_stay(local)) continue;
      const Node option = local.options.size() == 1 ? 0
                          : one_at_a_time           ? label - weights_[i]
                                          : label / weights_[i] - (may_stay(local) ? 1 : 0);
      visit(local, local.moves.outcomes[option]);
      label -= local.options[option].delta;
    }
    assert(label == 0);
  }

  const MarkLayout& layout_;
  const Indexing& indexing_;
  SuccessorGenerator generator_;
  LocalMovesCache cache_;  // whose deltas it overwrites
  std::vector<const LocalMoves*> offered_;
  std::vector<Node> weights_;
  Digits after_;
};

}  // namespace settle::engine
