// The files that --html, --tikz, --dot and --itf ask for.
#pragma once

#include <vector>

#include "checker/job/degree_job.h"
#include "tools/formats/text/words.h"
#include "tools/settle/cli/command.h"
#include "tools/settle/cli/options.h"

namespace settle {

FlagGroup export_flags();
bool wants_export(const Options& options);

// The page shows every answer, and the others one trace. Where there is no trace, a note on
// standard error says that they are not written. `more_facts`, such as a seed, join the heading of
// the page, and are comments in TikZ and DOT.
void export_report(const Job& job, const Report& report, const Options& options,
                   const std::vector<Row>& more_facts = {});

// A picture shows the leading failure.
void export_report(const DegreeJob& job, const Options& options);

}  // namespace settle
