// The uniform scheduler, playing against an adversary that injects the faults.
//
// At a node the adversary may take any step that has only faults, or let the scheduler take the
// next one. So the steps without a fault become one choice, in which they are equally likely, and
// those that mix the two kinds are left out. The adversary acts only so often between two scheduled
// steps, and may stop where there is none. That is weak fairness to one constraint, "the
// scheduler".
#pragma once

#include <boost/container/vector.hpp>
#include <utility>
#include <vector>

#include "checker/exhaustion/search/fair_components.h"

namespace settle::engine {

// The expander of with_one_scheduled_choice.
class ScheduledChoices {
 public:
  ScheduledChoices(Expander expand, const FaultMarks& marks, bool keeps_mixed, Coins coins)
      : expand_(std::move(expand)), marks_(marks), keeps_mixed_(keeps_mixed), coins_(coins) {}

  Steps& operator()(Node node) {
    const Steps& all = expand_(node);
    targets_.clear();
    moved_.clear();
    first_.clear();
    probabilities_.clear();
    scheduled_.clear();
    steps_ = {};
    for (std::size_t begin = 0, end = 0; begin < all.size; begin = end) {
      end = all.end_of_choice(begin);
      const bool is_scheduled = all.moved[begin].intersects(marks_.scheduled);
      if (is_scheduled) steps_.enabled = marks_.unused;
      if (!all.moved[begin].intersects(marks_.faults)) {
        scheduled_.emplace_back(begin, end);
      } else if (!is_scheduled || keeps_mixed_) {
        append(all, begin, end, /*starts_a_choice=*/true, 1);
      }
    }
    for (const auto& [begin, end] : scheduled_)
      append(all, begin, end, begin == scheduled_.front().first, scheduled_.size());
    steps_.size = targets_.size();
    steps_.target = targets_.data();
    steps_.moved = moved_.data();
    if (coins_ == Coins::adversarial) return steps_;
    steps_.first = first_.data();
    steps_.probability = probabilities_.data();
    steps_.joined = std::max<std::size_t>(scheduled_.size(), 1);
    return steps_;
  }

 private:
  void append(const Steps& all, std::size_t begin, std::size_t end, bool starts_a_choice,
              std::size_t one_of) {
    for (std::size_t i = begin; i < end; ++i) {
      targets_.push_back(all.target[i]);
      moved_.push_back(all.moved[i].intersects(marks_.scheduled) ? all.moved[i] | marks_.unused
                                                                 : all.moved[i]);
      first_.push_back(starts_a_choice && i == begin);
      probabilities_.push_back(all.probability_of(i) / static_cast<double>(one_of));
    }
  }

  Expander expand_;
  FaultMarks marks_;
  bool keeps_mixed_;
  Coins coins_;
  std::vector<std::pair<std::size_t, std::size_t>> scheduled_;  // the choices without a fault
  CountedVector<Node> targets_;
  CountedVector<MarkSet> moved_;
  boost::container::vector<bool> first_;  // unlike std::vector<bool>, it is an array
  CountedVector<double> probabilities_;
  Steps steps_;
};

// The graph must be one whose movers pick uniformly. With `keeps_mixed`, the adversary can act only
// along with a scheduled step, and there must be at most one of those at a node.
inline Graph with_one_scheduled_choice(const Graph& graph, const FaultMarks& marks,
                                       bool keeps_mixed) {
  return {graph.size, graph.programs, [=, inner = graph.expander](Coins coins) -> Expander {
            return ScheduledChoices(inner(coins), marks, keeps_mixed, coins);
          }};
}

// Accepts the infinite executions of that graph in which the scheduler is treated fairly.
inline Acceptance fair_to_the_scheduler(const Graph& graph) {
  return {Acceptance::Rule::fair, graph.programs, Coins::random};
}

}  // namespace settle::engine
