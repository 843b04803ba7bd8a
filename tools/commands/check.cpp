#include "tools/cli/flags.h"
#include "tools/commands/commands.h"
#include "tools/commands/present.h"
#include "tools/export/export.h"
#include "tools/job/job.h"
#include "tools/system/limits.h"

namespace settle {
namespace {

int run_check(const Options& options) {
  Watch watch(deadline_after(options.timeout));
  const Job job = prepare_job(options, watch);
  const Report report = with_progress(watch, [&] { return check_job(job, watch); });
  return present(job, report, options);
}

}  // namespace

Command check_command() {
  return {"check",
          "PROTOCOL --graph GRAPH [options]",
          "check a protocol on one network, exhaustively",
          {protocol_flags(), network_flags(), daemon_flags(), question_flags(), report_flags(),
           export_flags(), resource_flags(), engine_flags()},
          {"settle check dijkstra --graph ring:5 --measure steps,rounds",
           "settle check dijkstra --graph ring:4 -p K=2 --daemon central",
           "settle check lra --graph star:4 --property lemma2_witness",
           "settle check mine.stab --graph 0-1,1-2,2-0,2-3 --eval 'eventually terminal' --json"},
          run_check};
}

}  // namespace settle
