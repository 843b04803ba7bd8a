// The engine of `sample`: many seeded runs of the uniform scheduler, of which only the times are
// kept. Each run depends on its seed alone, so the result is the same on any number of threads.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checker/runtime/context.h"

namespace settle {

// The time up to the first configuration that has the target.
struct TimeToTarget {
  std::string name;
  Unit unit = Unit::steps;
  ExprPtr target;
};

// Throws Error unless the measure is such a time from the initial configurations.
TimeToTarget time_to_target(const Measure& measure);

struct Experiment {
  static constexpr std::int64_t max_runs = 10'000'000;

  std::shared_ptr<const Protocol> protocol;
  Daemon daemon;
  // The network for the seed of a run. It is called only once, unless `redraws_network`.
  std::function<NetworkPlan(std::uint64_t)> network;
  bool redraws_network = false;
  std::vector<TimeToTarget> times;
  std::int64_t runs = 1;
  std::uint64_t seed = 0;
  std::optional<std::int64_t> max_moves;  // of one run, with the applications' actions
};

std::int64_t usual_max_moves(std::int64_t size);

// Runs are numbered from 1. With this seed, `simulate` plays the same execution.
std::uint64_t seed_of_run(std::uint64_t seed, std::int64_t run);

// What is reported of the times of many runs.
struct Statistics {
  struct Interval {
    double low = 0;
    double high = 0;
  };
  static constexpr std::array percents{5, 25, 50, 75, 95, 99};

  std::int64_t quantile(int percent) const {
    return quantiles[std::ranges::find(percents, percent) - percents.begin()];
  }

  double mean = 0;
  double deviation = 0;
  std::optional<Interval> interval;  // of the mean, at 95%. A single value gives none
  std::int64_t min = 0, max = 0;
  std::int64_t min_run = 0, max_run = 0;                  // the first runs with those values
  std::array<std::int64_t, percents.size()> quantiles{};  // each is one of the values
  // How many values there are in each range of `bin_width` integers, from `min` on.
  std::int64_t bin_width = 1;
  std::vector<std::int64_t> histogram;
  std::int64_t max_count = 0;  // how many values equal `max`
};

// times[i] is that of run i + 1, or negative if it has none. Gives nullopt if no run has one.
std::optional<Statistics> statistics_of(std::span<const std::int64_t> times);

// Why a run did not reach all its targets.
enum class Unreached {
  deadlock,    // nothing is enabled
  loop,        // a configuration came back, with no choice on the way
  move_limit,  // it made as many moves as a run may
  stopped,     // a timeout, an interrupt or a limit cut it short
};

struct Sample {
  struct Tally {
    std::int64_t runs = 0;
    std::int64_t first = 0;
  };

  std::int64_t unfinished() const;

  int size = 0;
  double links = 0;       // the mean, if the network is redrawn
  std::int64_t runs = 0;  // those that began
  std::int64_t max_moves = 0;
  std::array<Tally, 4> unreached;      // by Unreached
  std::int64_t nonuniform_starts = 0;  // in how many runs
  std::int64_t nonuniform_steps = 0;
  bool gave_up = false;  // each of the first runs met the default limit, so no more were made
  std::vector<std::optional<Statistics>> statistics;  // of each time, over the finished runs
  std::optional<Unfinished> stopped;
};

// Throws Unsuitable for a network that the protocol does not take, and Error for an error in the
// model: that of the first run that meets one.
Sample sample(const Experiment& experiment, Context& context);

}  // namespace settle
