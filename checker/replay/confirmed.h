// What an engine does with the trace of a ClaimResult or a MeasureResult before it reports it.
#pragma once

#include <fmt/core.h>

#include "checker/replay/replay.h"
#include "checker/runtime/context.h"
#include "core/semantics/search.h"

namespace settle {

inline const Named& subject_of(const Protocol& protocol, const ClaimResult& result) {
  return protocol.claims[result.claim];
}
inline const Named& subject_of(const Protocol& protocol, const MeasureResult& result) {
  return protocol.measures[result.measure];
}

// Says in the result, if it has a trace, and in a warning that the trace is not confirmed. That is
// how an engine publishes it before the confirmation, in case the run is ended meanwhile.
template <class Result>
void mark_unconfirmed(const Instance& instance, Result& result, std::vector<Warning>& warnings,
                      const char* reason = "the run was stopped") {
  if (!result.trace) return;
  const Named& subject = subject_of(instance.protocol(), result);
  result.explanation = "The replayer has not confirmed all of this trace.";
  warnings.push_back({fmt::format("the trace of '{}' is not fully confirmed ({}). Give the JSON "
                                  "report to `settle replay` to go on with that",
                                  subject.name, reason),
                      subject.span, /*affects_answers=*/true});
}

// Confirms the result's trace and fills in its explanation. Throws Rejected.
//
// Confirming `possibly` or a nested claim is itself a search, which can take far longer than the
// engine did. So it gets a fixed amount of work. If that or a limit of the run stops the
// confirmation, the result stands, and the report gets a warning that it is not confirmed. A limit
// also counts as having stopped the run.
template <class Result>
void confirm_and_explain(const Instance& instance, const Daemon& daemon, Result& result,
                         Report& report, const Context& context) {
  // What the plain evaluator may make in all its searches, which is a few seconds of work.
  constexpr std::uint64_t successors_per_trace = 500'000;
  const Context::Scope scope(context);
  const SearchAllowance allowance(successors_per_trace);
  std::string explanation;
  try {
    explanation = explain(instance, daemon, result);
    confirm(instance, daemon, result);
    result.explanation = explanation;
    return;
  } catch (const Unfinished& stop) {
    mark_unconfirmed(instance, result, report.warnings, stop.what());
    if (!report.stopped && stop.cause != Unfinished::Cause::size) report.stopped = stop;
  } catch (const std::bad_alloc&) {
    mark_unconfirmed(instance, result, report.warnings, "out of memory");
    if (!report.stopped) report.stopped.emplace(Unfinished::Cause::memory, "out of memory");
  }
  if (!explanation.empty()) result.explanation = explanation + " " + result.explanation;
}

}  // namespace settle
