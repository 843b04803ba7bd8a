// The engine of `sample`: many seeded runs of the uniform scheduler, of which only the measures are
// kept. Each run depends on its seed alone, so the result is the same on any number of threads.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checker/runtime/context.h"

namespace settle {

// Throws Error unless a single run from an initial configuration gives the measure a value.
void expect_measure_of_a_run(const Measure& measure);
// Whether it is the steps, the moves or the rounds until its target.
inline bool is_a_time(const Measure& measure) {
  return measure.kind == MeasureKind::worst_case || measure.kind == MeasureKind::expected;
}

struct Experiment {
  static constexpr std::int64_t max_runs = 10'000'000;

  std::shared_ptr<const Protocol> protocol;
  Daemon daemon;
  // The network for the seed of a run. It is called only once, unless `redraws_network`.
  std::function<NetworkPlan(std::uint64_t)> network;
  bool redraws_network = false;
  std::vector<Measure> measures;
  ExprPtr until;  // if it is given, a measure that does not say where it ends does so there
  std::int64_t runs = 1;
  std::uint64_t seed = 0;
  std::optional<std::int64_t> max_moves;  // of one run, with the applications' actions
  bool may_leave_out_rounds = false;      // they were not asked for by name
};

std::int64_t usual_max_moves(std::int64_t size);

// Runs are numbered from 1. With this seed, `simulate` plays the same execution.
std::uint64_t seed_of_run(std::uint64_t seed, std::int64_t run);

// What is reported of the values of one measure in many runs.
struct Statistics {
  struct Interval {
    double low = 0;
    double high = 0;
  };
  static constexpr std::array percents{5, 25, 50, 75, 95, 99};

  std::int64_t quantile(int percent) const {
    return quantiles[std::ranges::find(percents, percent) - percents.begin()];
  }

  std::int64_t runs = 0;        // that gave a value
  bool is_probability = false;  // each value is 0 or 1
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

inline constexpr std::int64_t no_value = std::numeric_limits<std::int64_t>::min();

// values[i] is that of run i + 1, or no_value. Gives nullopt if no run has one.
std::optional<Statistics> statistics_of(std::span<const std::int64_t> values);
// Wilson's interval at 95%, for a probability. It allows for either outcome of the undecided
// trials.
Statistics::Interval interval_of_share(std::int64_t successes, std::int64_t failures,
                                       std::int64_t undecided);

// Why a run did not decide all its measures.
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
  Faults faults;
  double links = 0;       // the mean, if the network is redrawn
  std::int64_t runs = 0;  // those that began
  std::int64_t max_moves = 0;
  bool is_on_counts = false;            // the runs kept only how many members have each state
  bool limits_only_changes = false;     // of those counts, with max_moves
  std::optional<std::size_t> left_out;  // the measure of rounds, which counts cannot give
  std::array<Tally, 4> unreached;       // by Unreached
  std::int64_t nonuniform_starts = 0;   // in how many runs
  std::int64_t nonuniform_steps = 0;
  bool gave_up = false;  // each of the first runs met the default limit, so no more were made
  std::vector<std::optional<Statistics>> statistics;  // of each measure
  std::optional<Unfinished> stopped;
};

// Throws Unsuitable for a network that the protocol does not take, and Error for an error in the
// model: that of the first run that meets one.
Sample sample(const Experiment& experiment, Context& context);
// Throws Error if the runs are on counts, and so have no trace.
void expect_traces(const Experiment& experiment, Context& context);
// How many steps one of those runs takes, with the steps of the environment.
std::int64_t length_of_run(const Experiment& experiment, std::int64_t run, Context& context);

}  // namespace settle
