// Reads the measures of runs that follow each process.
#pragma once

#include "checker/sampling/observer.h"
#include "checker/sampling/runs/runner.h"

namespace settle::sampling {

class ProcessObserver final : public Observer {
 public:
  // The sampler's conditions are the expressions of the list. All three must outlive it.
  ProcessObserver(const Experiment& experiment, const Watchlist& list, const Sampler& sampler);

  void start(std::uint64_t seed) override;
  std::optional<Unreached> finish() override;
  bool start_is_uniform() const override { return runner_.start_is_uniform(); }
  bool steps_are_uniform() const override { return runner_.steps_are_uniform(); }

  std::int64_t steps_taken() const { return steps_; }  // also those in which no program moves

 private:
  std::int64_t value_of(int expression) override;
  std::int64_t time(Unit unit) const override { return runner_.time(unit); }

  void find_distances();
  void count_step(Gauge& gauge) const;
  bool close_what_cannot_change();
  bool would_change(const Gauge& gauge, const Configuration& configuration) const;

  const Sampler& sampler_;
  const Instance& instance_;
  Runner runner_;
  bool counts_ = false;  // some measure looks at each step
  std::int64_t steps_ = 0;
  std::vector<std::int64_t> evaluated_at_;  // by expression: the step after which it was asked last
  std::vector<std::int64_t> values_;
  std::vector<int> distances_;  // by rank, from the faulty processes
};

}  // namespace settle::sampling
