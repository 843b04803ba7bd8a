// The configurations that a narrow `initial` leads to, kept as packed vectors.
#pragma once

#include "checker/exhaustion/space/key_store.h"
#include "checker/exhaustion/space/space.h"

namespace settle::engine {

class HashedSpace final : public Space {
 public:
  explicit HashedSpace(const SpaceBasis& basis) : Space(basis), store_(basis.indexing.words()) {}

  struct Exploration {
    bool complete = false;
    std::optional<Digits> error;  // the least of the nearest configurations that have one
  };
  // Stores all that the initial configurations lead to. It gives up past `most` of them, and at the
  // first ones with an error. Only after a complete exploration does the space have nodes.
  Exploration explore(Node most, const StepReduction& reduction);

  Node size() const override { return store_.size(); }
  NodeSet nodes() const override { return store_.nodes(); }
  std::uint64_t count(const NodeSet& set) const override { return set.count(); }
  void decode(Node node, Digits& digits) const override;
  Node locate(const Digits& digits) const override;
  Graph graph(const StepRules& rules) override;

 private:
  ColumnReader columns_of(std::span<const Node> nodes) const override;

  KeyStore store_;
};

}  // namespace settle::engine
