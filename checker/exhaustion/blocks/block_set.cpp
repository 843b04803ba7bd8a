#include "checker/exhaustion/blocks/block_set.h"

#include <cassert>
#include <span>

#include "checker/exhaustion/tuning.h"
#include "core/base/vector_unit.h"

namespace settle::engine {
namespace {

// Sets `count` words to the bits of `from` that begin at `shift`. Says whether any is set.
FOR_EACH_VECTOR_UNIT
bool read_shifted(std::uint64_t* to, const std::uint64_t* from, Node shift, Node count) {
  std::uint64_t any = 0;
  for (Node i = 0; i < count; ++i)
    any |= to[i] = from[i] >> shift | from[i + 1] << 1 << (63 - shift);
  return any != 0;
}

}  // namespace

BlockLayout::BlockLayout(const Indexing& of_model, int first_inner_level, Node nodes,
                         const Context& of_search)
    : indexing(of_model), context(of_search), inner_level(first_inner_level) {
  for (int level = inner_level; level < indexing.cells(); ++level) bits *= place(level).size;
  lines = (bits + bits_in_line - 1) / bits_in_line;
  blocks = static_cast<Block>(nodes / bits);
  assert(nodes % bits == 0 && lines <= most_lines);
}

void BlockLayout::for_each_run(const std::function<void(Block, Block)>& visit) const {
  const Node length = tuning::blocks_per_task;
  context.parallel_for((blocks + length - 1) / length, [&](Node run, int /*worker*/) {
    context.poll();
    const auto begin = static_cast<Block>(run * length);
    visit(begin, begin + std::min(blocks - begin, tuning::blocks_per_task));
  });
}

BlockSet::BlockSet(const BlockLayout& layout, std::shared_ptr<BlockPool> pool)
    : layout_(&layout),
      pool_(pool ? std::move(pool)
                 : std::make_shared<BlockPool>(layout.bits, layout.lines, layout.blocks)),
      entries_(layout.blocks) {}

BlockSet::BlockSet(const BlockLayout& layout) : BlockSet(layout, layout.pool.lock()) {
  layout.pool = pool_;
}

BlockSet BlockSet::apart(const BlockLayout& layout) { return {layout, nullptr}; }

BlockSet::BlockSet(const BlockLayout& layout, const NodeSet& nodes) : BlockSet(layout) {
  const Node last_word = (layout.bits - 1) / 64;
  layout.for_each_run([&](Block begin, Block end) {
    BlockBuffer buffer;
    std::uint64_t* const to = buffer.words();
    for (Block block = begin; block < end; ++block) {
      const Node first = block * layout.bits;
      if (!read_shifted(to, nodes.words() + first / 64, first % 64, last_word + 1)) continue;
      to[last_word] &= ~std::uint64_t{0} >> (63 - (layout.bits - 1) % 64);
      assign(block, to);
    }
  });
  assert(count() == nodes.count());
}

BlockSet BlockSet::all(const BlockLayout& layout) {
  BlockSet set(layout);
  std::fill_n(set.entries_.data(), layout.blocks,
              Entry{BlockPool::full, static_cast<std::uint32_t>(layout.bits)});
  return set;
}

BlockSet& BlockSet::operator=(BlockSet&& other) noexcept {
  BlockSet taken(std::move(other));
  std::swap(layout_, taken.layout_);
  std::swap(pool_, taken.pool_);
  std::swap(entries_, taken.entries_);
  return *this;
}

BlockSet::~BlockSet() {
  if (pool_.use_count() <= 1) return;
  for (Block block = 0; block < entries_.size(); ++block)
    pool_->give_back(block, entries_[block].slot);
}

BlockSet BlockSet::copy() const {
  BlockSet other(*layout_, pool_);
  for (Block block = 0; block < layout_->blocks; ++block)
    pool_->share((other.entries_[block] = entries_[block]).slot);
  return other;
}

void BlockSet::replace(Block block, Entry entry) {
  pool_->give_back(block, std::exchange(entries_[block], entry).slot);
}

void BlockSet::write(Block block, BlockKernels::Change change, const std::uint64_t* a,
                     const std::uint64_t* b) {
  Entry& entry = entries_[block];
  // A slot that is given back here has other users, so its bits stay.
  if (!pool_->has_one_user(entry.slot)) replace(block, {pool_->take(block)});
  entry.count = change(pool_->words(entry.slot), a, b, layout_->lines);
  if (entry.count == 0 || entry.count == layout_->bits)
    replace(block, {entry.count == 0 ? BlockPool::empty : BlockPool::full, entry.count});
}

void BlockSet::assign(Block block, const BlockSet& other) {
  if (shares(block, other)) return;
  pool_->share(other.entries_[block].slot);
  replace(block, other.entries_[block]);
}

void BlockSet::assign(Block block, const std::uint64_t* a, const std::uint64_t* b) {
  write(block, BlockKernels::best().count_without, a, b);
}

void BlockSet::assign(Block block, const std::uint64_t* bits) {
  assign(block, bits, pool_->words(BlockPool::empty));
}

void BlockSet::add(Block block, const std::uint64_t* bits) {
  write(block, BlockKernels::best().count_with, words(block), bits);
}

NodeSet BlockSet::nodes() const {
  NodeSet set(layout_->nodes(), &layout_->context);
  layout_->for_each_run([&](Block begin, Block end) {
    for (Block block = begin; block < end; ++block) {
      if (count(block) == 0) continue;
      const Node first = block * layout_->bits;
      std::uint64_t* const to = set.words() + first / 64;
      // Only its first word can have bits of the block before it.
      const std::uint64_t earlier = first % 64 == 0 ? 0 : *to;
      read_shifted(to, words(block) - (first % 64 == 0 ? 0 : 1), -first % 64,
                   (first % 64 + layout_->bits + 63) / 64);
      *to |= earlier;
    }
  });
  assert(set.count() == count());
  return set;
}

Node BlockSet::count() const {
  Node total = 0;
  for (const Entry entry : std::span(entries_.data(), entries_.size())) total += entry.count;
  return total;
}

bool BlockSet::empty() const {
  return std::ranges::none_of(std::span(entries_.data(), entries_.size()), &Entry::count);
}

BlockSet& BlockSet::operator-=(const BlockSet& other) {
  layout_->for_each_run([&](Block begin, Block end) {
    for (Block block = begin; block < end; ++block) {
      if (count(block) == 0 || other.count(block) == 0) continue;
      if (shares(block, other) || other.count(block) == layout_->bits) {
        replace(block, {});
      } else {
        assign(block, words(block), other.words(block));
      }
    }
  });
  return *this;
}

BlockSet& BlockSet::operator|=(const BlockSet& other) {
  layout_->for_each_run([&](Block begin, Block end) {
    for (Block block = begin; block < end; ++block) {
      if (other.count(block) == 0 || count(block) == layout_->bits) continue;
      if (count(block) == 0 || shares(block, other)) {
        assign(block, other);
      } else {
        add(block, other.words(block));
      }
    }
  });
  return *this;
}

}  // namespace settle::engine
