// A cache of something that depends on a few cells, by the bits that those have in a key.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "checker/exhaustion/tuning.h"
#include "core/base/hash.h"
#include "core/model/indexing.h"

namespace settle::engine {

// The values of those cells are a view. The table grows with the views that it meets, and forgets
// all of them whenever it is half full.
template <class Value>
class ViewTable {
 public:
  // Each cell must have bits of its own in the indexing.
  ViewTable(const Indexing& fields, const std::vector<int>& cells) {
    std::map<int, std::uint64_t> masks;
    for (const int cell : cells)
      masks[fields[cell].word] |= (fields[cell].size - 1) * fields[cell].stride;
    for (const auto& [word, mask] : masks) parts_.push_back({word, mask});
    if (masks.empty()) parts_.emplace_back();
    clear();
  }

  // compute() gives the value of a new view. It may clear the table.
  template <class Compute>
  Value get(const std::uint64_t* key, const Compute& compute) {
    const Slot& slot = slots_[slot_of(key)];
    return slot.is_used ? slot.value : add(key, compute);
  }

  void clear() {
    slots_.assign(last_ + 1, {});
    further_.resize(slots_.size() * (parts_.size() - 1));
    count_ = 0;
  }

 private:
  struct Part {
    std::uint64_t in(const std::uint64_t* key) const { return key[word] & mask; }

    int word = 0;
    std::uint64_t mask = 0;
  };
  struct Slot {
    std::uint64_t first_part : 63 = 0;
    std::uint64_t is_used : 1 = 0;
    Value value{};
  };

  // The slot that has the view, or else the empty one where it belongs.
  std::size_t slot_of(const std::uint64_t* key) const {
    const std::size_t further = parts_.size() - 1;
    const std::uint64_t first = parts_.front().in(key);
    std::uint64_t hash = mix(0, first);
    for (std::size_t i = 0; i < further; ++i) hash = mix(hash, parts_[i + 1].in(key));
    for (std::size_t slot = hash >> 32 & last_;; slot = (slot + 1) & last_) {
      bool is_same = slots_[slot].first_part == first;
      for (std::size_t i = 0; i < further; ++i)
        is_same = is_same && further_[slot * further + i] == parts_[i + 1].in(key);
      if (is_same || !slots_[slot].is_used) return slot;
    }
  }

  template <class Compute>
  [[gnu::noinline]] Value add(const std::uint64_t* key, const Compute& compute) {
    const Value value = compute();
    if (2 * count_ > last_) {
      last_ = std::min(4 * slots_.size(), tuning::cached_views) - 1;
      clear();
    }
    ++count_;
    const std::size_t slot = slot_of(key);
    slots_[slot] = {parts_.front().in(key) & ~std::uint64_t{0} >> 1, 1, value};
    for (std::size_t i = 1; i < parts_.size(); ++i)
      further_[slot * (parts_.size() - 1) + i - 1] = parts_[i].in(key);
    return value;
  }

  std::vector<Part> parts_;
  std::size_t last_ = 15;  // slot, of a power of two
  std::size_t count_ = 0;
  CountedVector<Slot> slots_;
  CountedVector<std::uint64_t> further_;  // the other parts of each slot's view
};

}  // namespace settle::engine
