#include "checker/exhaustion/graph/node_set.h"

#include <cassert>

#include "core/base/vector_unit.h"

namespace settle::engine {
namespace {

FOR_EACH_VECTOR_UNIT
Node count_bits(const std::uint64_t* words, std::size_t size) {
  Node total = 0;
  for (std::size_t i = 0; i < size; ++i) total += std::popcount(words[i]);
  return total;
}

FOR_EACH_VECTOR_UNIT
std::size_t first_shared_word(const std::uint64_t* a, const std::uint64_t* b, std::size_t size) {
  constexpr std::size_t run = 32;
  std::size_t at = 0;
  for (; at + run <= size; at += run) {
    std::uint64_t any = 0;
    for (std::size_t i = 0; i < run; ++i) any |= a[at + i] & b[at + i];
    if (any != 0) break;
  }
  while (at < size && (a[at] & b[at]) == 0) ++at;
  return at;
}

}  // namespace

NodeSet NodeSet::all(Node size) {
  NodeSet set(size);
  set.fill(0, size);
  return set;
}

NodeSet NodeSet::only(Node node, Node size) {
  NodeSet set(size);
  set.set(node);
  return set;
}

std::optional<Node> NodeSet::least() const {
  const Node found = first_shared_word(words_.data(), words_.data(), words_.size());
  if (found == words_.size()) return std::nullopt;
  return 64 * found + std::countr_zero(words_[found]);
}

Node NodeSet::count() const { return count_bits(words_.data(), words_.size()); }

bool NodeSet::intersects(const NodeSet& other) const {
  assert(size_ == other.size_);
  return first_shared_word(words_.data(), other.words_.data(), words_.size()) < words_.size();
}

bool NodeSet::operator==(const NodeSet& other) const {
  return size_ == other.size_ &&
         std::equal(words_.data(), words_.data() + words_.size(), other.words_.data());
}

NodeSet& NodeSet::operator|=(const NodeSet& other) {
  assert(size_ == other.size_);
  for (std::size_t i = 0, end = words_.size(); i < end; ++i) words_[i] |= other.words_[i];
  return *this;
}

NodeSet& NodeSet::operator&=(const NodeSet& other) {
  assert(size_ == other.size_);
  for (std::size_t i = 0, end = words_.size(); i < end; ++i) words_[i] &= other.words_[i];
  return *this;
}

NodeSet& NodeSet::operator-=(const NodeSet& other) {
  assert(size_ == other.size_);
  for (std::size_t i = 0, end = words_.size(); i < end; ++i) words_[i] &= ~other.words_[i];
  return *this;
}

// bits_at(k) gives the 64 bits that go to the nodes from to + k on.
template <class Bits>
void NodeSet::write(Node to, Node count, const Bits& bits_at) {
  assert(to + count <= size_);
  const auto write_part = [&](Node done, Node length) {
    if (length > 0)
      words_[(to + done) / 64] |= (bits_at(done) & ~std::uint64_t{0} >> (64 - length))
                                  << (to + done) % 64;
  };
  const Node head = std::min(count, -to % 64);
  const Node whole = (count - head) / 64;
  write_part(0, head);
  std::uint64_t* const words = words_.data() + (to + head) / 64;
  for (Node i = 0; i < whole; ++i) words[i] |= bits_at(head + 64 * i);
  write_part(head + 64 * whole, (count - head) % 64);
}

void NodeSet::fill(Node to, Node count) {
  write(to, count, [](Node /*done*/) { return ~std::uint64_t{0}; });
}

void NodeSet::repeat(Node to, Node count, Node from) {
  write(to, count, [from, words = words_.data()](Node done) {
    const std::uint64_t* source = words + (from + done) / 64;
    const Node shift = (from + done) % 64;
    return source[0] >> shift | source[1] << 1 << (63 - shift);
  });
}

}  // namespace settle::engine
