// The traces that `explore` starts from, and those that it saves.
#pragma once

#include <string>

#include "checker/job/job.h"
#include "tools/settle/cli/options.h"

namespace settle {

struct Beginning {
  Job job;
  Trace trace;  // with just one state, unless it comes from a report
};

// The instance and the start that the options ask for. With --trace, the report gives whatever they
// leave out. Its steps are not checked here, since the protocol may have been changed.
Beginning read_beginning(const Options& options, Context& context);

// The file's extension chooses the format: a page, a figure, or else a report that `replay` reads.
void save_execution(const Job& job, Trace execution, const std::string& path,
                    const Options& options);

}  // namespace settle
