// The steps of a model, taken for a whole block of configurations at once.
//
// A transition adds a fixed number to the index. So the nodes of a block that it leads into a set
// are some other block of that set, shifted and masked, and a vector instruction handles hundreds
// of them. A fixpoint is found by passes over the blocks, in place, which skip those whose
// neighbours have not changed. The edges within a block are taken several times in a row, while it
// is in the cache. A set costs at most a little more than one bit for each node.
#pragma once

#include "checker/exhaustion/blocks/block_relation.h"
#include "checker/exhaustion/blocks/block_schedule.h"
#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/steps/mark_layout.h"

namespace settle::engine {

// The work that passes over blocks may still take before a search that goes node by node would be
// cheaper. Work is counted in LineEdges.
class BlockBudget {
 public:
  // `node_work` is about what that search would spend on one node. Before the first, it would make
  // tables and go through sets of all the nodes.
  BlockBudget(const BlockLayout& layout, std::uint64_t node_work, Node nodes)
      : least_(node_work * (2 * std::uint64_t{layout.blocks} + layout.nodes() / 1024 + 64 +
                            tuning_of(layout.context).large_product)),
        node_work_(node_work),
        left_(least_ + node_work * nodes) {}

  // Adds the work that the other search would have spent on nodes that are now decided.
  void earn(Node nodes) { left_ += 2 * node_work_ * nodes; }
  // Caps the budget at what the other search would spend on the remaining nodes.
  void limit_to(Node nodes) { left_ = std::min(left_, least_ + node_work_ * nodes); }
  void spend(std::uint64_t work) {
    if (work > left_) throw BlocksTooCostly();
    left_ -= work;
  }

 private:
  std::uint64_t least_;
  std::uint64_t node_work_;
  std::uint64_t left_;
};

// All its members may throw BlocksTooCostly.
class BlockGraph {
 public:
  struct Label {
    static constexpr int no_coins = -1;

    MarkSet moved;
    int toss = no_coins;  // the outcomes of one alternative with coins share a number
  };
  // Some of the edges. Those from the ignored nodes, if any are given, do not count. Nor do those
  // between different parts, if each block is given one.
  struct Edges {
    bool connect(Block from, Block to) const {
      return part_of == nullptr || part_of[from] == part_of[to];
    }

    const BlockRelation* relation = nullptr;
    const BlockSet* ignored = nullptr;
    const Block* part_of = nullptr;
  };
  using EdgeSets = std::span<const Edges>;

  // With a top_rotation, its nodes are those of that quotient.
  BlockGraph(const BlockSteps& steps, const MarkLayout& marks, const Indexing& indexing,
             const Symmetry* rotation, Context& context);

  const BlockLayout& layout() const { return layout_; }
  Context& context() const { return context_; }
  const std::vector<Label>& labels() const { return labels_; }  // by transition
  MarkSet constraints() const { return constraints_; }
  BlockSet set_of(const NodeSet& nodes) const { return {layout_, nodes}; }

  Edges edges() const { return {all_}; }
  Edges edges_with(const std::function<bool(const Label&)>& wanted);
  Edges reversed_edges();
  Edges reversed_edges_with(const std::function<bool(const Label&)>& wanted);
  // A graph with a node for each block, and an edge wherever there is one between two members.
  Graph between_blocks(Edges edges, const BlockSet& set) const;

  // The members of `among` with no edge to a target.
  BlockSet without_edge_into(Edges edges, const BlockSet& among, const BlockSet& targets);
  // EG: shrinks the set to its greatest subset in which every member has an edge to a member.
  void exists_globally(EdgeSets edges, BlockSet& set, BlockBudget& budget);
  // E[within U set]: adds the nodes of `within`, a superset, that have a path in it to the set.
  // With `earns`, each added node raises the budget.
  void exists_until(EdgeSets edges, BlockSet& set, const BlockSet& within, BlockBudget& budget,
                    bool earns);

  // One step of a fixpoint that is not found in place.
  struct Lookup {
    Edges edges;
    const BlockSet* targets = nullptr;
    std::uint64_t changed_since = 0;  // as a time in `changed_at` below
  };
  // EX: sets `next` to the members of `set` with an edge to the
  // targets of some lookup. A block is copied unchanged unless one of its neighbours has changed.
  // The nodes of `kept`, if it is given, stay in any case.
  // Calls dropped(block, words) with the members that a block loses.
  void exists_next(std::span<const Lookup> lookups, const BlockSet& set, BlockSet& next,
                   const CountedVector<std::uint64_t>& changed_at, BlockBudget& budget,
                   const std::function<void(Block, const std::uint64_t*)>& dropped,
                   const BlockSet* kept = nullptr);

 private:
  class Worker;

  const BlockRelation& relation_of(const std::vector<const SymbolicTransition*>& transitions);
  Edges edges_among(const std::vector<SymbolicTransition>& transitions,
                    const std::function<bool(const Label&)>& wanted);
  template <class IsOpen, class Update>
  void repeat_passes(EdgeSets edges, const BlockSet& set, const IsOpen& is_open,
                     const Update& update, const std::function<void(std::uint64_t, Node)>& account);

  const BlockSteps& steps_;
  Context& context_;
  BlockLayout layout_;
  BlockPatterns patterns_;
  BlockRotations rotations_;
  MarkSet constraints_;
  std::vector<Label> labels_;
  std::optional<std::vector<SymbolicTransition>> reversed_;
  std::map<std::vector<const SymbolicTransition*>, BlockRelation> relations_;
  const BlockRelation* all_ = nullptr;
  std::optional<BlockSchedule> schedule_;
};

// The sources and all that they lead to, or with `backwards` all that lead to them. If a region is
// given, it has the sources and the search keeps to it.
// If `complete` is false, the budget ran out and only some of those nodes were found.
struct BlockReach {
  NodeSet nodes;
  bool complete = false;
};
BlockReach reach_in_blocks(BlockGraph& graph, const NodeSet& sources, const NodeSet* region,
                           bool backwards);

}  // namespace settle::engine
