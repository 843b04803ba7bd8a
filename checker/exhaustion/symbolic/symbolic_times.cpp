#include "checker/exhaustion/symbolic/symbolic_times.h"

#include <algorithm>
#include <map>
#include <vector>

#include "checker/exhaustion/measure/layers.h"

namespace settle::engine {
namespace {

// Layer t has the waiting nodes at which some execution has taken t or more.
class SymbolicLayers {
 public:
  SymbolicLayers(const SymbolicGraph& graph, const DiagramSet& waiting, Unit unit, MarkSet counted)
      : layers_{waiting} {
    const Model& model = graph.space().model();
    if (unit == Unit::steps && !(graph.choice().environment && model.has_environment())) {
      by_cost_.emplace(1, graph);
      return;
    }
    Terms& terms = model.terms();
    const Term cost = unit == Unit::moves ? graph.count_of(counted) : graph.has(counted);
    for (std::int64_t time = 0; time <= terms.bounds(cost).high; ++time) {
      const SymbolicGraph steps = graph.where(terms.equal(cost, terms.constant(time)));
      if (!steps.steps().has_steps(steps.choice())) continue;
      if (time == 0) {
        free_ = steps;
      } else {
        by_cost_.emplace(time, steps);
      }
    }
  }

  std::int64_t greatest_cost() const { return by_cost_.empty() ? 0 : by_cost_.rbegin()->first; }

  // All the images of the last layer are taken together, since they share most of their work.
  NextLayer add_layer() {
    const std::int64_t time = std::ssize(layers_) - 1;
    const DiagramSet last = layers_.back();
    arrivals_.resize(time + greatest_cost() + 2, space().set(DiagramTable::nowhere));
    for (const auto& [cost, steps] : by_cost_) {
      const DiagramSet after = steps.post(last);
      for (std::int64_t then = time == 0 ? 1 : time + cost; then <= time + cost; ++then)
        arrivals_[then] |= after;
    }
    const DiagramSet next = arrivals_[time + 1] & last;
    if (next.empty()) return NextLayer::empty;
    layers_.push_back(free_ ? free_->reached_from(next, last) : next);
    arrivals_[time] &= last;  // a trace needs no more of it
    return layers_.back() == last ? NextLayer::the_same : NextLayer::smaller;
  }

  LongestWalk longest() const {
    SymbolicSpace& space = this->space();
    // The last step that takes time may leave the waiting nodes.
    std::int64_t total = std::ssize(arrivals_) - 1;
    while (total > 0 && arrivals_[total].empty()) --total;
    SymbolicWalk walk(space.least(total == 0 ? layers_.front() : arrivals_[total]));
    for (std::int64_t time = total; time > 0;) {
      if (free_ && time < total) walk.walk_from(*free_, arrivals_[time] & layer(time), layer(time));
      const DiagramSet here = space.only(walk.states.front());
      const auto& [cost, steps] = *std::ranges::find_if(by_cost_, [&](const auto& entry) {
        return entry.second.pre(here).intersects(layer(time - entry.first));
      });
      walk.step_from(steps, layer(time -= cost));
    }
    return {total, std::move(walk)};
  }

 private:
  SymbolicSpace& space() const { return layers_.front().space(); }

  DiagramSet layer(std::int64_t time) const {
    if (time >= std::ssize(layers_)) return space().set(DiagramTable::nowhere);
    return layers_[std::max<std::int64_t>(time, 0)];
  }

  std::optional<SymbolicGraph> free_;
  std::map<std::int64_t, SymbolicGraph> by_cost_;
  std::vector<DiagramSet> layers_;
  // Where a step that takes time ends, once an execution has taken so much or more.
  std::vector<DiagramSet> arrivals_;
};

// The nodes whose digit for each constraint compares so with that of `state`.
template <class Compare>
DiagramSet served(SymbolicSpace& space, const Compare& compare, const Assignment& state) {
  std::vector<int> levels = space.levels().of_constraint;
  std::ranges::sort(levels, std::greater());
  Diagram set = DiagramTable::everywhere;
  for (const int level : levels) {
    set = space.both(
        set, space.with_digit(level, [&](std::size_t d) { return compare(d, state[level]); }));
  }
  return space.set(set);
}

// A round may be taken to end later than it does, since that can only make an execution count fewer
// of them. So the nodes after k rounds or more are one reachability question away from those after
// k - 1.
std::optional<LongestWalk> most_rounds(const SymbolicGraph& graph, const DiagramSet& waiting) {
  SymbolicSpace& space = graph.space();
  const SymbolicGraph product = graph.with_round();
  const std::size_t levels = space.levels().widths.size();
  const DiagramSet fresh = served(space, std::less_equal(), Assignment(levels, 0));
  const DiagramSet complete = served(space, std::greater_equal(), Assignment(levels, 1));
  std::vector<bool> is_of_round(levels);
  for (const int level : space.levels().of_constraint) is_of_round[level] = true;

  std::vector<DiagramSet> rounds;  // all the nodes of each round that can end while waiting
  DiagramSet after = waiting;
  for (;;) {
    const DiagramSet during = product.reached_from(after & fresh, after);
    const DiagramSet next = space.set(space.exists(is_of_round, (during & complete).diagram()));
    if (next == after) return std::nullopt;
    if (next.empty()) break;
    rounds.push_back(during);
    after = next;
  }

  SymbolicWalk walk(space.least(after));
  const auto time = std::ssize(rounds) + 1;
  for (; !rounds.empty(); rounds.pop_back()) {
    for (const int level : space.levels().of_constraint) walk.states.front()[level] = 1;
    while (!space.contains(fresh, walk.states.front())) {
      const Assignment& here = walk.states.front();
      walk.walk_from(
          product,
          served(space, std::less_equal(), here) - served(space, std::greater_equal(), here),
          rounds.back());
    }
  }
  return LongestWalk{time, std::move(walk)};
}

}  // namespace

std::optional<LongestWalk> longest_walk(const SymbolicGraph& graph, const DiagramSet& waiting,
                                        Unit unit, MarkSet counted) {
  if (unit == Unit::rounds) return most_rounds(graph, waiting);
  SymbolicLayers layers(graph, waiting, unit, counted);
  if (!peel_layers(layers.greatest_cost(),
                   [&](std::uint64_t /*time*/) { return layers.add_layer(); }))
    return std::nullopt;
  return layers.longest();
}

}  // namespace settle::engine
