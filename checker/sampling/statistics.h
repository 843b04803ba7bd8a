// What is reported of the times of many runs.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace settle {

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

}  // namespace settle
