#include "checker/exhaustion/blocks/block_set.h"

#include <cassert>
#include <numeric>

#include "checker/exhaustion/tuning.h"

namespace settle::engine {

BlockLayout::BlockLayout(const Indexing& of_model, int first_inner_level, Node nodes)
    : indexing(of_model), inner_level(first_inner_level) {
  for (int level = inner_level; level < indexing.cells(); ++level) bits *= place(level).size;
  lines = (bits + bits_in_line - 1) / bits_in_line;
  blocks = static_cast<Block>(nodes / bits);
  assert(nodes % bits == 0 && lines <= most_lines);
}

BlockSet::BlockSet(const BlockLayout& layout, std::size_t stride)
    : layout_(&layout),
      stride_(stride),
      words_((layout.blocks - 1) * stride + layout.words() + 2 * words_in_line),
      counts_(layout.blocks) {}

BlockSet::BlockSet(const BlockLayout& layout) : BlockSet(layout, layout.words() + words_in_line) {}

BlockSet BlockSet::all(const BlockLayout& layout) {
  BlockSet set(layout, 0);
  std::copy_n(NodeSet::all(layout.bits).words(), (layout.bits + 63) / 64, set.words(0));
  std::fill_n(set.counts_.data(), layout.blocks, layout.bits);
  return set;
}

void BlockSet::add(Block block, const std::uint64_t* bits) {
  counts_[block] =
      BlockKernels::best().count_with(words(block), words(block), bits, layout_->lines);
}

BlockSet::BlockSet(const BlockLayout& layout, const NodeSet& nodes, const Context& context)
    : BlockSet(layout) {
  const Node last_word = (layout.bits - 1) / 64;
  context.parallel_for(
      (layout.blocks + tuning::blocks_per_task - 1) / tuning::blocks_per_task,
      [&](Node part, int /*worker*/) {
        context.poll();
        const Node end = std::min<Node>(layout.blocks, (part + 1) * tuning::blocks_per_task);
        BlockBuffer buffer;
        std::uint64_t* const to = buffer.words();
        for (auto block = static_cast<Block>(part * tuning::blocks_per_task); block < end;
             ++block) {
          const std::uint64_t* const from = nodes.words() + block * layout.bits / 64;
          const Node shift = block * layout.bits % 64;
          for (Node i = 0; i <= last_word; ++i)
            to[i] = from[i] >> shift | from[i + 1] << 1 << (63 - shift);
          to[last_word] &= ~std::uint64_t{0} >> (63 - (layout.bits - 1) % 64);
          if (std::all_of(to, to + last_word + 1, std::logical_not())) continue;
          assign(block, to);
        }
      });
  assert(count() == nodes.count());
}

void BlockSet::assign(Block block, const std::uint64_t* bits) {
  alignas(64) static constexpr std::uint64_t nothing[most_lines * words_in_line] = {};
  counts_[block] = BlockKernels::best().count_without(words(block), bits, nothing, layout_->lines);
}

BlockSet BlockSet::copy() const {
  BlockSet other(*layout_);
  for (Block block = 0; block < layout_->blocks; ++block) other.assign(block, *this);
  return other;
}

void BlockSet::assign(Block block, const BlockSet& other) {
  if (counts_[block] != 0 || other.counts_[block] != 0)
    std::copy_n(other.words(block), layout_->words(), words(block));
  counts_[block] = other.counts_[block];
}

NodeSet BlockSet::nodes() const {
  NodeSet set(layout_->nodes());
  const Node used_words = (layout_->bits + 63) / 64;
  for (Block block = 0; block < layout_->blocks; ++block) {
    if (counts_[block] == 0) continue;
    const std::uint64_t* const from = words(block);
    std::uint64_t* const to = set.words() + block * layout_->bits / 64;
    const Node shift = block * layout_->bits % 64;
    // The words before and after the block are zeros.
    for (Node i = 0; i <= used_words; ++i)
      to[i] |= from[i] << shift | *(from + i - 1) >> 1 >> (63 - shift);
  }
  assert(set.count() == count());
  return set;
}

Node BlockSet::count() const {
  return std::accumulate(counts_.data(), counts_.data() + counts_.size(), Node{0});
}

BlockSet& BlockSet::operator-=(const BlockSet& other) {
  for (Block block = 0; block < layout_->blocks; ++block) {
    if (counts_[block] == 0 || other.counts_[block] == 0) continue;
    counts_[block] = BlockKernels::best().count_without(words(block), words(block),
                                                        other.words(block), layout_->lines);
  }
  return *this;
}

BlockSet& BlockSet::operator|=(const BlockSet& other) {
  for (Block block = 0; block < layout_->blocks; ++block) {
    if (other.counts_[block] != 0) add(block, other.words(block));
  }
  return *this;
}

}  // namespace settle::engine
