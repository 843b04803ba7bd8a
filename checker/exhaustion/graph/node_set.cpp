#include "checker/exhaustion/graph/node_set.h"

#include <cassert>

#include "checker/runtime/context.h"
#include "core/base/vector_unit.h"

namespace settle::engine {
namespace {

FOR_EACH_VECTOR_UNIT
Node count_bits(const std::uint64_t* words, std::size_t size) {
  Node total = 0;
  for (std::size_t i = 0; i < size; ++i) total += std::popcount(words[i]);
  return total;
}

using Both = std::bit_and<>;
using Either = std::bit_or<>;
using Differs = std::bit_xor<>;
struct Without {
  std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const { return a & ~b; }
};

// The loops below decide for this many words at a time.
constexpr std::size_t words_at_once = 32;

// The first word from `at` on for which the operation does not give 0, or else `end`.
template <class Operation>
FOR_EACH_VECTOR_UNIT std::size_t first_word_with(const std::uint64_t* a, const std::uint64_t* b,
                                                 std::size_t at, std::size_t end) {
  for (; at + words_at_once <= end; at += words_at_once) {
    std::uint64_t any = 0;
    for (std::size_t i = 0; i < words_at_once; ++i) any |= Operation()(a[at + i], b[at + i]);
    if (any != 0) break;
  }
  while (at < end && Operation()(a[at], b[at]) == 0) ++at;
  return at;
}

// `out` must be `a`, or else all zeros. Those are not read, which would cost a page fault more.
template <class Operation>
FOR_EACH_VECTOR_UNIT void combine_words(std::uint64_t* out, const std::uint64_t* a,
                                        const std::uint64_t* b, std::size_t at, std::size_t end) {
  const std::uint64_t in_place = out == a ? ~std::uint64_t{0} : 0;
  for (; at + words_at_once <= end; at += words_at_once) {
    std::uint64_t result[words_at_once];
    std::uint64_t changes = 0;
    for (std::size_t i = 0; i < words_at_once; ++i) {
      result[i] = Operation()(a[at + i], b[at + i]);
      changes |= result[i] ^ (a[at + i] & in_place);
    }
    if (changes != 0) std::copy_n(result, words_at_once, out + at);
  }
  for (; at < end; ++at) out[at] = Operation()(a[at], b[at]);
}

}  // namespace

void NodeSet::share_runs(const std::function<void(std::size_t, std::size_t)>& visit) const {
  context_->parallel_for((words_.size() - 1) / words_in_run + 1, [&](Node run, int /*worker*/) {
    visit(run * words_in_run, std::min((run + 1) * words_in_run, words_.size()));
  });
}

// This set must be `a`, or else empty.
template <class Operation>
NodeSet& NodeSet::combine(const NodeSet& a, const NodeSet& b) {
  assert(size_ == a.size_ && size_ == b.size_);
  context_ = a.context_ != nullptr ? a.context_ : b.context_;
  if (size_ == 0) return *this;
  for_each_run([&](std::size_t begin, std::size_t end) {
    combine_words<Operation>(words(), a.words(), b.words(), begin, end);
  });
  return *this;
}

template <class Operation>
bool NodeSet::has_any(const NodeSet& other) const {
  assert(size_ == other.size_);
  std::atomic<bool> found = false;
  if (size_ == 0) return false;
  for_each_run([&](std::size_t begin, std::size_t end) {
    if (!found && first_word_with<Operation>(words(), other.words(), begin, end) < end)
      found = true;
  });
  return found;
}

NodeSet::NodeSet(const NodeSet& other) : NodeSet(other.size_) { combine<Either>(other, other); }

NodeSet NodeSet::all(Node size, const Context* context) {
  NodeSet set(size, context);
  set.for_each_run([&](std::size_t begin, std::size_t end) {
    if (64 * begin < size) set.fill(64 * begin, std::min(64 * end, size) - 64 * begin);
  });
  return set;
}

NodeSet NodeSet::only(Node node, Node size) {
  NodeSet set(size);
  set.set(node);
  return set;
}

std::optional<Node> NodeSet::least() const {
  const Node found = first_word_with<Both>(words(), words(), 0, words_.size());
  if (found == words_.size()) return std::nullopt;
  return 64 * found + std::countr_zero(words_[found]);
}

Node NodeSet::count() const {
  std::atomic<Node> total = 0;
  for_each_run([&](std::size_t begin, std::size_t end) {
    total += count_bits(words() + begin, end - begin);
  });
  return total;
}

bool NodeSet::intersects(const NodeSet& other) const { return has_any<Both>(other); }

bool NodeSet::is_subset_of(const NodeSet& other) const {
  return this == &other || !has_any<Without>(other);
}

bool NodeSet::operator==(const NodeSet& other) const {
  return this == &other || (size_ == other.size_ && !has_any<Differs>(other));
}

NodeSet& NodeSet::operator|=(const NodeSet& other) { return combine<Either>(*this, other); }
NodeSet& NodeSet::operator&=(const NodeSet& other) { return combine<Both>(*this, other); }
NodeSet& NodeSet::operator-=(const NodeSet& other) { return combine<Without>(*this, other); }

NodeSet NodeSet::operator|(const NodeSet& other) const& {
  return std::move(NodeSet(size_).combine<Either>(*this, other));
}

NodeSet NodeSet::operator&(const NodeSet& other) const& {
  return std::move(NodeSet(size_).combine<Both>(*this, other));
}

NodeSet NodeSet::operator-(const NodeSet& other) const& {
  return std::move(NodeSet(size_).combine<Without>(*this, other));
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
  for (Node i = 0; i < whole; ++i) words[i] = bits_at(head + 64 * i);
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
