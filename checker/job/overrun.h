// For those who watch work that may not stop when its context does.
#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <utility>

#include "core/base/error.h"

namespace settle {

// How long work may go on after its context is stopped. The times differ so that the innermost part
// of a run, which knows most, gets the first chance to report.
namespace grace {
inline constexpr std::chrono::milliseconds one_check{400};  // among those of a sweep or a suite
inline constexpr std::chrono::milliseconds one_sweep{550};  // among the cases of a suite
inline constexpr std::chrono::milliseconds whole_run{700};  // its output included
inline constexpr std::chrono::milliseconds past_the_memory_limit{200};
inline constexpr std::chrono::milliseconds between_looks{20};  // at whether one of those has passed
}  // namespace grace

// Whether it is a timeout or an interrupt, and not a limit on memory or size.
inline bool is_stop_request(const Unfinished& stop) {
  return stop.cause == Unfinished::Cause::timeout || stop.cause == Unfinished::Cause::interrupt;
}

inline bool is_out_of_memory(const std::optional<Unfinished>& stop) {
  return stop && stop->cause == Unfinished::Cause::memory;
}

// A value that one thread makes, and that a watchdog may read as soon as it is whole.
template <class T>
class SetOnce {
 public:
  const T& set(T value) {
    const T& stored = value_.emplace(std::move(value));
    pointer_ = &stored;
    return stored;
  }
  const T* get() const { return pointer_; }  // null until it is set
  T& unwatched() { return value_.value(); }  // once no watchdog can read it

 private:
  std::optional<T> value_;
  std::atomic<const T*> pointer_ = nullptr;
};

}  // namespace settle
