#include "checker/runtime/watch.h"

#include "checker/runtime/memory.h"
#include "core/base/error.h"

namespace settle {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void request_interrupt() { interrupted = true; }
bool interrupt_requested() { return interrupted; }

void Watch::poll() const {
  poll_time();
  poll_memory();
}

void Watch::poll_time() const {
  if (interrupted) throw Unfinished(Unfinished::Cause::interrupt, "interrupted");
  if (deadline_ && Clock::now() >= *deadline_) {
    throw Unfinished(Unfinished::Cause::timeout, "the time limit was reached");
  }
}

void Watch::begin_task(std::string name, int tasks_done, int tasks) {
  const std::scoped_lock lock(mutex_);
  progress_.task = std::move(name);
  progress_.tasks_done = tasks_done;
  progress_.tasks = tasks;
}

void Watch::begin_pass(std::string name, std::uint64_t total) {
  const std::scoped_lock lock(mutex_);
  progress_.pass = std::move(name);
  progress_.total = total;
  progress_.pass_began = Clock::now();
  done_ = 0;
}

void Watch::advance(std::uint64_t amount) {
  done_.fetch_add(amount, std::memory_order_relaxed);
  poll();
}

Watch::Progress Watch::progress() const {
  const std::scoped_lock lock(mutex_);
  Progress now = progress_;
  now.done = done_;
  return now;
}

}  // namespace settle
