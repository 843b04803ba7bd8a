// The whole product of the types, in which a configuration is its index.
//
// Nothing is stored for a configuration. Each actor has a table from the index to its local moves,
// and a successor is the index plus the deltas of the movers.
#pragma once

#include <map>

#include "checker/exhaustion/space/space.h"
#include "checker/exhaustion/space/table_graph.h"

namespace settle::engine {

class IndexedSpace final : public Space {
 public:
  // The product must not be past Chunks::max_index. Without diagrams no table is made.
  IndexedSpace(const SpaceBasis& basis, Diagrams* diagrams);

  Node size() const override { return static_cast<Node>(indexing().configurations()); }
  Count count(const NodeSet& set) const override { return set.count(); }
  void decode(Node node, Digits& digits) const override { indexing().unpack(&node, digits); }
  Node locate(const Digits& digits) const override;
  NodeSet select(Term condition) override { return select_below(condition, size()); }
  NodeSet select_below(Term condition, Node end);
  NodeFunction function_of(Term term) override;
  NodeFunction classes(std::span<const Term> terms, const MemberVisit& found) override;
  Graph graph(const StepRules& rules) override;
  bool has_blocks() const override { return true; }
  // If so, selecting by it takes a few instructions for each 64 configurations.
  bool has_diagram(Term term) { return diagrams_ != nullptr && diagrams_->build({&term, 1}); }

 private:
  ColumnReader columns_of(std::span<const Node> nodes) const override;
  const MoveTable& table_of(int actor);
  NodeSet select_below(Term condition, Node end, int& splits);
  NodeFunction tabled(Term term);

  Diagrams* diagrams_;
  std::optional<Chunks> chunks_;
  std::map<int, MoveTable> tables_;
};

}  // namespace settle::engine
