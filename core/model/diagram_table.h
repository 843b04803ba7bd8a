// Reduced, ordered decision diagrams whose nodes have one edge for each digit of their level, and
// whose leaves are integers. A diagram with the leaves 0 and 1 is a set.
//
// Diagrams are canonical: two are the same function just if they have the same number. Results are
// remembered in a cache that may forget them, as in Brace, Rudell and Bryant, "Efficient
// Implementation of a BDD Package". A node takes one word for its level and one for each edge, and
// some 50 bytes more in the two hash tables. A table is for one thread at a time.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory_resource>
#include <span>
#include <unordered_map>
#include <vector>

namespace settle {

using Diagram = std::uint32_t;

class DiagramTable {
 public:
  static constexpr int leaf_level = std::numeric_limits<int>::max();
  static constexpr Diagram nowhere = 0;
  static constexpr Diagram everywhere = 1;
  static constexpr Diagram undecided = std::numeric_limits<Diagram>::max();

  // A level below 0 has two digits. Long operations call `poll`, which may throw.
  DiagramTable(std::vector<std::uint64_t> widths, std::function<void()> poll,
               std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  // Effort is counted in the edges that operations go through. An operation throws TooLarge once it
  // has used up what `allow` gave, and leaves the table sound.
  struct TooLarge {};
  static constexpr std::uint64_t any_effort = std::numeric_limits<std::int64_t>::max();
  void allow(std::uint64_t effort);
  void spend(std::uint64_t effort) {
    if ((spent_ += effort) > checkpoint_) pass_checkpoint();
  }
  std::uint64_t effort_spent() const { return spent_; }
  std::uint64_t effort_left() const { return limit_ - std::min(limit_, spent_); }

  int levels() const { return static_cast<int>(widths_.size()); }
  std::uint64_t width(int level) const { return level < 0 ? 2 : widths_[level]; }
  int level(Diagram diagram) const { return static_cast<int>(words_[diagram]); }
  std::int64_t value(Diagram leaf) const;
  // The cofactor for one digit at a level, which must not come after the diagram's top level.
  Diagram child(Diagram diagram, int at_level, std::uint64_t digit) const {
    return level(diagram) == at_level ? words_[diagram + 1 + digit] : diagram;
  }
  std::size_t words() const { return words_.size(); }  // every diagram's number is less

  Diagram leaf(std::int64_t value);
  // The diagram whose cofactor for each digit is child_for(digit), which lies below the level. It
  // is found sooner if it is one of the two that it is likely to be.
  template <class ChildFor>
  Diagram branch(int at_level, const ChildFor& child_for, Diagram like = nowhere,
                 Diagram or_like = nowhere) {
    const std::size_t count = width(at_level);
    const std::size_t first = open_branch(count);
    for (std::size_t digit = 0; digit < count; ++digit) {
      const Diagram below = child_for(digit);
      children_[first + digit] = below;
    }
    return close_branch(at_level, first, like, or_like);
  }

  // For an operation that finds the children in any order. They have `count` positions from the
  // first on, which is returned.
  std::size_t open_branch(std::size_t count) {
    spend(count + effort_for_a_node);
    if (top_ + count > children_.size()) children_.resize(2 * (top_ + count));
    return (top_ += count) - count;
  }
  Diagram& open_child(std::size_t position) { return children_[position]; }
  Diagram close_branch(int at_level, std::size_t first, Diagram like = nowhere,
                       Diagram or_like = nowhere);

  // Operations on sets.
  Diagram both(Diagram a, Diagram b);
  Diagram either(Diagram a, Diagram b) {
    if (a > b) std::swap(a, b);
    return a == everywhere ? a : a == nowhere || a == b ? b : either_of_branches(a, b);
  }
  Diagram without(Diagram a, Diagram b);
  // The set that has a member for some digits at these levels, and no longer reads them.
  Diagram exists(const std::vector<bool>& quantified, Diagram set);

  // Names an operation in the cache. No diagram has such a number.
  using Operation = std::uint32_t;
  Operation new_operation();
  // The cached result for three operands, or else what `compute` returns. Those that are no
  // diagrams must tell the operation apart from all others.
  template <class Compute>
  Diagram cached(std::uint32_t a, std::uint32_t b, std::uint32_t c, const Compute& compute) {
    const std::uint64_t hash =
        ((std::uint64_t{a} << 32 | b) + c * 0x9e3779b97f4a7c15U) * 0xd6e8feb86659fd93U;
    if (const Result& known = cache_[hash >> cache_shift_];
        known.a == a && known.b == b && known.c == c) {
      return known.result;
    }
    const Diagram result = compute();
    if ((++cached_results_ & (cache_.size() / 4 - 1)) == 0) grow_cache();
    cache_[hash >> cache_shift_] = {a, b, c, result};
    return result;
  }

  // Walks two diagrams in step. at_leaves(a, b) gives the result, or `undecided` to go on to their
  // children. It may be asked twice about one pair.
  template <class AtLeaves>
  Diagram combine(Operation operation, Diagram a, Diagram b, const AtLeaves& at_leaves) {
    if (const Diagram early = at_leaves(a, b); early != undecided) return early;
    return cached(a, b, operation, [&] {
      return join(a, b, [&](Diagram x, Diagram y) { return combine(operation, x, y, at_leaves); });
    });
  }
  // If `condition` then `a`, and else `b`.
  Diagram choose(Diagram condition, Diagram a, Diagram b);

  // The leaves that `values` has within a set, by their value.
  std::map<std::int64_t, Diagram> leaves_within(Diagram set, Diagram values);

  // Drops all diagrams but these, which get new numbers.
  void keep_only(std::span<Diagram> roots);
  // Drops all diagrams, and gives back their memory.
  void clear();

 protected:
  void poll() const { poll_(); }

 private:
  static constexpr std::uint64_t effort_for_a_node = 4;  // apart from its edges

  struct Result {
    std::uint32_t a = undecided, b = 0, c = 0;
    Diagram result = 0;
  };
  struct Slot {
    std::uint32_t hash = 0;
    Diagram branch = nowhere;
  };

  // The branch on the top level of two diagrams, whose children are of_children(x, y).
  template <class OfChildren>
  Diagram join(Diagram a, Diagram b, const OfChildren& of_children) {
    const int top = std::min(level(a), level(b));
    assert(top != leaf_level);
    const bool splits_a = level(a) == top;
    const bool splits_b = level(b) == top;
    Diagram last_x = undecided;
    Diagram last_y = undecided;
    Diagram last = nowhere;
    return branch(
        top,
        [&](std::size_t digit) {
          const Diagram x = splits_a ? words_[a + 1 + digit] : a;
          const Diagram y = splits_b ? words_[b + 1 + digit] : b;
          if (x != last_x || y != last_y) last = of_children(last_x = x, last_y = y);
          return last;
        },
        a, b);
  }

  Diagram either_of_branches(Diagram a, Diagram b);
  Diagram exists(Operation operation, const std::vector<bool>& quantified, Diagram set);
  Diagram append(int at_level, std::span<const std::uint32_t> data);
  static void insert(Slot slot, std::span<Slot> table);
  void pass_checkpoint();
  void grow_cache();
  void reset_cache(std::size_t size);
  void grow_unique_table();

  std::vector<std::uint64_t> widths_;
  std::function<void()> poll_;
  std::uint64_t spent_ = 0;
  std::uint64_t limit_ = any_effort;
  std::uint64_t checkpoint_ = 0;  // where it next polls, or meets the limit

  // A diagram's number is the position of its level, which its edges or its value follow.
  std::pmr::vector<std::uint32_t> words_;
  std::pmr::vector<Slot> unique_;  // a hash table of the branches
  std::size_t branches_ = 0;
  std::unordered_map<std::int64_t, Diagram> leaves_;
  std::vector<Diagram> children_;  // of the branches under construction, up to top_
  std::size_t top_ = 0;

  std::pmr::vector<Result> cache_;
  int cache_shift_ = 0;
  std::size_t cached_results_ = 0;  // since the cache was last emptied or enlarged
  Operation last_operation_;
};

}  // namespace settle
