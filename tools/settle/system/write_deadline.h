// A reader that is slow, or does not read at all, must not keep a stopped run alive.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <utility>

namespace settle {

// While it lives, writes to a pipe or a terminal wait for their reader only until `has_passed` says
// so, and for a tenth of a second in all after that. What is not written by then is dropped.
class WriteDeadline {
 public:
  explicit WriteDeadline(std::function<bool()> has_passed);
  WriteDeadline(const WriteDeadline&) = delete;
  WriteDeadline& operator=(const WriteDeadline&) = delete;
  ~WriteDeadline();

  // These ask the innermost deadline. With none, a write waits for as long as it takes.
  static bool exists() { return current_ != nullptr; }
  static bool was_missed();
  // Waits until the descriptor can take PIPE_BUF bytes. False if the deadline is missed first.
  static bool wait_for_room(int descriptor);
  // Waits for a moment, as for a reader to open a named pipe. False if the deadline is missed.
  static bool wait_a_moment();

 private:
  bool count_wait(std::chrono::steady_clock::time_point since);

  static inline std::atomic<WriteDeadline*> current_ = nullptr;

  std::function<bool()> has_passed_;
  WriteDeadline* outer_;
  std::atomic<std::chrono::nanoseconds::rep> overtime_ = 0;
  std::atomic<bool> missed_ = false;
  std::atomic<bool> standard_output_is_cut_ = false;
};

}  // namespace settle
