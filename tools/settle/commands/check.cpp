#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/commands/present.h"
#include "tools/settle/job/pictures.h"

namespace settle {
namespace {

FlagGroup check_engine_flags() {
  FlagGroup group = engine_flags();
  group.flags.push_back(
      switch_flag("--stats", "show the time and memory of each phase, and how it searched and why",
                  &Options::stats));
  return group;
}

}  // namespace

Command check_command() {
  return {"check",
          "PROTOCOL --graph GRAPH [options]",
          "check a protocol on one network, exhaustively",
          {protocol_flags(), network_flags(), daemon_flags(), question_flags(), chance_flags(),
           census_flags(), report_flags(), export_flags(), resource_flags(), check_engine_flags()},
          {"settle check dijkstra --graph ring:5 --measure steps,rounds",
           "settle check dijkstra --graph ring:4 -p K=2 --daemon central",
           "settle check lra --graph star:4 --property lemma2_witness",
           "settle check mine.stab --graph 0-1,1-2,2-0,2-3 --eval 'eventually terminal' --json"},
          answer_and_present};
}

}  // namespace settle
