#include "core/model/diagram_table.h"

#include <array>
#include <bit>
#include <utility>

namespace settle {
namespace {

constexpr std::size_t first_table_size = 256;
constexpr std::size_t largest_cache = std::size_t{1} << 24;
constexpr std::uint64_t effort_between_polls = 1 << 18;
constexpr std::uint32_t most_words = std::uint32_t{1} << 31;

// The operations that always have the same name. New ones follow them.
constexpr DiagramTable::Operation intersection = most_words;
constexpr DiagramTable::Operation union_of_sets = most_words + 1;
constexpr DiagramTable::Operation difference = most_words + 2;

std::uint32_t hash_of(int level, std::span<const Diagram> children) {
  std::uint64_t sum = level;
  for (const Diagram below : children) sum = sum * 0x100000001b3U + below;
  return static_cast<std::uint32_t>((sum ^ sum >> 29) * 0x9e3779b97f4a7c15U >> 32);
}

}  // namespace

DiagramTable::DiagramTable(std::vector<std::uint64_t> widths, std::function<void()> poll,
                           std::pmr::memory_resource* memory)
    : widths_(std::move(widths)),
      poll_(std::move(poll)),
      words_(2, leaf_level, memory),
      unique_(first_table_size, memory),
      cache_(memory),
      last_operation_(difference) {
  reset_cache(first_table_size);
}

void DiagramTable::clear() {
  const auto memory = words_.get_allocator();
  words_ = std::pmr::vector<std::uint32_t>(2, leaf_level, memory);
  unique_ = std::pmr::vector<Slot>(first_table_size, memory);
  cache_ = std::pmr::vector<Result>(memory);
  reset_cache(first_table_size);
  branches_ = 0;
  leaves_.clear();
}

void DiagramTable::allow(std::uint64_t effort) {
  limit_ = spent_ + std::min(effort, any_effort);
  checkpoint_ = std::min(checkpoint_, limit_);
}

void DiagramTable::pass_checkpoint() {
  // No branch is finished once an exception has passed through it.
  const std::size_t top = std::exchange(top_, 0);
  if (spent_ > limit_) throw TooLarge();
  poll_();
  top_ = top;
  checkpoint_ = std::min(limit_, spent_ + effort_between_polls);
}

std::int64_t DiagramTable::value(Diagram leaf) const {
  if (leaf <= everywhere) return leaf;
  return std::bit_cast<std::int64_t>(std::array{words_[leaf + 1], words_[leaf + 2]});
}

Diagram DiagramTable::append(int at_level, std::span<const std::uint32_t> data) {
  const std::size_t first = words_.size();
  if (first + data.size() >= most_words) throw TooLarge();
  if (first + data.size() >= words_.capacity()) words_.reserve(2 * (first + data.size()));
  words_.push_back(at_level);
  for (const std::uint32_t word : data) words_.push_back(word);
  return static_cast<Diagram>(first);
}

Diagram DiagramTable::leaf(std::int64_t value) {
  if (value == 0 || value == 1) return static_cast<Diagram>(value);
  if (const auto known = leaves_.find(value); known != leaves_.end()) return known->second;
  const Diagram added = append(leaf_level, std::bit_cast<std::array<std::uint32_t, 2>>(value));
  return leaves_[value] = added;
}

Diagram DiagramTable::close_branch(int at_level, std::size_t first, Diagram like, Diagram or_like) {
  const std::span<const Diagram> children(&children_[first], width(at_level));
  top_ = first;
  assert(std::ranges::all_of(children, [&](Diagram d) { return level(d) > at_level; }));
  Diagram differences = 0;
  for (const Diagram below : children) differences |= below ^ children.front();
  if (differences == 0) return children.front();

  const auto is_it = [&](Diagram node) {
    if (level(node) != at_level) return false;
    Diagram others = 0;
    for (std::size_t digit = 0; digit < children.size(); ++digit)
      others |= children[digit] ^ words_[node + 1 + digit];
    return others == 0;
  };
  if (is_it(like)) return like;
  if (is_it(or_like)) return or_like;

  if (2 * branches_ >= unique_.size()) grow_unique_table();
  const std::uint32_t hash = hash_of(at_level, children);
  for (std::size_t i = hash;; ++i) {
    Slot& slot = unique_[i & (unique_.size() - 1)];
    if (slot.branch == nowhere) {
      slot = {hash, append(at_level, children)};
      ++branches_;
      return slot.branch;
    }
    if (slot.hash == hash && is_it(slot.branch)) return slot.branch;
  }
}

void DiagramTable::insert(Slot slot, std::span<Slot> table) {
  std::size_t i = slot.hash;
  while (table[i & (table.size() - 1)].branch != nowhere) ++i;
  table[i & (table.size() - 1)] = slot;
}

void DiagramTable::grow_unique_table() {
  std::pmr::vector<Slot> larger(2 * unique_.size(), unique_.get_allocator());
  for (const Slot slot : unique_) {
    if (slot.branch != nowhere) insert(slot, larger);
  }
  unique_ = std::move(larger);
}

void DiagramTable::reset_cache(std::size_t size) {
  cache_.assign(size, {});
  cache_shift_ = 64 - std::countr_zero(size);
  cached_results_ = 0;
}

// The cache has about one place for each node, unless operations find far more results than nodes.
// The next bit of a result's hash picks one of two places. It is put in both, where one is in vain.
void DiagramTable::grow_cache() {
  constexpr std::size_t results_for_a_place = 8;
  const bool is_small = cache_.size() < unique_.size() / 2;
  const bool overflows = cached_results_ > results_for_a_place * cache_.size();
  if (cache_.size() == largest_cache || !(is_small || overflows)) return;
  cached_results_ = 0;
  std::pmr::vector<Result> larger(cache_.get_allocator());
  larger.reserve(2 * cache_.size());
  for (const Result& result : cache_) {
    larger.push_back(result);
    larger.push_back(result);
  }
  cache_ = std::move(larger);
  --cache_shift_;
}

DiagramTable::Operation DiagramTable::new_operation() {
  if (last_operation_ + 1 == undecided) throw TooLarge();
  return ++last_operation_;
}

Diagram DiagramTable::both(Diagram a, Diagram b) {
  if (a > b) std::swap(a, b);
  if (a <= everywhere || a == b) return a == nowhere ? a : b;
  return cached(a, b, intersection,
                [&] { return join(a, b, [this](Diagram x, Diagram y) { return both(x, y); }); });
}

Diagram DiagramTable::either_of_branches(Diagram a, Diagram b) {
  return cached(a, b, union_of_sets,
                [&] { return join(a, b, [this](Diagram x, Diagram y) { return either(x, y); }); });
}

Diagram DiagramTable::without(Diagram a, Diagram b) {
  return combine(difference, a, b, [](Diagram x, Diagram y) {
    return x == nowhere || y == everywhere || x == y ? nowhere : y == nowhere ? x : undecided;
  });
}

Diagram DiagramTable::choose(Diagram condition, Diagram a, Diagram b) {
  if (condition == everywhere || a == b) return a;
  if (condition == nowhere) return b;
  return cached(condition, a, b, [&] {
    const int top = std::min({level(condition), level(a), level(b)});
    return branch(top, [&](std::size_t digit) {
      return choose(child(condition, top, digit), child(a, top, digit), child(b, top, digit));
    });
  });
}

std::map<std::int64_t, Diagram> DiagramTable::leaves_within(Diagram set, Diagram values) {
  std::map<std::int64_t, Diagram> leaves;
  combine(new_operation(), set, values, [&](Diagram member, Diagram found) {
    if (member != nowhere && level(found) != leaf_level) return undecided;
    if (member != nowhere) leaves[value(found)] = found;
    return nowhere;
  });
  return leaves;
}

Diagram DiagramTable::exists(const std::vector<bool>& quantified, Diagram set) {
  return exists(new_operation(), quantified, set);
}

Diagram DiagramTable::exists(Operation operation, const std::vector<bool>& quantified,
                             Diagram set) {
  const int top = level(set);
  if (top >= std::ssize(quantified)) return set;
  return cached(set, nowhere, operation, [&] {
    const auto below = [&](std::size_t digit) {
      return exists(operation, quantified, child(set, top, digit));
    };
    if (!quantified[top]) return branch(top, below);
    Diagram some = nowhere;
    for (std::size_t digit = 0; digit < width(top) && some != everywhere; ++digit)
      some = either(some, below(digit));
    return some;
  });
}

// The words of the nodes that stay move down, and keep their order. So the new number of a node is
// the count of such words before it.
void DiagramTable::keep_only(std::span<Diagram> roots) {
  const auto size_of = [&](Diagram node) {
    return level(node) == leaf_level ? 3 : 1 + width(level(node));
  };
  std::vector<std::uint64_t> stays(words_.size() / 64 + 1);
  std::vector<Diagram> before(stays.size());
  const auto mark = [&](const auto& self, Diagram node) -> void {
    if ((stays[node / 64] >> node % 64 & 1) != 0) return;
    const std::size_t end = node + size_of(node);
    for (std::size_t word = node; word < end; ++word)
      stays[word / 64] |= std::uint64_t{1} << word % 64;
    for (std::size_t word = node + 1; level(node) != leaf_level && word < end; ++word)
      self(self, words_[word]);
  };
  stays[0] = 3;
  for (const Diagram root : roots) mark(mark, root);
  for (std::size_t i = 1; i < stays.size(); ++i)
    before[i] = before[i - 1] + std::popcount(stays[i - 1]);
  const auto renumbered = [&](Diagram node) -> Diagram {
    return before[node / 64] +
           std::popcount(stays[node / 64] & ((std::uint64_t{1} << node % 64) - 1));
  };

  std::ranges::fill(unique_, Slot());
  branches_ = 0;
  std::erase_if(leaves_, [&](auto entry) {
    return (stays[entry.second / 64] >> entry.second % 64 & 1) == 0;
  });
  for (auto& entry : leaves_) entry.second = renumbered(entry.second);
  Diagram end = 2;
  for (Diagram node = 2; node < words_.size();) {
    const std::uint64_t rest = stays[node / 64] >> node % 64;
    if ((rest & 1) == 0) {
      node += rest == 0 ? 64 - node % 64 : std::countr_zero(rest);
      continue;
    }
    const auto size = static_cast<Diagram>(size_of(node));
    const int top = level(node);
    words_[end] = words_[node];
    for (Diagram i = 1; i < size; ++i)
      words_[end + i] = top == leaf_level ? words_[node + i] : renumbered(words_[node + i]);
    if (top != leaf_level) insert({hash_of(top, {&words_[end + 1], size - 1}), end}, unique_);
    branches_ += top != leaf_level ? 1 : 0;
    node += size;
    end += size;
  }
  words_.resize(end);
  for (Diagram& root : roots) root = renumbered(root);
  reset_cache(cache_.size());
}

}  // namespace settle
