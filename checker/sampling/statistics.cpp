// The mean with its confidence interval, the quantiles and the histogram of a sample.

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cassert>
#include <cmath>
#include <iterator>

#include "checker/sampling/sample.h"
#include "checker/sampling/tuning.h"

namespace settle {

std::optional<Statistics> statistics_of(std::span<const std::int64_t> times) {
  std::vector<std::int64_t> sorted;
  std::ranges::copy_if(times, std::back_inserter(sorted),
                       [](std::int64_t time) { return time >= 0; });
  if (sorted.empty()) return std::nullopt;
  std::ranges::sort(sorted);
  const auto count = static_cast<double>(sorted.size());
  Statistics result{.min = sorted.front(), .max = sorted.back()};
  result.min_run = std::ranges::find(times, result.min) - times.begin() + 1;
  result.max_run = std::ranges::find(times, result.max) - times.begin() + 1;
  for (std::size_t i = 0; i < result.quantiles.size(); ++i)
    result.quantiles[i] = sorted[(sorted.size() * Statistics::percents[i] - 1) / 100];

  result.bin_width = (result.max - result.min) / sampling::tuning::histogram_bins + 1;
  result.histogram.resize((result.max - result.min) / result.bin_width + 1);
  assert(std::ssize(result.histogram) <= sampling::tuning::histogram_bins);
  result.max_count = std::ranges::count(sorted, result.max);
  double sum = 0;
  for (const std::int64_t time : sorted) {
    ++result.histogram[(time - result.min) / result.bin_width];
    sum += static_cast<double>(time);
  }
  result.mean = sum / count;
  if (sorted.size() == 1) return result;

  double squares = 0;
  for (const std::int64_t time : sorted)
    squares += std::pow(static_cast<double>(time) - result.mean, 2);
  result.deviation = std::sqrt(squares / (count - 1));
  const double margin = boost::math::quantile(boost::math::students_t(count - 1), 0.975) *
                        result.deviation / std::sqrt(count);
  result.interval = {std::max(result.mean - margin, 0.0), result.mean + margin};
  return result;
}

}  // namespace settle
