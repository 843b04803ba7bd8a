// What `sweep`, `prove`, `hunt` and `sample` have in common when they take a family.
#pragma once

#include "tools/settle/cli/command.h"

namespace settle {

FlagGroup protocol_range_flags();
// --graphs and what may be varied. With `or_graph`, --graph may stand in its place.
FlagGroup family_flags(bool or_graph);
FlagGroup table_flags();    // --group-by, --csv, --latex
FlagGroup journal_flags();  // --journal, --instance-timeout

// Verifies each instance with the portfolio of the options, and presents the summary.
int run_sweep(const Options& options, Context& context);

}  // namespace settle
