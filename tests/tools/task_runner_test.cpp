// The tasks of sweeps and suites.
#include "checker/job/task_runner.h"

#include <gmock/gmock.h>

#include <atomic>

namespace settle {
namespace {

struct Counts {
  std::atomic<int> running = 0;
  std::atomic<int> delivered = 0;
};

// Every seventh runs out of memory the first time.
class CrowdedTask : public Task {
 public:
  CrowdedTask(int number, Counts& counts) : number_(number), counts_(counts) {}

  void run(Context& /*context*/) override {
    const int beside = counts_.running++;
    EXPECT_TRUE(++runs_ == 1 || beside == 0);
    --counts_.running;
  }
  bool ran_out_of_memory() const override { return number_ % 7 == 0 && runs_ == 1; }
  void deliver() override { counts_.delivered += ran_out_of_memory() ? 0 : number_; }
  void deliver_so_far(const Context& /*context*/, const Unfinished& /*stop*/) override { FAIL(); }

 private:
  int number_;
  Counts& counts_;
  int runs_ = 0;
};

TEST(Tasks, WhatRanOutOfMemoryRunsAgainAlone) {
  std::atomic<int> next = 0;
  Counts counts;
  run_tasks(Context({.threads = 3}), [&]() -> std::unique_ptr<Task> {
    const int number = next++;
    return number < 100 ? std::make_unique<CrowdedTask>(number, counts) : nullptr;
  });
  EXPECT_EQ(counts.delivered, 99 * 100 / 2);
}

}  // namespace
}  // namespace settle
