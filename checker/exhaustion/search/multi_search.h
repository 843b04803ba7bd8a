// Breadth-first search from up to 64 sets of sources at once, with one bit for each set.
//
// It is meant for many searches of one small graph. So it keeps the edges of the first nodes that
// it expands twice. Beside those it takes 13 bytes for each node. It is for one thread.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "checker/exhaustion/graph/loops.h"

namespace settle::engine {

class MultiSearch {
 public:
  MultiSearch(const Graph& graph, const Context& context)
      : expand_{graph.expander(Coins::adversarial), context},
        most_edges_(graph.size >> 32 == 0 ? tuning::cached_edges : 0),
        reached_by_(graph.size),
        edges_at_(graph.size),
        queued_(graph.size) {}

  void add(Node node, std::uint64_t sets) {
    if ((sets & ~reached_by_[node]) == 0) return;
    if (reached_by_[node] == 0) reached_.push_back(node);
    reached_by_[node] |= sets;
    if (!std::exchange(queued_[node], true)) next_.push_back(node);
  }

  // Calls visit(node, sets) for all that the sources lead to, and is then ready for other sources.
  template <class Visit>
  void finish(const Visit& visit) {
    for (CountedVector<Node> level; !next_.empty(); level.clear()) {
      level.swap(next_);
      for (const Node node : level) {
        queued_[node] = false;
        expand(node);
      }
    }
    for (const Node node : reached_) visit(node, std::exchange(reached_by_[node], 0));
    reached_.clear();
  }

 private:
  void expand(Node node) {
    std::uint32_t& at = edges_at_[node];
    if (at > 1) {
      for (const Node target : std::span(edges_).subspan(at, edges_[at - 1]))
        add(target, reached_by_[node]);
      return;
    }
    const std::span<const Node> targets = expand_(node).targets();
    for (const Node target : targets) add(target, reached_by_[node]);
    if (std::exchange(at, 1) == 0 || edges_.size() + targets.size() >= most_edges_) return;
    edges_.push_back(static_cast<std::uint32_t>(targets.size()));
    at = static_cast<std::uint32_t>(edges_.size());
    for (const Node target : targets) edges_.push_back(static_cast<std::uint32_t>(target));
  }

  PollingExpander expand_;
  std::size_t most_edges_;
  ZeroedArray<std::uint64_t> reached_by_;
  // 0 until the node is expanded, and then 1 or where its targets begin.
  ZeroedArray<std::uint32_t> edges_at_;
  CountedVector<std::uint32_t> edges_{0};  // lists of targets, each after its length
  ZeroedArray<bool> queued_;
  CountedVector<Node> next_;
  CountedVector<Node> reached_;
};

}  // namespace settle::engine
