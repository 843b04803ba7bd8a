// The worst case in steps or moves, layer by layer over blocks.
//
// Layer k has the nodes from which some execution takes k or more before it leaves a set. It is
// made from the layers before it by one pass. The time of a node is the last layer that has it.
//
// Serialization may lose moves of the step that leaves the set. If all enabled programs can move at
// once, layer k makes up for that with the nodes at which k or more are enabled.
#pragma once

#include <cassert>
#include <deque>
#include <map>

#include "checker/exhaustion/blocks/block_graph.h"
#include "checker/exhaustion/measure/layers.h"
#include "checker/exhaustion/measure/longest.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

// The last few layers, and the times of the nodes that the earlier ones have lost.
class TimeLayers {
 public:
  TimeLayers(BlockGraph& graph, const NodeSet& nodes, Unit unit, MarkSet programs,
             bool all_may_move)
      : graph_(graph),
        everything_(BlockSet::all(graph.layout())),
        changed_at_(graph.layout().blocks) {
    const auto cost_of = [&](const BlockGraph::Label& label) -> std::size_t {
      return unit == Unit::moves ? (label.moved & programs).count() : 1;
    };
    for (const BlockGraph::Label& label : graph.labels()) {
      const std::size_t cost = cost_of(label);
      if (!edges_.contains(cost))
        edges_[cost] = graph.edges_with(
            [&](const BlockGraph::Label& other) { return cost_of(other) == cost; });
    }
    layers_.push_front(graph.set_of(nodes));
    if (all_may_move) count_enabled(programs);
  }

  // Bit i of each node's time is in the i-th set.
  std::optional<std::deque<BlockSet>> peel() {
    if (!graph_.without_edge_into(graph_.edges(), layers_.front(), everything_).empty())
      return std::nullopt;
    // Node by node, a longest path costs about twice as much as a plain visit.
    BlockBudget budget(graph_.layout(), 2 * tuning_of(graph_.context()).node_work,
                       layers_.front().count());
    graph_.context().begin_pass("longest paths, in blocks", layers_.front().count());
    const std::size_t greatest_cost = edges_.empty() ? 1 : edges_.rbegin()->first;
    const auto next_layer = [&](std::uint64_t time) {
      const bool may_shrink = add_layer(time, greatest_cost, budget) || !enabled_.empty();
      if (!enabled_.empty()) enabled_.pop_front();
      if (layers_.front().empty()) return NextLayer::empty;
      return may_shrink ? NextLayer::smaller : NextLayer::the_same;
    };
    if (!layers_.front().empty() && !peel_layers(greatest_cost, next_layer)) return std::nullopt;
    return std::move(bits_);
  }

 private:
  void count_enabled(MarkSet programs) {
    const BlockSet& nodes = layers_.front();
    for (const MarkSet program : programs.members()) {
      const BlockGraph::Edges own = graph_.edges_with(
          [&](const BlockGraph::Label& label) { return label.moved.intersects(program); });
      const BlockSet disabled = graph_.without_edge_into(own, nodes, everything_);
      enabled_.emplace_back(graph_.layout());
      for (std::size_t i = enabled_.size(); i-- > 0;)
        enabled_[i] |= (i == 0 ? nodes : enabled_[i - 1]) - disabled;
    }
  }

  // The newest layer is that of `time`. Says whether the next one is smaller.
  bool add_layer(std::uint64_t time, std::size_t greatest_cost, BlockBudget& budget) {
    const BlockLayout& layout = graph_.layout();
    while (time >> bits_.size() != 0) bits_.push_back(BlockSet::apart(layout));
    std::vector<BlockGraph::Lookup> lookups;
    for (const auto& [cost, edges] : edges_) {
      lookups.push_back({edges, cost <= time ? &layers_[cost - 1] : &everything_,
                         cost < time && enabled_.empty() ? time + 1 - cost : 0});
    }
    if (layers_.size() > greatest_cost) layers_.pop_back();
    BlockSet next(layout);
    const BlockSet& last = layers_.front();
    graph_.exists_next(
        lookups, last, next, changed_at_, budget,
        [&](Block block, const std::uint64_t* dropped) {
          for (std::uint64_t rest = time; rest != 0; rest &= rest - 1)
            bits_[std::countr_zero(rest)].add(block, dropped);
        },
        enabled_.size() > 1 ? &enabled_[1] : nullptr);
    bool changed = false;
    for (Block block = 0; block < layout.blocks; ++block) {
      assert(next.count(block) <= last.count(block));
      if (next.count(block) == last.count(block)) continue;
      changed_at_[block] = time + 1;
      changed = true;
    }
    layers_.push_front(std::move(next));
    return changed;
  }

  BlockGraph& graph_;
  BlockSet everything_;                             // the layer of 0, and of less
  std::map<std::size_t, BlockGraph::Edges> edges_;  // by their cost
  std::deque<BlockSet> layers_;                     // the last few, the newest first
  CountedVector<std::uint64_t> changed_at_;         // the last layer in which each block shrank
  std::deque<BlockSet> bits_;
  // Set i has the nodes at which i more programs are enabled than the newest layer's time, or more.
  std::deque<BlockSet> enabled_;
};

// The times from the nodes of a set, for a graph in which every edge takes time. There is no result
// if some execution can stay in the set, or if blocks do not pay.
inline std::optional<TimeBits> times_in_blocks(BlockGraph& graph, const NodeSet& nodes, Unit unit,
                                               MarkSet programs, bool all_may_move) {
  try {
    auto bits = TimeLayers(graph, nodes, unit, programs, all_may_move).peel();
    if (!bits) return std::nullopt;
    TimeBits times;
    for (; !bits->empty(); bits->pop_front()) times.push_back(bits->front().nodes());
    return times;
  } catch (const BlocksTooCostly&) {
    return std::nullopt;
  }
}

}  // namespace settle::engine
