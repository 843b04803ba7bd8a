// Many checks side by side, on the threads and within the memory limit of one context.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <utility>

#include "checker/job/overrun.h"
#include "checker/runtime/context.h"

namespace settle {

// One check of a sweep, or one case of a suite.
//
// A thread cannot be stopped from outside. So if `run` does not return soon after its context is
// stopped, the task is abandoned: it reports what it has, another thread takes its place, and its
// own thread goes on until its next poll or the end of the process.
class Task {
 public:
  virtual ~Task() = default;

  // Does the work and keeps the result. It may outlast the runner and its caller, so it must use
  // only what the task owns.
  virtual void run(Context& context) = 0;
  virtual bool ran_out_of_memory() const = 0;
  // Exactly one of these two is called. The second is called while `run` is still going on.
  virtual void deliver() = 0;
  virtual void deliver_so_far(const Context& context, const Unfinished& stop) = 0;

  Resources resources;  // where they differ from those of the runner's context
  bool runs_alone = false;
  std::chrono::milliseconds grace_period = grace::one_check;
};

// Runs the tasks that `next` gives until it gives none. Any thread may call `next`. A task that ran
// out of memory beside others runs again by itself, on all threads.
void run_tasks(const Context& context, const std::function<std::unique_ptr<Task>()>& next);

// If so, the process must end without destroying its static objects, which that task may still use.
bool some_task_was_abandoned();

// Passes on items 0, 1, 2, ... in that order, whatever the order in which they come.
template <class Item>
class InOrder {
 public:
  explicit InOrder(std::function<void(Item&)> deliver) : deliver_(std::move(deliver)) {}

  void add(std::size_t position, Item item) {
    early_.emplace(position, std::move(item));
    while (auto ready = early_.extract(next_)) {
      ++next_;
      deliver_(ready.mapped());
    }
  }

 private:
  std::function<void(Item&)> deliver_;
  std::map<std::size_t, Item> early_;
  std::size_t next_ = 0;
};

}  // namespace settle
