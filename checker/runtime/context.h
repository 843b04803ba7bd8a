// What a computation may use (threads, memory and time), how it is stopped from outside, and how it
// tells what it has found so far.
//
// The program makes one root context. A sweep or a suite derives one from it for each check.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "checker/runtime/memory.h"
#include "core/base/supervision.h"
#include "specs/report.h"

namespace settle {

struct Tuning;

// How often the exhaustive engine took its rarer paths. Tests read this.
struct SearchCounts {
  std::atomic<std::uint64_t> large_stacks = 0;
  std::atomic<std::uint64_t> giant_components = 0;  // found by all threads together
  std::atomic<std::uint64_t> subgraphs = 0;
  std::atomic<std::uint64_t> block_remainders = 0;           // left by blocks to Tarjan
  std::atomic<std::uint64_t> shared_component_searches = 0;  // with several threads
};

class ThreadPool;

struct Resources {
  static constexpr int most_threads = 1024;
  // As the main thread has, since any thread may evaluate the deepest expression that is allowed.
  static constexpr std::size_t stack_bytes = std::size_t{8} << 20;

  std::optional<int> threads;
  std::optional<std::uint64_t> memory;  // in bytes
  std::optional<double> seconds;        // from the moment at which the context is made
};

// Every member may be called from any thread.
class Context {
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

  // While it lives, the calling thread is under the context's limits: code that has no context at
  // hand polls it through Supervision, and counted allocations obey its memory limit.
  class Scope {
   public:
    explicit Scope(const Context& context);

   private:
    MemoryLimit memory_;
    Supervision supervision_;
  };

  // A root context, as in Context({.threads = 2}). By default it has a thread for each core, and no
  // limit on memory or time.
  Context() : Context(Resources()) {}
  explicit Context(const Resources& resources);
  // A derived context, with its own progress and report. It shares the threads and the memory limit
  // of the parent unless `own` sets them, and stops when the parent does. It may outlive the
  // parent.
  Context(const Context& parent, const Resources& own);

  // Stops the root context and all that are derived from it. Safe in a signal handler.
  void interrupt() const;
  // The interrupt or the timeout, if it came at least `ago` before now.
  std::optional<Unfinished> stop_reason(Clock::duration ago = {}) const;
  // Throws Unfinished after an interrupt or the deadline.
  void poll_time() const;
  // The same, and past the memory limit.
  void poll() const;

  int threads() const;
  // Calls body(index, worker) for each index below `count`, handed out in ascending order. Calls
  // that run at once have different workers, each below threads(), and each runs in a Scope of this
  // context. Loops may nest. After an exception no further index starts, and the exception is
  // thrown again here.
  void parallel_for(std::uint64_t count, const std::function<void(std::uint64_t, int)>& body) const;
  std::uint64_t memory_limit() const { return memory_limit_; }
  std::uint64_t memory_left() const { return memory_left_under(memory_limit_); }

  // An engine calls this with its report so far, whenever that has a new answer. If the engine does
  // not return soon after the context is stopped, the program prints the last such report.
  void publish(const Report& report);
  // Changes the report that was published last, so that what stays need not be copied again.
  void amend_published(const std::function<void(Report&)>& change);
  std::optional<Report> last_published() const;

  void begin_task(std::string name, int tasks_done, int tasks);
  void begin_pass(std::string name, std::uint64_t total);
  // Counts work in the current pass, and polls.
  void advance(std::uint64_t amount);
  Progress progress() const;
  // The passes of each task so far, in the order in which they first began.
  std::vector<Phase> phases();

  const Tuning* tuning = nullptr;  // lets a test replace that of the exhaustive engine
  SearchCounts counts;
  // Once this returns true, the context and those derived from it stop, as if interrupted. Set it
  // before the context is used.
  std::function<bool()> is_abandoned;

 private:
  static constexpr Clock::time_point never = Clock::time_point::max();

  void end_pass();

  std::shared_ptr<ThreadPool> pool_;
  std::uint64_t memory_limit_;
  Clock::time_point deadline_;
  std::shared_ptr<std::atomic<Clock::time_point>> interrupted_at_;
  mutable std::mutex mutex_;
  Progress progress_{.pass_began = Clock::now()};
  std::vector<Phase> phases_;
  std::optional<Report> published_;
  std::atomic<std::uint64_t> done_ = 0;
};

}  // namespace settle
