// The configurations of a model as numbered nodes.
#pragma once

#include <functional>
#include <list>
#include <memory>

#include "checker/exhaustion/graph/node_set.h"
#include "checker/exhaustion/steps/mark_layout.h"
#include "checker/runtime/context.h"
#include "core/model/indexing.h"
#include "core/model/symmetry.h"

namespace settle::engine {

class BlockGraph;

// For one thread: the value of some term at a node.
using NodeFunction = std::function<std::int64_t(Node)>;

// What all the spaces of one check share.
struct SpaceBasis {
  const Model& model;
  const Indexing& indexing;
  MarkPool& marks;
  Context& context;
};

class Space {
 public:
  explicit Space(const SpaceBasis& basis) : basis_(basis) {}
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;
  virtual ~Space() = default;

  const SpaceBasis& basis() const { return basis_; }
  const Model& model() const { return basis_.model; }
  const Indexing& indexing() const { return basis_.indexing; }
  Context& context() const { return basis_.context; }
  MarkLayout layout(const StepRules& rules) const { return {model(), rules, basis_.marks}; }

  // Not every number below it needs to be a node.
  virtual Node size() const = 0;
  virtual NodeSet nodes() const { return NodeSet::all(size()); }
  // How many configurations a node stands for, and the sum of that over a set. If such a sum may
  // pass 2^64, the weights are *wide*, and `weight` must not be called.
  virtual bool has_wide_weights() const { return false; }
  virtual std::uint64_t weight(Node /*node*/) const { return 1; }
  virtual Count wide_weight(Node node) const { return weight(node); }
  virtual Count count(const NodeSet& set) const;
  virtual void decode(Node node, Digits& digits) const = 0;
  Digits digits_of(Node node) const;
  virtual Node locate(const Digits& digits) const = 0;
  // Whether its moves at a node are known to be those of an earlier actor, but for who moves.
  virtual bool repeats_earlier_actor(int /*actor*/, const Digits& /*digits*/) const {
    return false;
  }

  // These terms read cells only, and a condition holds where it is not 0. Copies of a function may
  // go to different threads.
  virtual NodeSet select(Term condition);
  // Its members are positions in the list.
  NodeSet select_among(Term condition, std::span<const Node> nodes) {
    return select_node_by_node(condition, NodeSet::all(nodes.size()), nodes.data());
  }
  virtual NodeFunction function_of(Term term);
  // Gives two nodes the same number only if each term has one value at both. It may be empty.
  // `found` gets one member of each class, in the order of their numbers.
  using MemberVisit = std::function<void(const Digits&)>;
  virtual NodeFunction classes(std::span<const Term> /*terms*/, const MemberVisit& /*found*/) {
    return {};
  }

  virtual Graph graph(const StepRules& rules) = 0;
  virtual bool has_blocks() const { return false; }
  // The same nodes in blocks, with the marks of these rules. It is null if the patterns of the
  // edges would be too large. The last few are kept for later searches.
  std::shared_ptr<BlockGraph> blocks(const BlockSteps& steps, const StepRules& rules);

 protected:
  // The members of `among` where the condition holds. With a list, member i is node list[i].
  NodeSet select_node_by_node(Term condition, const NodeSet& among, const Node* list = nullptr);
  // Makes a reader of the digits that these nodes have in a cell. It lasts until the next call from
  // the same thread.
  using ColumnReader = std::function<void(int cell, std::int64_t* digits)>;
  virtual ColumnReader columns_of(std::span<const Node> nodes) const;

 private:
  virtual const Symmetry* rotation() const { return nullptr; }  // that it is the quotient by

  SpaceBasis basis_;
  std::list<std::pair<const BlockSteps*, std::shared_ptr<BlockGraph>>> blocks_;  // the latest first
};

}  // namespace settle::engine
