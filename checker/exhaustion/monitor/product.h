// A graph together with a monitor that remembers something of the past. Few of the pairs are
// reachable, so they are kept in the hashed store.
#pragma once

#include "checker/exhaustion/monitor/monitor.h"
#include "checker/exhaustion/space/key_store.h"

namespace settle::engine {

class Product {
 public:
  // Explores from each of the starts, with the monitor at zero.
  Product(const Graph& base, Monitor monitor, const NodeSet& starts, Context& context);

  Node size() const { return store_.size(); }
  const NodeSet& nodes() const { return nodes_; }
  Node base_of(Node node) const { return inspect(node).first; }
  NodeSet at_zero(const NodeSet& base_nodes) const;  // the pairs of these with the zero state
  NodeSet lift(const NodeSet& base_nodes) const;
  NodeSet project(const NodeSet& pairs) const;
  // `base` has the steps of the explored graph, or some of them. Its marks may say more.
  Graph graph(const Graph& base) const;

 private:
  class Stepper;
  using Words = CountedVector<std::uint64_t>;

  // A key is a base node followed by the monitor's state, in one word if both fit.
  int key_words() const { return is_packed_ ? 1 : 1 + monitor_.words(); }
  Node unpack(const std::uint64_t* key, Words& state) const;
  std::pair<Node, bool> inspect(Node node) const;  // its base node, and whether its state is zero

  Monitor monitor_;
  Context& context_;
  bool is_packed_;
  KeyStore store_;
  ZeroedArray<std::uint64_t>
      disabled_;  // the complement of the word of `enabled` at each base node, once it is known
  NodeSet nodes_;
};

}  // namespace settle::engine
