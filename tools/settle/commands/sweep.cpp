#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/commands/family.h"

namespace settle {

Command sweep_command() {
  return {
      "sweep",
      "PROTOCOL --graphs FAMILY [options]",
      "check a protocol on many networks and parameter values",
      {protocol_range_flags(),
       family_flags(false),
       daemon_flags(),
       question_flags(),
       chance_flags(),
       {"Output",
        {switch_flag("--json", "print a report on each line, and the summary on standard error",
                     &Options::json),
         switch_flag("--fit", "look for a formula of each measure, and print it as a conjecture",
                     &Options::fit),
         output_flag("--html", "write a page with a gallery of the graphs, and plots",
                     &Options::html)}},
       table_flags(),
       journal_flags(),
       resource_flags(),
       engine_flags()},
      {"settle sweep matching --graphs connected:2..5 --measure moves",
       "settle sweep dijkstra --graphs ring:4..6 -p K=n-2..n+1 --daemon central",
       "settle sweep dijkstra --graphs ring:3..7 --measure steps --fit --pgfplots steps.tex",
       "nauty-geng -c 4 | settle sweep lra --graphs - --ids all --journal lra.journal"},
      run_sweep};
}

}  // namespace settle
