// The calling thread runs no task. It starts a team of workers on the context's threads, so that a
// worker with no task left helps in the parallel loops of the others, and it watches their time.
// When it abandons a task, that team takes no more tasks, and a team with fresh threads goes on.
#include "checker/job/task_runner.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace settle {
namespace {

std::atomic<bool> any_task_abandoned = false;

// Each thread that it starts shares in owning it, since an abandoned one outlives the caller.
class TaskRunner : public std::enable_shared_from_this<TaskRunner> {
 public:
  TaskRunner(const Context& context, std::function<std::unique_ptr<Task>()> next)
      : next_(std::move(next)), team_(std::make_shared<Context>(context, Resources())) {}

  void run() {
    Lock lock(mutex_);
    while (!failure_ && (!exhausted_ || !waiting_alone_.empty())) {
      guarded(lock, [&] { waiting_alone_.empty() ? start_team() : start_alone(); });
      while (busy_ > 0 || takes_tasks()) {
        changed_.wait_for(lock, grace::between_looks);
        guarded(lock, [&] { abandon_overdue_tasks(lock); });
      }
      running_alone_ = false;
      ++generation_;
      std::vector<std::thread> finished = std::exchange(threads_, {});
      lock.unlock();
      for (std::thread& thread : finished) thread.join();
      lock.lock();
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Attempt {
    Attempt(std::shared_ptr<Task> what, const Context& team)
        : task(std::move(what)), context(team, task->resources) {}

    std::shared_ptr<Task> task;
    Context context;
  };

  // The members below are called with the lock held, and release it while a task's code runs.

  bool takes_tasks() const {
    return !failure_ && !exhausted_ && !running_alone_ && waiting_alone_.empty();
  }

  // Keeps the first exception for the caller. The lock is held again afterwards.
  void guarded(Lock& lock, const std::function<void()>& work) {
    std::exception_ptr thrown;
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    if (!lock.owns_lock()) lock.lock();
    if (!failure_) failure_ = thrown;
  }

  void start_team() {
    threads_.emplace_back([self = shared_from_this(), team = team_, generation = generation_] {
      try {
        team->parallel_for(team->threads(), [&](std::uint64_t /*index*/, int /*worker*/) {
          self->work(*team, generation);
        });
      } catch (...) {  // the system refused a thread
        const Lock lock(self->mutex_);
        if (!self->failure_) self->failure_ = std::current_exception();
      }
    });
  }

  void start_alone() {
    threads_.emplace_back([self = shared_from_this(), team = team_, task = waiting_alone_.front()] {
      Lock lock(self->mutex_);
      self->attempt(lock, task, *team, true);
    });
    waiting_alone_.pop_front();
    running_alone_ = true;
    ++busy_;
  }

  void work(const Context& team, int generation) {
    const Supervision unsupervised = Supervision::none();  // a task is under its own context
    Lock lock(mutex_);
    while (generation == generation_ && takes_tasks()) {
      ++busy_;
      std::shared_ptr<Task> task;
      guarded(lock, [&] {
        lock.unlock();
        task = next_();
      });
      if (task && !task->runs_alone) {
        attempt(lock, task, team, team.threads() == 1);
        continue;
      }
      if (task) waiting_alone_.push_back(task);
      exhausted_ = exhausted_ || !task;
      become_idle();
    }
  }

  // Runs the task and delivers its result, unless it is abandoned meanwhile.
  void attempt(Lock& lock, const std::shared_ptr<Task>& task, const Context& team, bool alone) {
    bool abandoned = false;
    guarded(lock, [&] {
      const auto own = std::make_shared<Attempt>(task, team);
      running_.push_back(own);
      lock.unlock();
      const MemoryLimit limit(own->context.memory_limit());
      std::exception_ptr thrown;
      try {
        task->run(own->context);
      } catch (...) {
        thrown = std::current_exception();
      }
      lock.lock();
      abandoned = std::erase(running_, own) == 0;
      if (abandoned) return;
      if (thrown) std::rethrow_exception(thrown);
      if (!alone && task->ran_out_of_memory()) return waiting_alone_.push_back(task);
      lock.unlock();
      task->deliver();
    });
    if (!abandoned) become_idle();
  }

  void become_idle() {
    if (--busy_ == 0 && !takes_tasks()) changed_.notify_one();
  }

  void abandon_overdue_tasks(Lock& lock) {
    for (auto place = running_.begin(); place != running_.end(); ++place) {
      const auto stop = (*place)->context.stop_reason((*place)->task->grace_period);
      if (!stop) continue;
      const std::shared_ptr<Attempt> overdue = std::move(*place);
      running_.erase(place);
      --busy_;
      any_task_abandoned = true;
      for (std::thread& thread : threads_) thread.detach();
      threads_.clear();
      ++generation_;
      team_ = std::make_shared<Context>(*team_, Resources{.threads = team_->threads()});
      if (takes_tasks()) start_team();
      lock.unlock();
      overdue->task->deliver_so_far(overdue->context, *stop);
      lock.lock();
      return abandon_overdue_tasks(lock);
    }
  }

  const std::function<std::unique_ptr<Task>()> next_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const Context> team_;
  int generation_ = 0;  // of the team that may take tasks
  std::vector<std::thread> threads_;
  std::vector<std::shared_ptr<Attempt>> running_;  // and not abandoned
  std::deque<std::shared_ptr<Task>> waiting_alone_;
  int busy_ = 0;  // workers that are fetching, running or delivering a task that is not abandoned
  bool running_alone_ = false;
  bool exhausted_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void run_tasks(const Context& context, const std::function<std::unique_ptr<Task>()>& next) {
  std::make_shared<TaskRunner>(context, next)->run();
}

bool some_task_was_abandoned() { return any_task_abandoned; }

}  // namespace settle
