// A study as the program runs it: from the files that the options name, with a journal, a progress
// line and a watchdog, and on several ranks under mpirun.
#pragma once

#include <functional>

#include "checker/study/study_run.h"
#include "tools/settle/cli/options.h"

namespace settle {

// For a suite. It keeps a journal only if one is named, and prints nothing.
Summary sweep_quietly(const Options& options, const Context& context);

// All of a command that takes a family, but for the presentation. On rank 0, `listener` gets each
// result, after --json has printed it, and `present` gets the summary and gives the exit status.
// If the sweep does not stop in time, a watchdog calls `present` and ends the process.
int sweep(const Options& options, const Context& context, const StudyRun::Listener& listener,
          const std::function<int(const Summary&)>& present);

}  // namespace settle
