// Sets of configurations, cut into blocks.
//
// The last few cells of the index are its inner part, and the rest is its outer part. A block has a
// bit for each value of the inner part, and is padded to whole lines.
#pragma once

#include <cassert>
#include <memory>

#include "checker/exhaustion/blocks/block_pool.h"
#include "checker/runtime/context.h"
#include "core/model/indexing.h"

namespace settle::engine {

struct BlockLayout {
  // For the first `nodes` indices, which must be whole blocks.
  BlockLayout(const Indexing& of_model, int first_inner_level, Node nodes,
              const Context& of_search);

  Node nodes() const { return bits * blocks; }
  std::size_t words() const { return lines * words_in_line; }
  const Indexing::Place& place(int level) const { return indexing.at_level(level); }
  // Calls visit(begin, end) in parallel, on runs that cover the blocks. Each begins at a multiple
  // of 64.
  void for_each_run(const std::function<void(Block, Block)>& visit) const;

  const Indexing& indexing;
  const Context& context;
  int inner_level;
  Node bits = 1;  // in one block
  std::size_t lines = 0;
  Block blocks = 0;
  mutable std::weak_ptr<BlockPool> pool;  // it lasts as long as there are sets
};

// Threads may change different blocks at once.
class BlockSet {
 public:
  explicit BlockSet(const BlockLayout& layout);  // an empty one
  BlockSet(const BlockLayout& layout, const NodeSet& nodes);
  static BlockSet all(const BlockLayout& layout);
  // An empty one that gives its memory back when it goes. It cannot be combined with other sets.
  static BlockSet apart(const BlockLayout& layout);
  BlockSet(BlockSet&&) = default;
  BlockSet& operator=(BlockSet&& other) noexcept;
  ~BlockSet();

  BlockSet copy() const;
  NodeSet nodes() const;
  Node count() const;
  bool empty() const;

  // They last until the block changes. A line of zeros lies before them and after them.
  const std::uint64_t* words(Block block) const { return pool_->words(entries_[block].slot); }
  std::uint32_t count(Block block) const { return entries_[block].count; }

  BlockSet& operator-=(const BlockSet& other);
  BlockSet& operator|=(const BlockSet& other);
  BlockSet operator-(const BlockSet& other) const { return std::move(copy() -= other); }

  // Makes one block the same as in the other set.
  void assign(Block block, const BlockSet& other);
  // Makes it the bits of `a` that are not in `b`.
  void assign(Block block, const std::uint64_t* a, const std::uint64_t* b);
  void assign(Block block, const std::uint64_t* bits);
  void add(Block block, const std::uint64_t* bits);

 private:
  struct Entry {
    BlockPool::Slot slot = BlockPool::empty;
    std::uint32_t count = 0;
  };

  BlockSet(const BlockLayout& layout, std::shared_ptr<BlockPool> pool);

  bool shares(Block block, const BlockSet& other) const {
    assert(pool_ == other.pool_);
    return entries_[block].slot == other.entries_[block].slot;
  }
  void replace(Block block, Entry entry);
  void write(Block block, BlockKernels::Change change, const std::uint64_t* a,
             const std::uint64_t* b);

  const BlockLayout* layout_;
  std::shared_ptr<BlockPool> pool_;
  ZeroedArray<Entry> entries_;
};

// The bits of one block, apart from any set.
struct BlockBuffer {
  std::uint64_t* words() { return padded + words_in_line; }

  alignas(64) std::uint64_t padded[(most_lines + 2) * words_in_line] = {};
};

}  // namespace settle::engine
