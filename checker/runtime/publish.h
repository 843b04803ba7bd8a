// Publishing a report one answer at a time, at a cost that does not grow with the other answers.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <tuple>
#include <utility>

#include "checker/runtime/context.h"
#include "core/base/wording.h"

namespace settle {

// The values in all its configurations, and one for each of those.
inline std::size_t values_in(const Trace& trace) {
  const std::size_t states = trace.states.size() + trace.trap.size() +
                             (trace.approach ? trace.approach->states.size() : 0);
  return states * (trace.states.front().size() + 1);
}

// A trace of millions of values is published only as a sentence. A copy would double its memory,
// and a run that has to print the published report has no time left to write it. `result` is as it
// was when this returns.
template <class Result>
Result copy_to_publish(Result& result) {
  constexpr std::size_t most_values = 1'000'000;
  if (!result.trace || values_in(*result.trace) <= most_values) return result;
  std::optional<Trace> trace = std::exchange(result.trace, std::nullopt);
  const auto put_back = [&](Result* owner) { owner->trace = std::move(trace); };
  const std::unique_ptr<Result, decltype(put_back)> guard(&result, put_back);
  Result copy = result;
  copy.explanation += fmt::format(" The trace, with {}, is left out, since the run was stopped.",
                                  counted(trace->steps.size(), "step"));
  return copy;
}

// `result` is a claim or a measure of `report`, which has been published before. Since then, only
// that answer has changed, and warnings were added or the last one was taken back.
template <class Result>
void publish_answer(Context& context, const Report& report, Result& result) {
  const auto results =
      std::get<std::vector<Result> Report::*>(std::tuple(&Report::claims, &Report::measures));
  // All that takes memory comes first, so that the published report stays whole if it runs out.
  Result copy = copy_to_publish(result);
  context.amend_published([&](Report& published) {
    std::vector<Warning>& warnings = published.warnings;
    const std::size_t same = std::max<std::size_t>(warnings.size(), 1) - 1;
    std::vector<Warning> added(report.warnings.begin() + static_cast<std::ptrdiff_t>(same),
                               report.warnings.end());
    warnings.reserve(report.warnings.capacity());
    warnings.resize(same);
    std::ranges::move(added, std::back_inserter(warnings));
    std::swap((published.*results)[&result - (report.*results).data()], copy);
  });
}

}  // namespace settle
