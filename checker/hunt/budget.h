// How a hunt keeps to its effort outside the local search, which counts its own operations.
#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <functional>

#include "checker/hunt/hunt.h"
#include "checker/local_search/tuning.h"
#include "core/base/supervision.h"

namespace settle::hunting {

// Runs `work` on this thread, and returns false if it was abandoned because `is_over` said so. That
// is asked at each poll of the Supervision, and polls come at the same points in every run.
inline bool run_until(const std::function<bool()>& is_over, const Context& context,
                      const std::function<void()>& work) {
  struct Over {};
  const std::exception_ptr outer = std::current_exception();
  try {
    const Supervision supervision([&] {
      context.poll();
      // An error of the model is worded in the handler that caught it, and must not be lost.
      if (std::current_exception() == outer && is_over()) throw Over();
    });
    work();
    return true;
  } catch (const Over&) {
    return false;
  }
}

// The most steps in a trace. The replayer evaluates each configuration in full, so this bounds the
// time of the confirmation.
inline std::size_t longest_trace(const Instance& instance, const Effort& effort) {
  const std::uint64_t values = std::clamp(effort.work / tuning::effort_per_value,
                                          tuning::least_trace_values, tuning::most_trace_values);
  return values / (instance.cells().size() + 1);
}

}  // namespace settle::hunting
