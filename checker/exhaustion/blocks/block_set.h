// Sets of configurations, cut into blocks.
//
// The last few cells of the index are its inner part, and the rest is its outer part. A block has a
// bit for each value of the inner part, and is padded to whole lines.
#pragma once

#include "checker/exhaustion/blocks/block_kernels.h"
#include "checker/exhaustion/graph/node_set.h"
#include "checker/runtime/context.h"
#include "core/model/indexing.h"

namespace settle::engine {

using Block = std::uint32_t;  // a value of the outer part

struct BlockLayout {
  // For the first `nodes` indices, which must be whole blocks.
  BlockLayout(const Indexing& of_model, int first_inner_level, Node nodes);

  Node nodes() const { return bits * blocks; }
  std::size_t words() const { return lines * words_in_line; }
  const Indexing::Place& place(int level) const { return indexing.at_level(level); }

  const Indexing& indexing;
  int inner_level;
  Node bits = 1;  // in one block
  std::size_t lines = 0;
  Block blocks = 0;
};

class BlockSet {
 public:
  explicit BlockSet(const BlockLayout& layout);  // an empty one
  BlockSet(const BlockLayout& layout, const NodeSet& nodes, const Context& context);
  // All its blocks share their storage, so it must not be changed.
  static BlockSet all(const BlockLayout& layout);

  BlockSet copy() const;
  NodeSet nodes() const;
  Node count() const;
  bool empty() const { return count() == 0; }

  // A line of zeros lies before each block and after it.
  std::uint64_t* words(Block block) const { return &words_[words_in_line + block * stride_]; }
  // The number of members in a block. Whoever writes its words must set this.
  std::uint32_t& count(Block block) const { return counts_[block]; }

  BlockSet& operator-=(const BlockSet& other);
  BlockSet& operator|=(const BlockSet& other);
  BlockSet operator-(const BlockSet& other) const { return std::move(copy() -= other); }
  // Makes one block the same as in the other set.
  void assign(Block block, const BlockSet& other);
  void assign(Block block, const std::uint64_t* bits);
  void add(Block block, const std::uint64_t* bits);

 private:
  BlockSet(const BlockLayout& layout, std::size_t stride);

  const BlockLayout* layout_;
  std::size_t stride_;
  ZeroedArray<std::uint64_t> words_;
  ZeroedArray<std::uint32_t> counts_;
};

// The bits of one block, apart from any set.
struct BlockBuffer {
  std::uint64_t* words() { return padded + words_in_line; }

  alignas(64) std::uint64_t padded[(most_lines + 2) * words_in_line] = {};
};

}  // namespace settle::engine
