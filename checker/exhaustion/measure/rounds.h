// What a longest path in rounds must know of a node beside its time.
//
// The plain method pairs each node with the set of constraints that the round still waits for. But
// a smaller set can only make the execution count more, and by one round at most. So a node keeps
// its time with a fresh round, and a short list of sets: the time is one more if the round waits
// for no member of some set in the list. That takes one pass over the edges, and no product.
#pragma once

#include <algorithm>
#include <span>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/measure/node_times.h"
#include "checker/exhaustion/measure/set_lists.h"

namespace settle::engine {

class RoundSlack {
 public:
  RoundSlack(Node size, const Context& context)
      : numbers_(size), lists_(context), scratch_(context) {}

  // Whether the time from the node is one more when the round waits only for `waiting`, which may
  // name constraints that are disabled there. That is so at each node that has not been given a
  // list.
  bool gains(Node node, MarkSet waiting) const {
    MarkSet lone;
    return std::ranges::any_of(lists_.list_of(number_at(node), lone),
                               [&](MarkSet set) { return !set.intersects(waiting); });
  }

  // Initializes a node on a cycle with the least list, from which `update` iterates to a fixpoint.
  void reset(Node node, MarkSet enabled, int worker) { store(node, {&enabled, 1}, worker); }

  struct Update {
    std::uint64_t time = 0;
    bool changed = false;  // the node's list is not what it was
  };
  // Works out the time and the list of a node from those of its targets with the greatest time.
  Update update(Node node, const Steps& steps, const NodeTimes& all_times, int worker) {
    Scratch& scratch = scratch_[worker];
    if (scratch.best.size() < steps.size) scratch.best.resize(steps.size);
    const NodeTimes::View times = all_times.view();
    // No branch depends on a time, so that the loads of all times are under way at once.
    std::uint32_t* const best = scratch.best.data();
    const Node* const target = steps.target;
    std::size_t count = 0;
    std::uint32_t time = 0;
    for (std::size_t i = 0, size = steps.size; i < size; ++i) {
      const std::uint32_t later = times[target[i]];
      count &= -std::size_t{later <= time};
      time = std::max(time, later);
      best[count] = static_cast<std::uint32_t>(i);
      count += later == time ? 1 : 0;
    }
    const std::span<MarkSet> sets = sets_before(steps, {best, count}, scratch.sets);
    if (sets.empty()) return {std::uint64_t{time} + 1, store(node, {&steps.enabled, 1}, worker)};
    return {time, store(node, keep_minimal(sets), worker)};
  }

 private:
  struct Scratch {
    CountedVector<std::uint32_t> best;
    CountedVector<MarkSet> sets;
  };

  // The enabled constraints, and then each set in the lists of these edges' targets as it is before
  // the edge. The result is empty if one of the latter is, since then even a fresh round gains.
  std::span<MarkSet> sets_before(const Steps& steps, std::span<const std::uint32_t> edges,
                                 CountedVector<MarkSet>& sets) const {
    if (sets.empty()) sets.resize(1);
    sets.front() = steps.enabled;
    std::size_t count = 1;
    for (const std::uint32_t edge : edges) {
      MarkSet lone;
      const SetLists::List later = lists_.list_of(number_at(steps.target[edge]), lone);
      if (sets.size() < count + later.size()) sets.resize(2 * (count + later.size()));
      const MarkSet still_waiting = steps.enabled - steps.moved[edge];
      for (const MarkSet set : later) {
        if ((sets[count++] = set & still_waiting).empty()) return {};
      }
    }
    return {sets.data(), count};
  }

  // Moves the sets that contain no other one to the front, once each and in ascending order. The
  // first set must contain all the others.
  static std::span<MarkSet> keep_minimal(std::span<MarkSet> sets) {
    if (sets.front().bits() >> MarkSet::inline_marks != 0)
      return keep_minimal(sets, std::identity(), std::identity());
    return keep_minimal(
        sets, [](MarkSet set) { return set.bits(); },
        [](std::uint64_t bits) { return MarkSet::of_bits(bits); });
  }
  // The least set that is left contains no other. With plain words, no branch depends on a set.
  template <class Unpack, class Pack>
  static std::span<MarkSet> keep_minimal(std::span<MarkSet> sets, Unpack unpack, Pack pack) {
    const auto greatest = unpack(sets.front());
    auto least = greatest;
    for (const MarkSet set : sets) least = std::min(least, unpack(set));
    std::size_t kept = 0;
    for (std::size_t end = sets.size(); kept < end; ++kept) {
      const auto minimal = std::exchange(least, greatest);
      const std::size_t old_end = std::exchange(end, kept);
      for (std::size_t i = kept; i < old_end; ++i) {
        const auto set = unpack(sets[i]);
        const bool stays = (set & minimal) != minimal;
        sets[end] = pack(set);
        end += stays ? 1 : 0;
        least = std::min(least, stays ? set : greatest);
      }
      sets[end++] = sets[kept];
      sets[kept] = pack(minimal);
    }
    return sets.first(kept);
  }

  SetLists::Number number_at(Node node) const {
    return std::atomic_ref(numbers_[node]).load(std::memory_order_acquire);
  }
  bool store(Node node, SetLists::List list, int worker) {
    const SetLists::Number number = lists_.number_of(list, worker);
    const bool changed = number != number_at(node);
    std::atomic_ref(numbers_[node]).store(number, std::memory_order_release);
    return changed;
  }

  ZeroedArray<SetLists::Number> numbers_;
  SetLists lists_;
  PerWorker<Scratch> scratch_;
};

}  // namespace settle::engine
