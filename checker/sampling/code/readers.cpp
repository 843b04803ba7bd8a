#include "checker/sampling/code/readers.h"

#include <algorithm>
#include <cassert>
#include <limits>

#include "checker/sampling/tuning.h"
#include "core/base/error.h"

namespace settle::sampling {

void Readers::clear() {
  std::ranges::fill(heads_, 0);
  entries_.resize(std::max(entries_.size(), tuning::readers_per_cell * heads_.size() + 16));
  free_ = 0;
  free_from(1);
}

void Readers::free_from(std::size_t first) {
  for (std::size_t position = entries_.size(); position-- > first;)
    entries_[position].next = std::exchange(free_, static_cast<std::uint32_t>(position));
}

void Readers::make_room() {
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
    throw Unfinished(Unfinished::Cause::size, "the guards and conditions read too many variables");
  entries_.resize(2 * size);
  free_from(size);
  assert(free_ != 0);
}

}  // namespace settle::sampling
