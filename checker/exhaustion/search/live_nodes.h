// The nodes that Tarjan's search has entered, and whose component it has not finished.
#pragma once

#include <cassert>
#include <span>
#include <utility>

#include "checker/exhaustion/graph/graph.h"
#include "checker/runtime/memory.h"
#include "core/base/error.h"

namespace settle::engine {

// Tarjan's stack, with a chained hash table for lookups. Nodes are popped in reverse order of their
// pushing, so each is then the head of its chain. Once the table nears the size of the graph, it
// becomes an array with an entry for each node.
class LiveNodes {
 public:
  // A position is counted from 1, and 0 means none.
  using Position = std::uint32_t;

  explicit LiveNodes(Node graph_size) : graph_size_(graph_size) {}

  Position size() const { return static_cast<Position>(nodes_.size()); }
  std::span<const Node> from(Position first) const { return std::span(nodes_).subspan(first - 1); }

  Position find(Node node) const {
    Position at = heads_[bucket(node)];
    if (is_direct_) return at;
    while (at != 0 && nodes_[at - 1] != node) at = older_[at - 1];
    return at;
  }

  Position push(Node node) {
    assert(find(node) == 0);
    if (2 * nodes_.size() >= std::size_t{1} << bits_) grow();
    nodes_.push_back(node);
    older_.push_back(std::exchange(heads_[bucket(node)], size()));
    return size();
  }

  void pop_from(Position first) {
    while (size() >= first) {
      assert(heads_[bucket(nodes_.back())] == size());
      heads_[bucket(nodes_.back())] = older_.back();
      nodes_.pop_back();
      older_.pop_back();
    }
  }

 private:
  std::size_t bucket(Node node) const {
    return is_direct_ ? node : node * 0x9e3779b97f4a7c15U >> (64 - bits_);
  }

  void grow() {
    if (bits_ == 32) throw Unfinished(Unfinished::Cause::size, "a component has over 2^31 nodes");
    const std::size_t buckets = std::size_t{1} << ++bits_;
    if (is_direct_) return;
    is_direct_ = 4 * buckets >= graph_size_;
    heads_ = ZeroedArray<Position>(is_direct_ ? graph_size_ : buckets);
    for (Position at = 1; at <= size(); ++at) {
      older_[at - 1] = std::exchange(heads_[bucket(nodes_[at - 1])], at);
    }
  }

  Node graph_size_;
  bool is_direct_ = false;
  int bits_ = 9;
  ZeroedArray<Position> heads_{std::size_t{1} << bits_};
  CountedVector<Node> nodes_;
  CountedVector<Position> older_;
};

}  // namespace settle::engine
