// The blocks of a set, in parts that no cycle leaves.
//
// The parts are the strongly connected components of a graph that has a node for each block. So
// finding them costs far less than a search of the nodes. Once the edges between them are left out,
// a fixpoint works on all parts at once, where it would otherwise finish one after the other.
#pragma once

#include <numeric>

#include "checker/exhaustion/blocks/block_graph.h"
#include "checker/exhaustion/search/components.h"

namespace settle::engine {

class BlockParts {
 public:
  // There is one part at first.
  explicit BlockParts(BlockGraph& graph) : graph_(graph), part_of_(graph.layout().blocks) {}

  // Those that stay in their part. They follow each later split.
  BlockGraph::Edges inner(BlockGraph::Edges edges) const {
    edges.part_of = part_of_.data();
    return edges;
  }

  // The set must be a subset of the one that was last given.
  void split(const BlockSet& set, const char* pass) {
    const Graph blocks = graph_.between_blocks(inner(graph_.edges()), set);
    NodeSet open(blocks.size);
    for (Block block = 0; block < blocks.size; ++block) {
      if (set.count(block) != 0) open.set(block);
    }
    std::iota(part_of_.begin(), part_of_.end(), 0);
    const auto join = [&](const Component& component) {
      if (!component.cyclic) return true;
      for (const Node block : component.nodes)
        part_of_[block] = static_cast<Block>(component.nodes.front());
      return true;
    };
    search_components(blocks, NodeSet(open), open, {.pass = pass, .visit = join}, graph_.context());
  }

 private:
  BlockGraph& graph_;
  CountedVector<Block> part_of_;  // a part is named by one of its blocks
};

}  // namespace settle::engine
