// Reads the measures of a population's runs on counts.
#pragma once

#include <memory>

#include "checker/sampling/counts/counted_run.h"
#include "checker/sampling/observer.h"

namespace settle::sampling {

// Throws Unsupported if counts cannot give some measure, and else as Population does.
std::unique_ptr<Population> population_for(const Experiment& experiment, const Watchlist& list,
                                           const NetworkPlan& plan);
bool needs_each_member(const Measure& measure);

class CountObserver final : public Observer {
 public:
  // All three must outlive it.
  CountObserver(const Experiment& experiment, const Watchlist& list, const Population& population);

  void start(std::uint64_t seed) override;
  std::optional<Unreached> finish() override;
  bool start_is_uniform() const override { return population_.starts.are_uniform(); }

 private:
  std::int64_t value_of(int expression) override { return run_.conditions().value_of(expression); }
  std::int64_t time(Unit /*unit*/) const override { return run_.steps(); }

  bool is_unmoved(const Gauge& gauge);

  const Population& population_;
  CountedRun run_;
};

}  // namespace settle::sampling
