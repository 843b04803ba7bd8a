// A concurrent hashed set of packed vectors, for spaces that fill little of their product.
//
// It is cut into shards, each an ordered hash table (Amble and Knuth): of two keys that want a
// slot, the greater gets it. So the tables do not depend on the order of insertion, and a key's
// slot is a node number that is the same with any number of threads.
#pragma once

#include <array>
#include <mutex>
#include <span>

#include "checker/exhaustion/graph/node_set.h"
#include "checker/runtime/context.h"

namespace settle::engine {

class KeyStore {
 public:
  // Keys of `words` words each, one after another. The first word of a key is below 2^63.
  using Keys = CountedVector<std::uint64_t>;
  // Appends the successors of a key.
  using Successors = std::function<void(const std::uint64_t* key, Keys& out, int worker)>;

  explicit KeyStore(int words) : words_(words) {}

  // Adds the seeds and all that they lead to, breadth first. Gives up, and returns false, when more
  // than `most` keys are stored or when `stop` holds after a level.
  bool explore(const Keys& seeds, const Successors& successors, Context& context,
               Node most = ~Node{0}, const std::function<bool()>& stop = {});

  // These are for a finished exploration.
  Node size() const { return size_; }
  NodeSet nodes() const;
  void key_of(Node node, std::uint64_t* key) const;
  void keys_of(std::span<const Node> nodes, std::uint64_t* keys) const;  // the nodes ascend
  // Every key must be stored.
  void find(std::span<const std::uint64_t> keys, Node* nodes) const;

 private:
  static constexpr int shard_bits = 5;
  static constexpr std::size_t shard_count = 1 << shard_bits;

  struct alignas(apart) Shard {
    std::mutex mutex;
    ZeroedArray<std::uint64_t> slots;  // a key with its first word raised by 1, or zeros
    Node capacity = 0;
    Node count = 0;
  };
  struct Batch;

  // `Width` is the number of words: an int, or for one word a constant, which gives faster code.
  template <class Width>
  void grow(Shard& shard, Width words);
  template <class Width>
  void flush(Batch& batch, Width words);
  template <class Width>
  void find(std::span<const std::uint64_t> keys, Node* nodes, Width words) const;
  void flush(Batch& batch);

  int words_;
  std::array<Shard, shard_count> shards_;
  std::array<Node, shard_count> offsets_{};
  Node size_ = 0;
  std::atomic<Node> count_ = 0;
};

}  // namespace settle::engine
