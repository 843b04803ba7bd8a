// Steps whose targets are labels that say which outcome each mover took. They are needed where
// adding deltas to an index fails: if two movers write one cell, without an index, and for traces.
#pragma once

#include "checker/exhaustion/steps/successor_generator.h"

namespace settle::engine {

class LabelledSteps {
 public:
  LabelledSteps(const MarkLayout& layout, const Indexing& indexing, Coins coins)
      : layout_(layout), indexing_(indexing), generator_(layout, coins), cache_(layout, indexing) {}

  Steps& compose(const Digits& digits);

  // Of the steps last composed.
  Step step(Node label) const;
  void apply(Node label, Digits& digits) const;
  // The same for the packed words of the configuration with these digits.
  void apply_to_key(Node label, const Digits& digits, std::uint64_t* key);

 private:
  bool may_stay(const LocalMoves& local) const {
    return !local.forced || layout_.model().concurrency().faults_act_alone;
  }
  template <class Visit>
  void for_each_mover(Node label, const Visit& visit) const;

  const MarkLayout& layout_;
  const Indexing& indexing_;
  SuccessorGenerator generator_;
  LocalMovesCache cache_;  // whose deltas it overwrites
  std::vector<const LocalMoves*> offered_;
  std::vector<Node> weights_;
  Digits after_;
};

}  // namespace settle::engine
