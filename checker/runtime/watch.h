// How a long computation is stopped from outside, and how it tells where it is.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

namespace settle {

// Stops every computation of the process at its next poll. Safe in a signal handler.
void request_interrupt();
bool interrupt_requested();

// Every member may be called from any thread.
class Watch {
 public:
  using Clock = std::chrono::steady_clock;

  struct Progress {
    std::string task;  // such as the name of a claim
    int tasks_done = 0;
    int tasks = 0;
    std::string pass;  // such as "fair cycles"
    std::uint64_t done = 0;
    std::uint64_t total = 0;  // 0 if it is not known
    Clock::time_point pass_began;
  };

  explicit Watch(std::optional<Clock::time_point> deadline = {}) : deadline_(deadline) {}

  // Throws Unfinished after an interrupt or the deadline.
  void poll_time() const;
  // The same, and past the memory limit.
  void poll() const;

  void begin_task(std::string name, int tasks_done, int tasks);
  void begin_pass(std::string name, std::uint64_t total);
  // Counts work in the current pass, and polls.
  void advance(std::uint64_t amount);
  Progress progress() const;

 private:
  std::optional<Clock::time_point> deadline_;
  mutable std::mutex mutex_;
  Progress progress_;
  std::atomic<std::uint64_t> done_ = 0;
};

}  // namespace settle
