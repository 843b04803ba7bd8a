// A value of the language in one machine word.
//
// Integers, truth values and the constants of an enum are themselves, and a process is its rank in
// the order of ids. The lowest 2^57 words are kept for none and for the addresses of collections.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "checker/runtime/memory.h"
#include "core/language/syntax.h"

namespace settle::sampling {

using Word = std::int64_t;

inline constexpr Word none_word = std::numeric_limits<Word>::min();
inline constexpr Word least_number = none_word + (Word{1} << 57);

inline bool is_number(Word word) { return word >= least_number; }
inline bool is_collection(Word word) { return !is_number(word) && word != none_word; }

// Compiled code knows where an evaluation fails but not why, which the plain evaluator then says.
struct EvaluationFailed {};
[[noreturn]] void fail();

inline Word number(Word word) {
  if (!is_number(word)) fail();
  return word;
}
inline bool truth(Word word) { return number(word) != 0; }

struct Write {
  int cell = 0;
  Word stored = 0;
};

// A collection is stored as its shape, its size and its items. A range stores only its first item,
// and occurs only where a set is searched or gone through.
enum class Shape : Word { set, sequence, range };

class Items {
 public:
  explicit Items(Word collection) {
    if (!is_collection(collection)) fail();
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the word was made from this pointer
    stored_ = reinterpret_cast<const Word*>(collection - none_word);
  }

  Shape shape() const { return static_cast<Shape>(stored_[0]); }
  std::int64_t size() const { return stored_[1]; }
  Word operator[](std::int64_t i) const {
    return shape() == Shape::range ? stored_[2] + i : stored_[2 + i];
  }
  std::span<const Word> listed() const { return {stored_ + 2, static_cast<std::size_t>(size())}; }
  std::int64_t position_of(Word item) const;  // or -1

 private:
  const Word* stored_;
};

// Room for collections. They stay where they are until the arena is rewound past them.
class Arena {
 public:
  struct Mark {
    std::size_t chunks = 0;
    Word* top = nullptr;
    Word* end = nullptr;
  };

  // Gives room for the items of a collection, for `seal` or `seal_set` to finish.
  Word* allocate(std::int64_t items) {
    if (mark_.end - mark_.top < items + 2) grow(items + 2);
    return std::exchange(mark_.top, mark_.top + items + 2) + 2;
  }
  Word copy(Word word);  // with all that it refers to

  Mark mark() const { return mark_; }
  void rewind(const Mark& mark) { mark_ = mark; }

 private:
  void grow(std::int64_t words);

  std::vector<CountedVector<Word>> chunks_;
  Mark mark_;
};

inline Word seal(Word* items, std::int64_t size, Shape shape) {
  items[-2] = static_cast<Word>(shape);
  items[-1] = size;
  return none_word + reinterpret_cast<Word>(items - 2);
}
template <class Item>
Word collect(std::int64_t size, Shape shape, Arena& arena, const Item& item_at) {
  Word* items = arena.allocate(size);
  for (std::int64_t i = 0; i < size; ++i) items[i] = item_at(i);
  return seal(items, size, shape);
}
Word seal_set(Word* items, std::int64_t size);  // sorts them and drops repeats

// The order of Value: none first, and collections lexicographically.
int compare_collections(Word a, Word b);
inline bool precedes(Word a, Word b) {
  return is_collection(a) && is_collection(b) ? compare_collections(a, b) < 0 : a < b;
}
inline bool same(Word a, Word b) {
  return a == b || (is_collection(a) && is_collection(b) && compare_collections(a, b) == 0);
}

Word make_range(Word low, Word high, Arena& arena);
Word listed_range(Word range, Arena& arena);
Word subset_of(const Items& all, std::int64_t bits, Arena& arena);  // bit i chooses item i
Word subsets_of(Word set, Arena& arena);
// An ordering or an arithmetic operator on two collections, or `item`, `take` or `drop`.
Word on_collections(ExprKind kind, Word a, Word b, Arena& arena);

}  // namespace settle::sampling
