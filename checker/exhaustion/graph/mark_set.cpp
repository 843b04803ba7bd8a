#include "checker/exhaustion/graph/mark_set.h"

#include <algorithm>

namespace settle::engine {

const MarkSet::Pooled& MarkSet::pooled() const {
  return *std::bit_cast<const Pooled*>(bits_ - pointer_tag);
}

std::size_t MarkSet::word_count() const { return is_inline() ? 1 : pooled().first.size(); }

int MarkSet::count_pooled() const {
  int total = 0;
  for (const std::uint64_t part : pooled().first) total += std::popcount(part);
  return total;
}

std::uint64_t MarkSet::pooled_word(std::size_t i) const {
  return i < word_count() ? pooled().first[i] : 0;
}

std::vector<MarkSet> MarkSet::members() const {
  std::vector<MarkSet> all;
  for (std::size_t i = 0; i < word_count(); ++i) {
    for (std::uint64_t rest = word(i); rest != 0; rest &= rest - 1) {
      all.push_back(is_inline() ? MarkSet(rest & -rest)
                                : pooled().second->only(int(64 * i) + std::countr_zero(rest)));
    }
  }
  return all;
}

MarkSet MarkSet::combine(MarkSet a, MarkSet b, Operation operation) {
  std::vector<std::uint64_t> words(std::max(a.word_count(), b.word_count()));
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] = operation == Operation::either ? a.word(i) | b.word(i)
               : operation == Operation::both ? a.word(i) & b.word(i)
                                              : a.word(i) & ~b.word(i);
  }
  return (a.is_inline() ? b : a).pooled().second->of_words(std::move(words));
}

bool MarkSet::is_less(MarkSet a, MarkSet b) {
  for (std::size_t i = std::max(a.word_count(), b.word_count()); i-- > 0;) {
    if (a.word(i) != b.word(i)) return a.word(i) < b.word(i);
  }
  return false;
}

MarkSet MarkPool::all_of(const std::vector<int>& marks) {
  std::vector<std::uint64_t> words(marks.empty() ? 0 : std::ranges::max(marks) / 64 + 1);
  for (const int mark : marks) words[mark / 64] |= std::uint64_t{1} << mark % 64;
  return of_words(std::move(words));
}

MarkSet MarkPool::of_words(std::vector<std::uint64_t> words) {
  while (!words.empty() && words.back() == 0) words.pop_back();
  if (words.empty()) return {};
  if (!pools_all_ && words.size() == 1 && words[0] < MarkSet::pointer_tag) return MarkSet(words[0]);
  const std::scoped_lock lock(mutex_);
  const MarkSet::Pooled& stored = *sets_.try_emplace(std::move(words), this).first;
  return MarkSet(std::bit_cast<std::uint64_t>(&stored) + MarkSet::pointer_tag);
}

}  // namespace settle::engine
