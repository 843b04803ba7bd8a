// Which evaluations have read each cell, so that a change repeats only those that it may affect.
//
// A reader is a number that stands for one evaluation, such as the guards of one actor. Each cell
// has a list of its readers. When a reader is told of a change its version goes up, which makes its
// entries in all other lists stale. Those are swept out when the pool of entries is full.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <limits>
#include <utility>

#include "checker/runtime/memory.h"
#include "checker/sampling/tuning.h"
#include "core/base/error.h"

namespace settle::sampling {

class Readers {
 public:
  Readers(int cells, int readers) : heads_(cells), versions_(readers) { clear(); }

  void clear() {
    std::ranges::fill(heads_, 0);
    entries_.resize(std::max(entries_.size(), tuning::readers_per_cell * heads_.size() + 16));
    free_ = 0;
    free_from(1);
  }

  void add(int cell, int reader) {
    const Entry& head = entries_[heads_[cell]];
    if (head.reader == reader && head.version == versions_[reader]) return;
    if (free_ == 0) make_room();
    Entry& entry = entries_[free_];
    const std::uint32_t position = std::exchange(free_, entry.next);
    entry = {std::exchange(heads_[cell], position), reader, versions_[reader]};
  }

  // Calls `tell` once for each reader of the cell, which then reads nothing until it is added
  // again.
  template <class Tell>
  void notify(int cell, const Tell& tell) {
    for (std::uint32_t position = std::exchange(heads_[cell], 0); position != 0;) {
      const Entry entry = entries_[position];
      entries_[position].next = std::exchange(free_, position);
      position = entry.next;
      if (entry.version != versions_[entry.reader]) continue;
      ++versions_[entry.reader];
      tell(entry.reader);
    }
  }

 private:
  struct Entry {
    std::uint32_t next = 0;  // entry 0 ends every list
    int reader = -1;
    std::uint32_t version = 0;
  };

  void free_from(std::size_t first) {
    for (std::size_t position = entries_.size(); position-- > first;)
      entries_[position].next = std::exchange(free_, static_cast<std::uint32_t>(position));
  }

  // It is rare, and `add` must stay small.
  [[gnu::noinline]] void make_room() {
    std::size_t freed = 0;
    for (std::uint32_t& head : heads_) {
      for (std::uint32_t* link = &head; *link != 0;) {
        Entry& entry = entries_[*link];
        if (entry.version == versions_[entry.reader]) {
          link = &entry.next;
        } else {
          const std::uint32_t stale = std::exchange(*link, entry.next);
          entry.next = std::exchange(free_, stale);
          ++freed;
        }
      }
    }
    const std::size_t size = entries_.size();
    if (2 * freed > size) return;
    if (2 * size > std::numeric_limits<std::uint32_t>::max())
      throw Unfinished(Unfinished::Cause::size,
                       "the guards and conditions read too many variables");
    entries_.resize(2 * size);
    free_from(size);
    assert(free_ != 0);
  }

  CountedVector<std::uint32_t> heads_;
  CountedVector<std::uint32_t> versions_;
  CountedVector<Entry> entries_;
  std::uint32_t free_ = 0;
};

}  // namespace settle::sampling
