// The command that repeats one instance of a sweep.
#pragma once

#include <string>

#include "checker/study/summary.h"
#include "tools/settle/cli/options.h"

namespace settle {

// A `settle check`, `prove` or `hunt`, as a shell takes it.
std::string command_for(const Options& options, const NotableInstance& notable);

}  // namespace settle
