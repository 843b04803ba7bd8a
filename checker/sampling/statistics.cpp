// The mean with its confidence interval, the quantiles and the histogram of a sample.

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cassert>
#include <cmath>
#include <iterator>

#include "checker/sampling/sample.h"
#include "checker/sampling/tuning.h"

namespace settle {

std::optional<Statistics> statistics_of(std::span<const std::int64_t> values) {
  std::vector<std::int64_t> sorted;
  std::ranges::copy_if(values, std::back_inserter(sorted),
                       [](std::int64_t value) { return value != no_value; });
  if (sorted.empty()) return std::nullopt;
  std::ranges::sort(sorted);
  const auto count = static_cast<double>(sorted.size());
  Statistics result{.runs = std::ssize(sorted), .min = sorted.front(), .max = sorted.back()};
  result.min_run = std::ranges::find(values, result.min) - values.begin() + 1;
  result.max_run = std::ranges::find(values, result.max) - values.begin() + 1;
  for (std::size_t i = 0; i < result.quantiles.size(); ++i)
    result.quantiles[i] = sorted[(sorted.size() * Statistics::percents[i] - 1) / 100];

  const auto above_min = [&](std::int64_t value) {
    return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(result.min);
  };
  result.bin_width =
      static_cast<std::int64_t>(above_min(result.max) / sampling::tuning::histogram_bins + 1);
  result.histogram.resize(above_min(result.max) / result.bin_width + 1);
  assert(std::ssize(result.histogram) <= sampling::tuning::histogram_bins);
  result.max_count = std::ranges::count(sorted, result.max);
  double sum = 0;
  for (const std::int64_t value : sorted) {
    ++result.histogram[above_min(value) / result.bin_width];
    sum += static_cast<double>(value);
  }
  result.mean = sum / count;
  if (sorted.size() == 1) return result;

  double squares = 0;
  for (const std::int64_t value : sorted)
    squares += std::pow(static_cast<double>(value) - result.mean, 2);
  result.deviation = std::sqrt(squares / (count - 1));
  const double margin = boost::math::quantile(boost::math::students_t(count - 1), 0.975) *
                        result.deviation / std::sqrt(count);
  result.interval = {result.mean - margin, result.mean + margin};
  if (result.min >= 0) result.interval->low = std::max(result.interval->low, 0.0);
  return result;
}

Statistics::Interval interval_of_share(std::int64_t successes, std::int64_t failures,
                                       std::int64_t undecided) {
  constexpr double z = 1.959963984540054;  // the normal distribution's quantile for 97.5%
  const auto trials = static_cast<double>(successes + failures + undecided);
  const auto lower_end = [&](std::int64_t count) {
    const auto k = static_cast<double>(count);
    const double margin = z * std::sqrt(k * (trials - k) / trials + z * z / 4);
    return count == 0 ? 0 : (k + z * z / 2 - margin) / (trials + z * z);
  };
  return {lower_end(successes), 1 - lower_end(failures)};
}

}  // namespace settle
