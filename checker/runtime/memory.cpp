#include "checker/runtime/memory.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <boost/container/static_vector.hpp>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>

#include "core/base/error.h"
#include "core/base/wording.h"

namespace settle {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t mapped_from = std::size_t{1} << 17;
// So much of the heap is not counted, since the smallest run needs it.
constexpr std::uint64_t free_of_charge = std::uint64_t{8} << 20;

std::atomic<std::uint64_t> counted_bytes = 0;
std::atomic<std::uint64_t> counted_on_heap = 0;
std::atomic<std::uint64_t> other_bytes = 0;  // as last measured
std::atomic<std::uint64_t> peak_bytes = 0;
std::atomic<Clock::time_point> next_measurement;

// The last few mappings that were freed. Searches ask for sets of one size again and again, and
// clearing one takes a fraction of the time that its page faults would.
class SpareMappings {
 public:
  // If there is none of this size, others make room, so that the spare ones never raise the peak.
  void* take(std::size_t bytes) {
    std::unique_lock lock(mutex_);
    const auto found = std::ranges::find(spare_, bytes, &Mapping::second);
    if (found == spare_.end()) {
      release(bytes);
      return nullptr;
    }
    void* const memory = found->first;
    spare_.erase(found);
    lock.unlock();
    return std::memset(memory, 0, bytes);
  }

  void give(void* memory, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (bytes > largest) {
      munmap(memory, bytes);
      return;
    }
    if (spare_.size() == spare_.capacity()) release(1);
    spare_.emplace_back(memory, bytes);
  }

  void release_all() {
    const std::scoped_lock lock(mutex_);
    release(std::numeric_limits<std::size_t>::max());
  }

 private:
  using Mapping = std::pair<void*, std::size_t>;

  static constexpr std::size_t largest = std::size_t{16} << 20;

  void release(std::size_t bytes) {
    for (std::size_t done = 0; done < bytes && !spare_.empty(); spare_.erase(spare_.begin())) {
      munmap(spare_.front().first, spare_.front().second);
      done += spare_.front().second;
    }
  }

  std::mutex mutex_;
  boost::container::static_vector<Mapping, 8> spare_;  // the oldest first
};

SpareMappings spare_mappings;

std::uint64_t beyond(std::uint64_t bytes, std::uint64_t known) {
  return std::max(bytes, known + free_of_charge) - known - free_of_charge;
}

// Without the program's code.
std::uint64_t resident_bytes() {
  std::uint64_t size = 0;
  std::uint64_t resident = 0;
  std::uint64_t shared = 0;
  std::ifstream("/proc/self/statm") >> size >> resident >> shared;
  return (resident - shared) * sysconf(_SC_PAGESIZE);
}

// The resident size is quick to read, but has free memory in it. So past the limit, the allocator
// gives that back and says what is in use, which takes longer. Either way the next measurement
// waits long enough for all of them to take a twentieth of the time.
void measure_other_bytes() {
  const Clock::time_point began = Clock::now();
  std::uint64_t found = beyond(resident_bytes(), counted_bytes);
  if (found > 0 && counted_bytes + found > MemoryLimit::of_this_thread()) {
    spare_mappings.release_all();
    malloc_trim(0);
    const struct mallinfo2 heap = mallinfo2();
    found = std::min(found, beyond(heap.uordblks + heap.hblkhd, counted_on_heap));
  }
  other_bytes = found;
  next_measurement = began + std::chrono::milliseconds(2) + 20 * (Clock::now() - began);
}

// Another check may have freed its memory since the last measurement, so this measures again before
// it says that the limit is passed.
bool is_past_limit() {
  const std::uint64_t limit = MemoryLimit::of_this_thread();
  if (counted_bytes + other_bytes <= limit) return false;
  measure_other_bytes();
  return counted_bytes + other_bytes > limit;
}

[[noreturn]] void refuse_memory(std::uint64_t wanted, bool by_limit) {
  const std::string obstacle =
      by_limit
          ? "the limit is " + describe_bytes(static_cast<double>(MemoryLimit::of_this_thread()))
          : "the system refused it";
  throw Unfinished(Unfinished::Cause::memory,
                   fmt::format("out of memory: the check needs at least {}, and {}. Raise "
                               "--memory, or take a smaller network or smaller parameters",
                               describe_bytes(static_cast<double>(wanted)), obstacle));
}

void* obtain(std::size_t bytes) {
  if (bytes < mapped_from) {
    const std::size_t padded = (bytes / apart + 1) * apart;
    void* memory = std::aligned_alloc(apart, padded);
    if (memory == nullptr) return nullptr;
    counted_on_heap += bytes;
    return std::memset(memory, 0, bytes);
  }
  if (void* spare = spare_mappings.take(bytes)) return spare;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

}  // namespace

std::uint64_t memory_left_under(std::uint64_t limit) {
  return limit - std::min<std::uint64_t>(limit, counted_bytes + other_bytes);
}

std::uint64_t take_peak_memory() {
  const std::uint64_t now = counted_bytes;
  return std::max(peak_bytes.exchange(now), now) + other_bytes;
}

void poll_memory() {
  const Clock::time_point now = Clock::now();
  Clock::time_point due = next_measurement.load(std::memory_order_relaxed);
  // One thread measures.
  if (now < due || !next_measurement.compare_exchange_strong(due, now + std::chrono::seconds(1)))
    return;
  measure_other_bytes();
  // Without other bytes, the excess is another thread's request, which is being refused.
  if (other_bytes > 0 && is_past_limit()) refuse_memory(counted_bytes + other_bytes, true);
}

void* allocate_counted(std::size_t bytes) {
  const std::uint64_t wanted = counted_bytes += bytes;
  const bool by_limit = is_past_limit();
  void* memory = by_limit ? nullptr : obtain(bytes);
  if (memory != nullptr) {
    if (wanted > peak_bytes.load(std::memory_order_relaxed)) peak_bytes = wanted;
    return memory;
  }
  counted_bytes -= bytes;
  refuse_memory(wanted + other_bytes, by_limit);
}

void free_counted(void* memory, std::size_t bytes) noexcept {
  counted_bytes -= bytes;
  if (bytes < mapped_from) {
    counted_on_heap -= bytes;
    std::free(memory);
  } else {
    spare_mappings.give(memory, bytes);
  }
}

}  // namespace settle
