#include "checker/runtime/publish.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "core/base/wording.h"

namespace settle {
namespace {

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

// All that takes memory comes first, so that the published report stays whole if it runs out.
template <class Result>
void publish_one_of(std::vector<Result> Report::* results, Context& context, const Report& report,
                    Result& result) {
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

}  // namespace

std::size_t values_in(const Trace& trace) {
  const std::size_t states = trace.states.size() + trace.trap.size() +
                             (trace.approach ? trace.approach->states.size() : 0);
  return states * (trace.states.front().size() + 1);
}

void publish_answer(Context& context, const Report& report, ClaimResult& result) {
  publish_one_of(&Report::claims, context, report, result);
}

void publish_answer(Context& context, const Report& report, MeasureResult& result) {
  publish_one_of(&Report::measures, context, report, result);
}

}  // namespace settle
