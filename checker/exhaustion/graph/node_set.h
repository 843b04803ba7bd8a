// A set of nodes, one bit each. Threads may share one through test, claim and drop.
//
// An operation on whole sets writes only the words that change, so the pages of a sparse set that
// have no member cost no memory.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <memory>
#include <optional>

#include "checker/exhaustion/graph/graph.h"
#include "checker/runtime/memory.h"

namespace settle {
class Context;
}

namespace settle::engine {

class NodeSet {
 public:
  NodeSet() = default;
  // The threads of the context, if one is given, share the operations on this set and on those
  // that are made from it. It must outlive them all.
  explicit NodeSet(Node size, const Context* context = nullptr)
      : size_(size), context_(context), words_(size / 64 + 2) {}
  static NodeSet all(Node size, const Context* context = nullptr);
  static NodeSet only(Node node, Node size);
  NodeSet(const NodeSet& other);
  NodeSet(NodeSet&&) = default;
  NodeSet& operator=(const NodeSet& other) { return *this = NodeSet(other); }
  NodeSet& operator=(NodeSet&&) = default;
  ~NodeSet() = default;

  Node size() const { return size_; }
  // A copy of the pointer to the bits, which a tight loop can keep in a register.
  struct View {
    bool test(Node node) const {
      return (std::atomic_ref(words[node / 64]).load(std::memory_order_acquire) >> node % 64 & 1) !=
             0;
    }

    std::uint64_t* words;
  };
  View view() const { return {words_.data()}; }
  // Bit i of word w is node 64 * w + i. A spare word of zeros follows the last one.
  std::uint64_t* words() const { return words_.data(); }

  bool test(Node node) const { return view().test(node); }
  // Adds the node, and says whether this call was the one that did.
  bool claim(Node node) { return !test(node) && (word(node).fetch_or(bit(node)) & bit(node)) == 0; }
  void drop(Node node) { word(node).fetch_and(~bit(node), std::memory_order_release); }
  // Not atomic: no other thread may use the word that holds the node.
  void set(Node node) { words_[node / 64] |= bit(node); }

  // The least member in [from, end), or else `end`.
  Node next(Node from, Node end) const { return next_shared(*this, from, end); }
  // The same for the members that `other` has too.
  Node next_shared(const NodeSet& other, Node from, Node end) const {
    while (from < end) {
      const std::uint64_t rest = (word(from).load() & other.word(from).load()) >> (from % 64);
      if (rest != 0) return std::min(from + std::countr_zero(rest), end);
      from += 64 - from % 64;
    }
    return end;
  }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (Node node = next(0, size_); node < size_; node = next(node + 1, size_)) visit(node);
  }
  std::optional<Node> least() const;
  bool empty() const { return !intersects(*this); }
  Node count() const;
  bool intersects(const NodeSet& other) const;
  bool is_subset_of(const NodeSet& other) const;
  bool operator==(const NodeSet& other) const;

  NodeSet& operator|=(const NodeSet& other);
  NodeSet& operator&=(const NodeSet& other);
  NodeSet& operator-=(const NodeSet& other);
  NodeSet operator|(const NodeSet& other) const&;
  NodeSet operator&(const NodeSet& other) const&;
  NodeSet operator-(const NodeSet& other) const&;
  NodeSet operator|(const NodeSet& other) && { return std::move(*this |= other); }
  NodeSet operator&(const NodeSet& other) && { return std::move(*this &= other); }
  NodeSet operator-(const NodeSet& other) && { return std::move(*this -= other); }
  NodeSet operator~() const { return all(size_, context_) - *this; }

  // Calls visit(begin, end) in parallel, on runs of words that cover the set.
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    if (context_ == nullptr || words_.size() <= words_in_run) return visit(0, words_.size());
    share_runs(visit);
  }

  // `fill` adds the nodes [to, to + count). `repeat` copies that many bits from `from`, before
  // `to`. None of those nodes may be a member yet.
  void fill(Node to, Node count);
  void repeat(Node to, Node count, Node from);

 private:
  // Two threads should seldom touch a huge page first at the same time.
  static constexpr std::size_t words_in_run = std::size_t{1} << 18;

  static std::uint64_t bit(Node node) { return std::uint64_t{1} << (node % 64); }
  std::atomic_ref<std::uint64_t> word(Node node) const {
    return std::atomic_ref(words_[node / 64]);
  }
  void share_runs(const std::function<void(std::size_t, std::size_t)>& visit) const;
  template <class Operation>
  NodeSet& combine(const NodeSet& a, const NodeSet& b);
  template <class Operation>
  bool has_any(const NodeSet& other) const;
  template <class Bits>
  void write(Node to, Node count, const Bits& bits_at);

  Node size_ = 0;
  const Context* context_ = nullptr;
  ZeroedArray<std::uint64_t> words_;  // with a spare one, so that any 64 bits can be read at once
};

using SharedSet = std::shared_ptr<const NodeSet>;

}  // namespace settle::engine
