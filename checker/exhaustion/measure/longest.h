// The worst case in steps, moves or rounds: a longest path, found as components are finished.
#pragma once

#include "checker/exhaustion/measure/node_times.h"
#include "checker/exhaustion/measure/rounds.h"
#include "checker/exhaustion/search/fair_components.h"
#include "checker/exhaustion/search/kept_steps.h"

namespace settle::engine {

// Bit i of each node's time is in the i-th set.
using TimeBits = std::vector<NodeSet>;

// What is counted as time.
struct Clock {
  Unit unit = Unit::steps;
  // If it is given, the unit must be steps, and the edges into these nodes count in their place.
  const NodeSet* arrivals = nullptr;
  // A node takes at least the time of a step with all its enabled programs, even if the search does
  // not see that step. It is not for rounds.
  bool all_may_move = false;
};

// The steps or the moves that an edge takes, if these programs move on it.
inline int time_of_step(Unit unit, MarkSet programs) {
  return unit == Unit::moves ? programs.count() : programs.empty() ? 0 : 1;
}

struct StepMarks {
  MarkSet enabled;  // the constraints that are, before the step
  MarkSet moved;
};

// How many steps an endless execution has once those from `first` on take more than `bound`.
// marks_at(i) is asked for each of these in turn.
inline std::size_t steps_past_bound(std::size_t first,
                                    const std::function<StepMarks(std::size_t)>& marks_at,
                                    Unit unit, MarkSet programs, std::int64_t bound) {
  MarkSet waiting;
  for (std::int64_t time = 0; time <= bound;) {
    const auto [enabled, moved] = marks_at(first++);
    if (unit != Unit::rounds) {
      time += time_of_step(unit, moved & programs);
      continue;
    }
    if ((waiting &= enabled).empty()) {
      waiting = enabled;
      ++time;
    }
    waiting -= moved;
  }
  return first;
}

// For each node of a region, the most time that an execution from it can take to leave the region.
class LongestTimes {
 public:
  // Works on what the roots lead to within the region. The graph must outlive it.
  // `miss` accepts at least the cycles in which an execution may stay.
  LongestTimes(const Graph& graph, const NodeSet& roots, NodeSet region, Clock clock,
               const Acceptance& miss, Context& context);

  // Without any nodes yet.
  LongestTimes(const Graph& graph, Clock clock, Acceptance miss, Context& context);

  // From times that were found in blocks.
  LongestTimes(const Graph& graph, TimeBits times, Unit unit, Context& context);

  // Works on what the roots lead to within `open`, and takes that out of it. Any other node counts
  // with the time that it has, which is 0 if it was never added. `searched` is the graph, or has
  // enough of its steps to give the same times.
  void add(const Graph& searched, const NodeSet& roots, NodeSet& open);
  // Says that some nodes will not be added, though none on a weakly fair cycle or at an end.
  void note_that_nodes_are_left_out() {
    may_avoid_target_ = may_avoid_target_ || !miss_.unfair.empty();
  }
  const Graph& graph() const { return graph_; }

  // The cycles that take time, however often they are repeated.
  static Acceptance pumping(Unit unit, MarkSet programs);

  // Whether some cycle takes time. Then there is no maximum, and nothing below means anything.
  bool pumps() const { return pumps_; }
  // Whether it met an end, or a cycle that `miss` may accept. Then some execution may never leave.
  bool may_avoid_target() const { return may_avoid_target_; }

  std::uint32_t from(Node node) const {
    if (bits_) return from_bits(node);
    return times_.view()[node];
  }
  // From any node that was added.
  std::uint32_t longest() const { return times_.longest(); }
  // The least of the roots with the longest time.
  std::optional<Node> worst(const NodeSet& roots) const;
  // A walk that takes from(start), to the first node that `arrived` accepts after it.
  Walk walk(Node start, const std::function<bool(Node)>& arrived) const;

 private:
  bool visit(const Component& component);
  void iterate_rounds(const Component& cycles);
  bool improve(Node node, const Steps& steps, int worker);
  std::uint32_t cost(Node target, MarkSet moved) const;
  bool takes_time(const Component& cycles) const;
  std::uint32_t from_bits(Node node) const;
  bool record(Node node, std::uint64_t time);

  const Graph& graph_;
  Unit unit_;
  const NodeSet* arrivals_ = nullptr;
  bool all_may_move_ = false;
  Context& context_;
  Acceptance miss_;
  NodeTimes times_;
  std::optional<TimeBits> bits_;  // in place of times_
  RoundSlack slack_;
  PerWorker<KeptSteps> kept_steps_{
      context_, [this] { return KeptSteps(tuning_of(context_).many_pending_edges); }};
  bool pumps_ = false;
  std::atomic<bool> may_avoid_target_ = false;
};

}  // namespace settle::engine
