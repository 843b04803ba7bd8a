// Refuses, before a run begins, an output that cannot be written or that would replace another file
// of the run.
#pragma once

#include <string>
#include <vector>

#include "tools/settle/cli/command.h"
#include "tools/settle/cli/options.h"

namespace settle {

bool has_outputs(const Command& command, const Options& options);
bool prints_into_its_journal(const Options& options);

// The protocol with its imports, the graph files and the journal that the options name.
std::vector<std::string> files_used_by(const Options& options);

// Throws Error if an output of the command cannot be written, or is the same file as another
// output, the journal, an input or one of `also_read`. Only --record may replace an operand.
void check_outputs(const Command& command, const Options& options,
                   const std::vector<std::string>& also_read = {});

}  // namespace settle
