// How a hunt keeps to its effort outside the local search, which counts its own operations.
#pragma once

#include <exception>
#include <functional>

#include "checker/runtime/context.h"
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

}  // namespace settle::hunting
