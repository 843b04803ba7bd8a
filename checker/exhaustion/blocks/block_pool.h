// The storage that the sets of one search share.
//
// A set names a slot for each of its blocks. Empty and full blocks have one slot each, and a copy
// shares the slots of its original until one of the two changes. So a set costs memory and time
// only where it differs from those. A slot that is given back is used again while it is still in
// the cache, and is never cleared.
#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "checker/exhaustion/blocks/block_kernels.h"
#include "checker/exhaustion/graph/node_set.h"

namespace settle::engine {

using Block = std::uint32_t;  // a value of the outer part of the index

// The search on blocks would cost more than one that goes node by node.
struct BlocksTooCostly {};

// Threads may use it at once for different blocks. Sets share a slot only for the same block.
class BlockPool {
 public:
  using Slot = std::uint32_t;
  static constexpr Slot empty = 0;
  static constexpr Slot full = 1;

  BlockPool(Node bits, std::size_t lines, Block blocks)
      : stride_((lines + 1) * words_in_line),
        chunk_slots_(std::clamp(blocks, 2 * batch, static_cast<Slot>(most_chunk_words / stride_))),
        chunks_(std::min<Node>(most_chunks, most_sets * (Node{blocks} / chunk_slots_ + 1))),
        stocks_(blocks / blocks_for_a_stock + 1) {
    add_chunk(2);
    std::copy_n(NodeSet::all(bits).words(), (bits + 63) / 64, words(full));
  }

  // A line of zeros lies before them and after them.
  std::uint64_t* words(Slot slot) const {
    return &chunks_[slot >> place_bits].words[words_in_line + place_of(slot) * stride_];
  }
  bool has_one_user(Slot slot) const { return slot > full && users(slot) == 1; }

  // A slot with one user and any bits. Throws BlocksTooCostly if there are hundreds of sets.
  Slot take(Block block) {
    Stock& stock = stocks_[block / blocks_for_a_stock];
    const std::scoped_lock lock(stock);
    if (stock.first == empty) refill(stock);
    return std::exchange(stock.first, std::exchange(users(stock.first), 1));
  }
  void share(Slot slot) {
    if (slot > full) ++users(slot);
  }
  void give_back(Block block, Slot slot) {
    if (slot <= full || --users(slot) != 0) return;
    Stock& stock = stocks_[block / blocks_for_a_stock];
    const std::scoped_lock lock(stock);
    users(slot) = std::exchange(stock.first, slot);
  }

 private:
  static constexpr int place_bits = 17;  // of a slot; the others name its chunk
  static constexpr Node most_chunks = Node{1} << (32 - place_bits);
  static constexpr std::size_t most_chunk_words = 1 << 20;
  static constexpr Node most_sets = 256;
  static constexpr Block blocks_for_a_stock = 256;
  static constexpr Slot batch = 64;

  struct Chunk {
    ZeroedArray<std::uint64_t> words;
    ZeroedArray<std::uint32_t> users;  // for a free slot, the next one of its stock
  };
  // The free slots for a run of blocks, so that threads seldom wait for each other.
  struct alignas(64) Stock {
    void lock() {
      while (is_locked.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
    }
    void unlock() { is_locked.store(false, std::memory_order_release); }

    std::atomic<bool> is_locked = false;
    Slot first = empty;
  };

  static Slot place_of(Slot slot) { return slot & ((1 << place_bits) - 1); }
  std::uint32_t& users(Slot slot) const {
    return chunks_[slot >> place_bits].users[place_of(slot)];
  }

  void add_chunk(Slot slots) {
    if (chunks_used_ == chunks_.size()) throw BlocksTooCostly();
    chunks_[chunks_used_] = {ZeroedArray<std::uint64_t>(words_in_line + slots * stride_),
                             ZeroedArray<std::uint32_t>(slots)};
    ++chunks_used_;
  }

  void refill(Stock& stock) {
    const std::scoped_lock lock(mutex_);
    if (unused_ == end_) {
      add_chunk(chunk_slots_);
      unused_ = (chunks_used_ - 1) << place_bits;
      end_ = unused_ + chunk_slots_;
    }
    const Slot begin = std::exchange(unused_, std::min(unused_ + batch, end_));
    for (Slot slot = unused_; slot-- > begin;) users(slot) = std::exchange(stock.first, slot);
  }

  std::size_t stride_;
  Slot chunk_slots_;
  std::vector<Chunk> chunks_;  // it never grows, since threads read it without the lock
  std::vector<Stock> stocks_;
  std::mutex mutex_;  // for the members after it
  Slot chunks_used_ = 0;
  Slot unused_ = 0;  // the slots from this one to end_ have never been in a stock
  Slot end_ = 0;
};

}  // namespace settle::engine
