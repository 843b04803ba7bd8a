// A few nodes of a large graph that no edge leaves, numbered from 0 in their order.
//
// Every set over them is small, so a claim about the legitimate configurations costs what their
// number warrants, however large the product is.
#pragma once

#include <span>
#include <stdexcept>

#include "checker/exhaustion/graph/node_set.h"
#include "core/base/hash.h"

namespace settle::engine {

class Subgraph {
 public:
  explicit Subgraph(const NodeSet& members) : base_size_(members.size()) {
    members.for_each([&](Node node) { members_.push_back(node); });
    slots_.resize(std::bit_ceil(2 * members_.size() + 1));
    for (std::uint32_t number = 0; number < members_.size(); ++number) {
      Node slot = mix(members_[number], 0) >> 24;
      while (slots_[slot & (slots_.size() - 1)] != 0) ++slot;
      slots_[slot & (slots_.size() - 1)] = number + 1;
    }
  }

  Node size() const { return members_.size(); }
  std::span<const Node> members() const { return members_; }
  NodeSet lift(const NodeSet& base_nodes) const {
    NodeSet nodes(size());
    for (Node node = 0; node < size(); ++node) {
      if (base_nodes.test(members_[node])) nodes.set(node);
    }
    return nodes;
  }

  NodeSet project(const NodeSet& nodes) const {
    NodeSet base_nodes(base_size_);
    nodes.for_each([&](Node node) { base_nodes.set(members_[node]); });
    return base_nodes;
  }

  // It must outlive the result.
  Graph graph(const Graph& base) const {
    return renumbered(
        base, size(), [this](Node node) { return members_[node]; },
        [this](Node node) { return number_of(node); });
  }

 private:
  Node number_of(Node member) const {
    for (Node slot = mix(member, 0) >> 24;; ++slot) {
      const std::uint32_t entry = slots_[slot & (slots_.size() - 1)];
      if (entry == 0) throw std::logic_error("a step left the subgraph");
      if (members_[entry - 1] == member) return entry - 1;
    }
  }

  Node base_size_;
  CountedVector<Node> members_;
  CountedVector<std::uint32_t> slots_;  // a hash table of 1 + their numbers
};

}  // namespace settle::engine
