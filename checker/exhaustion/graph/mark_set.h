// A set of marks in one word, however many marks there are.
//
// Searches label edges with small numbers called marks. steps/mark_layout.h says what each stands
// for. A set of marks below 63 is just its bits. Any other set is stored once in a pool, and the
// word points to it. So sets are copied and compared as words, and only a network that needs the
// higher marks pays for them.
#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

namespace settle::engine {

class MarkPool;

class MarkSet {
 public:
  static constexpr int inline_marks = 63;

  constexpr MarkSet() = default;

  // The one word that identifies the set. For a set of inline marks, bit i is mark i.
  constexpr std::uint64_t bits() const { return bits_; }
  static constexpr MarkSet of_bits(std::uint64_t bits) { return MarkSet(bits); }

  bool empty() const { return bits_ == 0; }
  int count() const { return is_inline() ? std::popcount(bits_) : count_pooled(); }
  bool intersects(MarkSet other) const { return !(*this & other).empty(); }
  bool is_subset_of(MarkSet other) const { return (*this - other).empty(); }
  std::vector<MarkSet> members() const;  // each mark as a set of its own, in ascending order
  // The marks from 64 * i to 64 * i + 63, as bits.
  std::uint64_t word(std::size_t i) const {
    if (is_inline()) return i == 0 ? bits_ : 0;
    return pooled_word(i);
  }

  friend MarkSet operator|(MarkSet a, MarkSet b) {
    return both_inline(a, b) ? MarkSet(a.bits_ | b.bits_) : combine(a, b, Operation::either);
  }
  friend MarkSet operator&(MarkSet a, MarkSet b) {
    return both_inline(a, b) ? MarkSet(a.bits_ & b.bits_) : combine(a, b, Operation::both);
  }
  friend MarkSet operator-(MarkSet a, MarkSet b) {
    return both_inline(a, b) ? MarkSet(a.bits_ & ~b.bits_) : combine(a, b, Operation::first_only);
  }
  MarkSet& operator|=(MarkSet other) { return *this = *this | other; }
  MarkSet& operator&=(MarkSet other) { return *this = *this & other; }
  MarkSet& operator-=(MarkSet other) { return *this = *this - other; }

  friend bool operator==(MarkSet, MarkSet) = default;
  // As binary numbers, so that the order does not depend on where a set is stored.
  friend bool operator<(MarkSet a, MarkSet b) {
    return both_inline(a, b) ? a.bits_ < b.bits_ : is_less(a, b);
  }

 private:
  friend class MarkPool;

  enum class Operation { either, both, first_only };
  // The words of a set, without zeros at the end, and the pool that holds it.
  using Pooled = std::pair<const std::vector<std::uint64_t>, MarkPool*>;

  static constexpr std::uint64_t pointer_tag = std::uint64_t{1} << inline_marks;

  constexpr explicit MarkSet(std::uint64_t bits) : bits_(bits) {}

  bool is_inline() const { return bits_ < pointer_tag; }
  static bool both_inline(MarkSet a, MarkSet b) { return (a.bits_ | b.bits_) < pointer_tag; }
  const Pooled& pooled() const;
  std::size_t word_count() const;
  [[gnu::cold]] int count_pooled() const;
  [[gnu::cold]] std::uint64_t pooled_word(std::size_t i) const;
  [[gnu::cold]] static MarkSet combine(MarkSet a, MarkSet b, Operation operation);
  [[gnu::cold]] static bool is_less(MarkSet a, MarkSet b);

  std::uint64_t bits_ = 0;
};

// Holds the sets that do not fit in a word, and must outlive them. Sets of different pools must not
// be mixed. Threads may share it.
class MarkPool {
 public:
  // With `pools_all`, it holds the small sets too, except the empty one.
  explicit MarkPool(bool pools_all = false) : pools_all_(pools_all) {}

  // Whether each set of the marks below `end` is just its bits.
  bool is_inline(int end) const { return !pools_all_ && end <= MarkSet::inline_marks; }
  MarkSet only(int mark) { return all_of({mark}); }
  MarkSet all_of(const std::vector<int>& marks);
  MarkSet of_words(std::vector<std::uint64_t> words);

 private:
  bool pools_all_;
  std::mutex mutex_;
  std::map<std::vector<std::uint64_t>, MarkPool*> sets_;
};

}  // namespace settle::engine
