#include "checker/runtime/thread_pool.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include <thread>
#include <vector>

#include "checker/runtime/context.h"
#include "checker/runtime/refusal.h"

namespace settle {

ThreadPool::ThreadPool(std::optional<int> threads)
    : size_(threads ? *threads : tbb::info::default_concurrency()), arena_(size_) {
  // TBB keeps these for the whole process. It starts a thread only when an arena asks for one.
  using Control = tbb::global_control;
  static const Control parallelism(Control::max_allowed_parallelism, Resources::most_threads);
  static const Control stack(Control::thread_stack_size, Resources::stack_bytes);
}

void ThreadPool::run(int workers, const std::function<void(int)>& work) try {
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

}  // namespace settle
