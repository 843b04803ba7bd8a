#include "checker/runtime/parallel.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace settle {
namespace {

struct Pool {
  explicit Pool(int count)
      : threads(count), limit(tbb::global_control::max_allowed_parallelism, count), arena(count) {}

  int threads;
  tbb::global_control limit;
  // As the main thread's: a worker may evaluate the deepest expression that the limits allow.
  tbb::global_control stack{tbb::global_control::thread_stack_size, std::size_t{8} << 20};
  tbb::task_arena arena;
};

std::unique_ptr<Pool>& pool() {
  static auto instance = std::make_unique<Pool>(tbb::info::default_concurrency());
  return instance;
}

void run_workers(int workers, const std::function<void(int)>& work) {
#ifdef SETTLE_STD_THREADS
  std::vector<std::jthread> others;
  for (int worker = 1; worker < workers; ++worker) others.emplace_back(work, worker);
  work(0);
#else
  // Isolation keeps a thread that waits for an inner loop from starting another outer one.
  pool()->arena.execute([&] {
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(0, workers, work, tbb::simple_partitioner()); });
  });
#endif
}

}  // namespace

void set_thread_count(int threads) {
  pool().reset();
  pool() = std::make_unique<Pool>(threads);
}

int thread_count() { return pool()->threads; }

void parallel_for(std::uint64_t count, const std::function<void(std::uint64_t, int)>& body) {
  const auto workers = static_cast<int>(std::min<std::uint64_t>(count, thread_count()));
  if (workers <= 1) {
    for (std::uint64_t index = 0; index < count; ++index) body(index, 0);
    return;
  }
  std::atomic<std::uint64_t> next = 0;
  std::exception_ptr failure;
  std::once_flag failed;
  run_workers(workers, [&](int worker) {
    try {
      for (std::uint64_t index = next++; index < count; index = next++) body(index, worker);
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace settle
