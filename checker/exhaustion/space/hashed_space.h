// The configurations that a narrow `initial` leads to, kept as packed vectors.
//
// It may forget some cells that no actor reads or writes. Their values in a configuration are its
// past. A node then stands for each past from whose initial configurations it is reached.
#pragma once

#include "checker/exhaustion/space/key_store.h"
#include "checker/exhaustion/space/packing.h"
#include "checker/exhaustion/space/space.h"

namespace settle::engine {

class HashedSpace final : public Space {
 public:
  // Of the terms that it is asked about, only `initial` may read a forgotten cell.
  explicit HashedSpace(const SpaceBasis& basis, const CellSet& forgotten = {});

  struct Exploration {
    bool complete = false;
    // The least of the nearest configurations that have one. Its forgotten cells are 0.
    std::optional<Digits> error;
  };
  // Stores all that the initial configurations lead to. It gives up past `most` of them, and at the
  // first ones with an error. Only after a complete exploration does the space have nodes.
  Exploration explore(Node most, const StepReduction& reduction);

  Node size() const override { return store_.size(); }
  NodeSet nodes() const override { return nodes_; }
  std::uint64_t weight(Node node) const override { return forgets() ? weights_[node].pasts : 1; }
  Count count(const NodeSet& set) const override {
    return forgets() ? Space::count(set) : set.count();
  }
  // Of the configurations that a node stands for, it gives an initial one if there is one.
  void decode(Node node, Digits& digits) const override;
  Node locate(const Digits& digits) const override;
  NodeSet select(Term condition) override;
  NodeFunction function_of(Term term) override;
  Graph graph(const StepRules& rules) override;

 private:
  using Past = std::uint32_t;
  struct Seeds {
    KeyStore::Keys keys;
    KeyStore::Keys pasts;  // of each, if cells are forgotten
  };
  struct Weight {
    std::uint32_t pasts = 0;
    Past shown = 0;
  };

  bool forgets() const { return !forgotten_.empty(); }
  int words() const { return packing_.stored.words(); }
  std::optional<Seeds> list_seeds(Node most);
  std::vector<std::vector<Node>> starts_by_past(std::span<const Node> starts,
                                                const KeyStore::Keys& pasts);
  void weigh(const std::vector<std::vector<Node>>& starts, const StepReduction& reduction);
  ColumnReader columns_of(std::span<const Node> nodes) const override;

  std::vector<int> forgotten_;
  Packing packing_;
  KeyStore store_;
  NodeSet nodes_;
  NodeSet initial_;
  KeyStore::Keys pasts_;  // each packed as a whole configuration whose other cells are 0
  ZeroedArray<Weight> weights_;
};

}  // namespace settle::engine
