#include "checker/job/meaning.h"

#include <fmt/core.h>

#include <algorithm>

namespace settle {

std::string meaning_of(const Measure& measure, Averaging averaging) {
  if (measure.kind == MeasureKind::value)
    return measure.optimum == Optimum::least ? "least value" : "greatest value";
  const bool is_probability = measure.kind == MeasureKind::probability;
  if (!is_probability && measure.kind != MeasureKind::expected) return "worst case";
  const auto among = [&](Optimum optimum, const char* what, const char* shortest,
                         const char* longest) -> std::string {
    const bool least = optimum == Optimum::least;
    if (is_probability) return fmt::format("{} over the {}s", least ? "least" : "greatest", what);
    return fmt::format("{} {}", least ? shortest : longest, what);
  };
  const std::string daemon = averaging.uniform_scheduler
                                 ? "uniform scheduler"
                                 : among(measure.optimum, "daemon", "fastest", "slowest");
  const std::string start = averaging.starts == OverStarts::average
                                ? "mean over the starts"
                                : among(averaging.extreme(measure), "start", "shortest", "longest");
  return fmt::format("{}: {}, {}", is_probability ? "probability" : "mean", daemon, start);
}

bool has_means_in(const Protocol& protocol, const Request& request) {
  return request.averaging != Averaging() || std::ranges::any_of(request.measures, [&](int index) {
           const MeasureKind kind = protocol.measures[index].kind;
           return kind == MeasureKind::expected || kind == MeasureKind::probability;
         });
}

}  // namespace settle
