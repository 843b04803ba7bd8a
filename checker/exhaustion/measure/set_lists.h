// Short lists of sets of marks, each known by a number of 32 bits.
//
// A list of one set of low marks is twice its bits, and so 0 is the list of the empty set. Any
// other list is stored, once for each worker that meets it, and has an odd number that says where.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <span>

#include "checker/exhaustion/graph/loops.h"
#include "core/base/error.h"
#include "core/base/hash.h"

namespace settle::engine {

class SetLists {
 public:
  using Number = std::uint32_t;
  using List = std::span<const MarkSet>;

  explicit SetLists(const Context& context) : known_(context) {}

  // The result may lie in `lone`.
  List list_of(Number number, MarkSet& lone) const {
    if (number % 2 == 1) return stored(number);
    lone = MarkSet::of_bits(number / 2);
    return {&lone, 1};
  }

  // One worker always gets the same number for the same list.
  Number number_of(List list, int worker) {
    if (list.size() == 1 && list.front().bits() < end_of_places)
      return static_cast<Number>(2 * list.front().bits());
    Known& known = known_[worker];
    if (2 * known.count >= known.slots.size()) grow(known);
    Number& number = slot_of(list, known);
    if (number == 0) {
      number = store(list);
      ++known.count;
    }
    return number;
  }

 private:
  static constexpr std::uint64_t first_place = 256;
  static constexpr std::uint64_t end_of_places = std::uint64_t{1} << 31;

  // A hash table of the stored lists that one worker has met.
  struct Known {
    CountedVector<Number> slots;
    std::size_t count = 0;
  };

  // Segment i has the places from 2^(i-1) to 2^i. It never moves, so reading needs no lock.
  MarkSet* at(std::uint64_t place) const {
    return segments_[std::bit_width(place)].data() + (place - std::bit_floor(place));
  }
  // A list follows its length.
  List stored(Number number) const {
    const MarkSet* const length = at(number / 2);
    return {length + 1, length->bits()};
  }

  Number store(List list) {
    const std::scoped_lock lock(mutex_);
    while (std::bit_width(next_place_) != std::bit_width(next_place_ + list.size()))
      next_place_ = 2 * std::bit_floor(next_place_);
    if (next_place_ >= end_of_places)
      throw Unfinished(Unfinished::Cause::size, "a round has too many states to count rounds");
    ZeroedArray<MarkSet>& segment = segments_[std::bit_width(next_place_)];
    if (segment.size() == 0) segment = ZeroedArray<MarkSet>(std::bit_floor(next_place_));
    const std::uint64_t place = std::exchange(next_place_, next_place_ + 1 + list.size());
    *at(place) = MarkSet::of_bits(list.size());
    std::ranges::copy(list, at(place) + 1);
    return static_cast<Number>(2 * place + 1);
  }

  Number& slot_of(List list, Known& known) const {
    std::uint64_t folded = 0;
    for (const MarkSet set : list) folded = (folded + set.bits()) * 0x9e3779b97f4a7c15U;
    for (std::uint64_t slot = mix(folded, 0) >> 32;; ++slot) {
      Number& number = known.slots[slot & (known.slots.size() - 1)];
      if (number == 0 || std::ranges::equal(stored(number), list)) return number;
    }
  }

  void grow(Known& known) const {
    const CountedVector<Number> old = std::exchange(
        known.slots, CountedVector<Number>(std::max<std::size_t>(64, 4 * known.slots.size())));
    for (const Number number : old) {
      if (number != 0) slot_of(stored(number), known) = number;
    }
  }

  PerWorker<Known> known_;
  std::array<ZeroedArray<MarkSet>, 32> segments_;
  alignas(apart) std::mutex mutex_;
  std::uint64_t next_place_ = first_place;
};

}  // namespace settle::engine
