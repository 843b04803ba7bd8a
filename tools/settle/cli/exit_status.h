// The statuses with which the program exits.
#pragma once

#include <algorithm>
#include <array>

#include "checker/job/job.h"

namespace settle {

enum ExitStatus {
  exit_holds = 0,
  exit_fails = 1,
  exit_error = 2,
  exit_unknown = 3,
  exit_interrupted = 130,
};

inline constexpr std::array status_by_conclusion{exit_holds, exit_unknown, exit_fails, exit_error,
                                                 exit_interrupted};

inline ExitStatus exit_status(Conclusion conclusion) {
  return status_by_conclusion.at(static_cast<std::size_t>(conclusion));
}

inline ExitStatus exit_status(const Unfinished& stop) { return exit_status(conclusion_of(stop)); }

inline ExitStatus exit_status(const JobTemplate& job, const Report& report) {
  return exit_status(conclusion_of(job, report));
}

inline Conclusion conclusion_of(ExitStatus status) {
  return static_cast<Conclusion>(std::ranges::find(status_by_conclusion, status) -
                                 status_by_conclusion.begin());
}

inline ExitStatus worse(ExitStatus a, ExitStatus b) {
  return conclusion_of(a) < conclusion_of(b) ? b : a;
}

}  // namespace settle
