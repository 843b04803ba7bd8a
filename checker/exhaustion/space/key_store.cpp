#include "checker/exhaustion/space/key_store.h"

#include <bit>
#include <cassert>
#include <span>
#include <stdexcept>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/tuning.h"
#include "core/base/hash.h"

namespace settle::engine {
namespace {

Node home(std::uint64_t hash, Node capacity) {
  __extension__ using Wide = unsigned __int128;
  return static_cast<Node>(Wide{hash << 8} * capacity >> 64);
}

using OneWord = std::integral_constant<int, 1>;

// The key is as the caller knows it, without the 1 that a slot adds to its first word.
template <class Width>
std::uint64_t hash_of(const std::uint64_t* key, Width words) {
  return WordsHash()(std::span(key, words));
}

constexpr Node nearby = 4;  // no shard that has slots has fewer

// Which of the nearby slots holds the key, or else `nearby`.
template <class Width>
Node position_among(const std::uint64_t* slots, const std::uint64_t* key, Width words) {
  unsigned holding = 1U << nearby;
  for (Node slot = 0; slot < nearby; ++slot, slots += words) {
    std::uint64_t differ = slots[0] ^ (key[0] + 1);
    for (int i = 1; i < words; ++i) differ |= slots[i] ^ key[i];
    holding |= static_cast<unsigned>(differ == 0) << slot;
  }
  return std::countr_zero(holding);
}

// Returns whether the key is new. It uses `key` to carry the smaller keys that it displaces.
template <class Width>
bool insert(std::uint64_t* slots, Node capacity, std::uint64_t* key, Width words) {
  Node slot = home(hash_of(key, words), capacity);
  assert(key[0] >> 63 == 0);
  ++key[0];
  for (;; slot = slot + 1 == capacity ? 0 : slot + 1) {
    std::uint64_t* const held = slots + slot * words;
    const auto [mine, theirs] = std::mismatch(key, key + words, held);
    if (mine == key + words) return false;
    if (*mine < *theirs) continue;
    std::swap_ranges(key, key + words, held);
    if (key[0] == 0) return true;
  }
}

// Most keys of a search are stored already, and nearly all of those lie close to their home. This
// drops them from the list without a branch that depends on them.
template <class Width>
void drop_most_known(const std::uint64_t* slots, Node capacity, std::vector<std::uint64_t>& keys,
                     Width words) {
  const auto near_home = [&](std::size_t at) {
    return slots + std::min(home(hash_of(&keys[at], words), capacity), capacity - nearby) * words;
  };
  std::size_t kept = 0;
  for (std::size_t at = 0; at < keys.size(); at += words) {
    if (const std::size_t ahead = at + tuning::key_prefetch * words; ahead < keys.size()) {
      __builtin_prefetch(near_home(ahead));
      __builtin_prefetch(near_home(ahead) + nearby * words - 1);
    }
    const bool is_known = position_among(near_home(at), &keys[at], words) < nearby;
    for (int i = 0; i < words; ++i) keys[kept + i] = keys[at + i];
    kept += is_known ? 0 : words;
  }
  keys.resize(kept);
}

}  // namespace

// One worker's keys: those not yet stored, and those that turned out to be new.
struct KeyStore::Batch {
  Keys found;
  std::array<std::vector<std::uint64_t>, shard_count> by_shard;
  Keys fresh;
};

template <class Width>
void KeyStore::grow(Shard& shard, Width words) {
  const Node capacity = shard.capacity + shard.capacity / 2 + nearby;
  const auto old = std::exchange(shard.slots, ZeroedArray<std::uint64_t>(capacity * words));
  shard.capacity = capacity;
  for (std::size_t at = 0; at < old.size(); at += words) {
    if (old[at]-- != 0) insert(shard.slots.data(), shard.capacity, &old[at], words);
  }
}

template <class Width>
void KeyStore::flush(Batch& batch, Width words) {
  for (std::size_t at = 0; at < batch.found.size(); at += words) {
    const std::uint64_t* key = &batch.found[at];
    auto& keys = batch.by_shard[hash_of(key, words) >> (64 - shard_bits)];
    for (int i = 0; i < words; ++i) keys.push_back(key[i]);
  }
  batch.found.clear();
  const std::size_t before = batch.fresh.size();
  std::vector<std::uint64_t> carried(words);
  for (std::size_t i = 0; i < shard_count; ++i) {
    std::vector<std::uint64_t>& keys = batch.by_shard[i];
    if (keys.empty()) continue;
    Shard& shard = shards_[i];
    const std::scoped_lock lock(shard.mutex);
    if (shard.capacity == 0) grow(shard, words);
    drop_most_known(shard.slots.data(), shard.capacity, keys, words);
    for (std::size_t at = 0; at < keys.size(); at += words) {
      std::copy_n(&keys[at], words, carried.begin());
      if (!insert(shard.slots.data(), shard.capacity, carried.data(), words)) continue;
      batch.fresh.insert(batch.fresh.end(), &keys[at], &keys[at] + words);
      if (4 * ++shard.count >= 3 * shard.capacity) grow(shard, words);
    }
    keys.clear();
  }
  count_ += (batch.fresh.size() - before) / words;
}

void KeyStore::flush(Batch& batch) { words_ == 1 ? flush(batch, OneWord()) : flush(batch, words_); }

bool KeyStore::explore(const Keys& seeds, const Successors& successors, Context& context, Node most,
                       const std::function<bool()>& stop) {
  context.begin_pass("exploring", 0);
  PerWorker<Batch> batches(context);
  batches[0].found = seeds;
  flush(batches[0]);
  for (Keys level;;) {
    level.clear();
    batches.for_each([&](Batch& batch) {
      level.insert(level.end(), batch.fresh.begin(), batch.fresh.end());
      batch.fresh.clear();
    });
    if (count_ > most || (stop && stop())) return false;
    if (level.empty()) break;
    for_each_range(level.size() / words_, context, [&](Node begin, Node end, int worker) {
      Batch& batch = batches[worker];
      for (Node i = begin; i < end && count_ <= most; ++i) {
        successors(&level[i * words_], batch.found, worker);
        if (batch.found.size() < tuning::key_batch_words) continue;
        flush(batch);
        context.poll();
      }
      flush(batch);
    });
  }
  size_ = 0;
  for (std::size_t i = 0; i < shard_count; ++i) {
    offsets_[i] = std::exchange(size_, size_ + shards_[i].capacity);
  }
  return true;
}

NodeSet KeyStore::nodes() const {
  NodeSet set(size_);
  for (std::size_t i = 0; i < shard_count; ++i) {
    for (Node slot = 0, node = offsets_[i]; slot < shards_[i].capacity; ++slot, ++node) {
      const std::uint64_t is_held = shards_[i].slots[slot * words_] != 0 ? 1 : 0;
      set.words()[node / 64] |= is_held << node % 64;
    }
  }
  assert(set.count() == count_);  // growing a shard has lost no key
  return set;
}

void KeyStore::key_of(Node node, std::uint64_t* key) const {
  std::size_t i = 0;
  for (std::size_t half = shard_count / 2; half > 0; half /= 2)
    i += offsets_[i + half] <= node ? half : 0;
  std::copy_n(&shards_[i].slots[(node - offsets_[i]) * words_], words_, key);
  assert(key[0] != 0);  // the slot is not empty
  --key[0];
}

void KeyStore::keys_of(std::span<const Node> nodes, std::uint64_t* keys) const {
  std::size_t i = 0;
  for (const Node node : nodes) {
    while (node >= offsets_[i] + shards_[i].capacity) ++i;
    const std::uint64_t* const held = &shards_[i].slots[(node - offsets_[i]) * words_];
    *keys++ = held[0] - 1;
    for (int word = 1; word < words_; ++word) *keys++ = held[word];
  }
}

template <class Width>
void KeyStore::find(std::span<const std::uint64_t> keys, Node* nodes, Width words) const {
  const std::size_t count = keys.size() / words;
  for (std::size_t i = 0; i < count; ++i) {
    nodes[i] = hash_of(&keys[i * words], words);
    const Shard& shard = shards_[nodes[i] >> (64 - shard_bits)];
    __builtin_prefetch(shard.slots.data() + home(nodes[i], shard.capacity) * words);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t* key = &keys[i * words];
    const std::size_t which = nodes[i] >> (64 - shard_bits);
    const Shard& shard = shards_[which];
    Node slot = home(nodes[i], shard.capacity);
    for (Node tried = 0;; ++tried, slot = slot + nearby == shard.capacity ? 0 : slot + nearby) {
      if (tried == shard.capacity) throw std::logic_error("a step left the store");
      slot = std::min(slot, shard.capacity - nearby);
      const Node position = position_among(shard.slots.data() + slot * words, key, words);
      if (position == nearby) continue;
      nodes[i] = offsets_[which] + slot + position;
      break;
    }
  }
}

void KeyStore::find(std::span<const std::uint64_t> keys, Node* nodes) const {
  words_ == 1 ? find(keys, nodes, OneWord()) : find(keys, nodes, words_);
}

}  // namespace settle::engine
