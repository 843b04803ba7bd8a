#include "checker/sampling/code/word.h"

#include <algorithm>

#include "checker/sampling/tuning.h"
#include "core/base/supervision.h"
#include "core/semantics/elements.h"

namespace settle::sampling {
namespace {

constexpr auto in_order = [](Word a, Word b) { return precedes(a, b); };

bool at_most(Word a, Word b) {
  if (Items(a).shape() != Shape::set) return !precedes(b, a);
  return std::ranges::includes(Items(b).listed(), Items(a).listed(), in_order);
}

Word sequence_of(std::span<const Word> front, std::span<const Word> back, Arena& arena) {
  const std::int64_t size = std::ssize(front) + std::ssize(back);
  if (size > max_elements) fail();
  Word* items = arena.allocate(size);
  std::ranges::copy(back, std::ranges::copy(front, items).out);
  return seal(items, size, Shape::sequence);
}

Word on_two_sets(ExprKind kind, std::span<const Word> a, std::span<const Word> b, Arena& arena) {
  Supervision::tick((a.size() + b.size()) / 16);
  Word* items = arena.allocate(std::ssize(a) + std::ssize(b));
  const Word* end = kind == ExprKind::add ? std::ranges::set_union(a, b, items, in_order).out
                    : kind == ExprKind::subtract
                        ? std::ranges::set_difference(a, b, items, in_order).out
                        : std::ranges::set_intersection(a, b, items, in_order).out;
  return seal(items, end - items, Shape::set);
}

}  // namespace

void fail() { throw EvaluationFailed(); }

std::int64_t Items::position_of(Word item) const {
  if (shape() == Shape::range) {
    const Word low = stored_[2];
    return size() > 0 && low <= item && item <= low + (size() - 1) ? item - low : -1;
  }
  const std::span<const Word> items = listed();
  const auto found = shape() == Shape::set
                         ? std::ranges::lower_bound(items, item, in_order)
                         : std::ranges::find_if(items, [&](Word each) { return same(each, item); });
  return found != items.end() && same(*found, item) ? found - items.begin() : -1;
}

void Arena::grow(std::int64_t words) {
  const std::int64_t usual = tuning::first_chunk
                             << std::min<std::size_t>(mark_.chunks, tuning::chunk_doublings);
  if (mark_.chunks == chunks_.size()) chunks_.emplace_back();
  CountedVector<Word>& chunk = chunks_[mark_.chunks];
  if (std::ssize(chunk) < words) chunk = CountedVector<Word>(std::max(words, usual));
  mark_ = {mark_.chunks + 1, chunk.data(), chunk.data() + chunk.size()};
}

Word Arena::copy(Word word) {
  if (!is_collection(word)) return word;
  const Items original(word);
  const std::int64_t stored = original.shape() == Shape::range ? 1 : original.size();
  Word* items = allocate(stored);
  for (std::int64_t i = 0; i < stored; ++i) items[i] = copy(original[i]);
  return seal(items, original.size(), original.shape());
}

Word seal_set(Word* items, std::int64_t size) {
  std::sort(items, items + size, in_order);
  return seal(items, std::unique(items, items + size, same) - items, Shape::set);
}

int compare_collections(Word a, Word b) {
  const std::span<const Word> left = Items(a).listed();
  const std::span<const Word> right = Items(b).listed();
  const auto [x, y] = std::ranges::mismatch(left, right, same);
  if (x == left.end()) return y == right.end() ? 0 : -1;
  return y != right.end() && precedes(*x, *y) ? -1 : 1;
}

Word make_range(Word low, Word high, Arena& arena) {
  Word size = 0;
  if (number(low) <= number(high) &&
      (__builtin_sub_overflow(high, low, &size) || __builtin_add_overflow(size, 1, &size))) {
    fail();
  }
  Word* first = arena.allocate(1);
  *first = low;
  return seal(first, size, Shape::range);
}

Word listed_range(Word range, Arena& arena) {
  const Items numbers(range);
  if (numbers.size() > max_elements) fail();
  Supervision::tick(numbers.size() / 16);
  return collect(numbers.size(), Shape::set, arena, [&](std::int64_t i) { return numbers[i]; });
}

Word subset_of(const Items& all, std::int64_t bits, Arena& arena) {
  Word* items = arena.allocate(all.size());
  std::int64_t size = 0;
  for (std::int64_t i = 0; i < all.size(); ++i) {
    if ((bits >> i & 1) != 0) items[size++] = all[i];
  }
  return seal(items, size, Shape::set);
}

Word subsets_of(Word set, Arena& arena) {
  const Items elements(set);
  if (elements.size() > 62 || std::int64_t{1} << elements.size() > max_elements) fail();
  const std::int64_t count = std::int64_t{1} << elements.size();
  Word* subsets = arena.allocate(count);
  for (std::int64_t bits = 0; bits < count; ++bits) {
    Supervision::tick();
    subsets[bits] = subset_of(elements, bits, arena);
  }
  return seal_set(subsets, count);
}

Word on_collections(ExprKind kind, Word a, Word b, Arena& arena) {
  const std::span<const Word> items = Items(a).listed();
  if (b == none_word) fail();
  switch (kind) {
    case ExprKind::less:
      return at_most(a, b) && !same(a, b);
    case ExprKind::less_equal:
      return at_most(a, b);
    case ExprKind::greater:
      return at_most(b, a) && !same(a, b);
    case ExprKind::greater_equal:
      return at_most(b, a);
    case ExprKind::smaller:
      return std::min(a, b, in_order);
    case ExprKind::larger:
      return std::max(a, b, in_order);
    case ExprKind::item:
      if (b < 0 || b >= std::ssize(items)) fail();
      return items[b];
    case ExprKind::take:
    case ExprKind::drop: {
      const Word cut = std::clamp<Word>(b, 0, std::ssize(items));
      return sequence_of(kind == ExprKind::take ? items.first(cut) : items.subspan(cut), {}, arena);
    }
    default:
      return Items(a).shape() == Shape::set ? on_two_sets(kind, items, Items(b).listed(), arena)
                                            : sequence_of(items, Items(b).listed(), arena);
  }
}

}  // namespace settle::sampling
