#include "checker/runtime/context.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <exception>
#include <thread>
#include <vector>

#include "checker/runtime/refusal.h"
#include "core/base/error.h"

namespace settle {
namespace {

Context::Clock::time_point deadline_of(const Resources& resources) {
  using Clock = Context::Clock;
  if (!resources.seconds) return Clock::time_point::max();
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(
                            std::chrono::duration<double>(*resources.seconds));
}

}  // namespace

// The threads behind Context::parallel_for. They are TBB's or, with SETTLE_STD_THREADS, plain
// threads, which ThreadSanitizer can follow.
class ThreadPool {
 public:
  explicit ThreadPool(std::optional<int> threads)
      : size_(threads ? *threads : tbb::info::default_concurrency()), arena_(size_) {
    // TBB keeps these for the whole process. It starts a thread only when an arena asks for one.
    using Control = tbb::global_control;
    static const Control parallelism(Control::max_allowed_parallelism, Resources::most_threads);
    static const Control stack(Control::thread_stack_size, Resources::stack_bytes);
  }

  int size() const { return size_; }

  // Calls work(worker) for each worker below `workers`, on as many threads as are free.
  void run(int workers, const std::function<void(int)>& work) try {
#ifdef SETTLE_STD_THREADS
    std::vector<std::jthread> others;
    for (int worker = 1; worker < workers; ++worker) others.emplace_back(work, worker);
    work(0);
#else
    // Isolation keeps a thread that waits for an inner loop from starting another outer one.
    arena_.execute([&] {
      tbb::this_task_arena::isolate(
          [&] { tbb::parallel_for(0, workers, work, tbb::simple_partitioner()); });
    });
#endif
  } catch (const std::runtime_error&) {
    if (refusal_in(std::current_exception()) == nullptr) throw;
    throw Unfinished(refused_thread());
  }

 private:
  int size_;
  tbb::task_arena arena_;
};

Context::Scope::Scope(const Context& context)
    : memory_(context.memory_limit_), supervision_([&context] { context.poll(); }) {}

Context::Context(const Resources& resources)
    : pool_(std::make_shared<ThreadPool>(resources.threads)),
      memory_limit_(resources.memory.value_or(MemoryLimit::none)),
      deadline_(deadline_of(resources)),
      interrupted_at_(std::make_shared<std::atomic<Clock::time_point>>(never)) {}

Context::Context(const Context& parent, const Resources& own)
    : is_abandoned(parent.is_abandoned),
      pool_(own.threads ? std::make_shared<ThreadPool>(own.threads) : parent.pool_),
      memory_limit_(own.memory.value_or(parent.memory_limit_)),
      deadline_(std::min(parent.deadline_, deadline_of(own))),
      interrupted_at_(parent.interrupted_at_) {}

void Context::interrupt() const {
  Clock::time_point not_yet = never;
  interrupted_at_->compare_exchange_strong(not_yet, Clock::now());
}

std::optional<Unfinished> Context::stop_reason(Clock::duration ago) const {
  if (is_abandoned && is_abandoned())
    return Unfinished(Unfinished::Cause::interrupt, "the answer is no longer needed");
  const Clock::time_point interrupted_at = *interrupted_at_;
  const Clock::time_point stop = std::min(interrupted_at, deadline_);
  if (stop == never || Clock::now() - ago < stop) return std::nullopt;
  if (interrupted_at != never) return Unfinished(Unfinished::Cause::interrupt, "interrupted");
  return Unfinished(Unfinished::Cause::timeout, "the time limit was reached");
}

void Context::poll_time() const {
  if (const std::optional<Unfinished> stop = stop_reason()) throw Unfinished(*stop);
}

void Context::poll() const {
  poll_time();
  const MemoryLimit limit(memory_limit_);
  poll_memory();
}

int Context::threads() const { return pool_->size(); }

void Context::parallel_for(std::uint64_t count,
                           const std::function<void(std::uint64_t, int)>& body) const {
  const auto workers = static_cast<int>(std::min<std::uint64_t>(count, threads()));
  if (workers <= 1) {
    const Scope scope(*this);
    for (std::uint64_t index = 0; index < count; ++index) body(index, 0);
    return;
  }
  std::atomic<std::uint64_t> next = 0;
  std::exception_ptr failure;
  std::once_flag failed;
  pool_->run(workers, [&](int worker) {
    try {
      const Scope scope(*this);
      for (std::uint64_t index = next++; index < count; index = next++) body(index, worker);
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void Context::publish(const Report& report) {
  std::optional<Report> copy = report;  // if memory runs out here, the last report stays whole
  const std::scoped_lock lock(mutex_);
  published_.swap(copy);
}

void Context::amend_published(const std::function<void(Report&)>& change) {
  const std::scoped_lock lock(mutex_);
  if (published_) change(*published_);
}

std::optional<Report> Context::last_published() const {
  const std::scoped_lock lock(mutex_);
  return published_;
}

// The mutex is held.
void Context::end_pass() {
  const Clock::time_point began = std::exchange(progress_.pass_began, Clock::now());
  auto phase = phases_.end();
  for (auto other = phases_.rbegin(); other != phases_.rend() && other->task == progress_.task;
       ++other) {
    if (other->pass == progress_.pass) phase = std::prev(other.base());
  }
  if (phase == phases_.end()) phase = phases_.insert(phase, {progress_.task, progress_.pass});
  phase->seconds += std::chrono::duration<double>(progress_.pass_began - began).count();
  phase->peak_bytes = std::max(phase->peak_bytes, take_peak_memory());
}

std::vector<Phase> Context::phases() {
  const std::scoped_lock lock(mutex_);
  end_pass();
  std::vector<Phase> all = phases_;
  for (Phase& phase : all) {
    if (phase.task.empty()) phase.task = "the input";
    if (phase.pass.empty()) phase.pass = "preparing";
  }
  return all;
}

void Context::begin_task(std::string name, int tasks_done, int tasks) {
  const std::scoped_lock lock(mutex_);
  end_pass();
  progress_ = {.task = std::move(name),
               .tasks_done = tasks_done,
               .tasks = tasks,
               .pass_began = progress_.pass_began};
  done_ = 0;
}

void Context::begin_pass(std::string name, std::uint64_t total) {
  const std::scoped_lock lock(mutex_);
  end_pass();
  progress_.pass = std::move(name);
  progress_.total = total;
  done_ = 0;
}

void Context::advance(std::uint64_t amount) {
  done_.fetch_add(amount, std::memory_order_relaxed);
  poll();
}

Context::Progress Context::progress() const {
  const std::scoped_lock lock(mutex_);
  Progress now = progress_;
  now.done = done_;
  return now;
}

}  // namespace settle
