#include <algorithm>

#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/commands/family.h"
#include "tools/settle/commands/present.h"
#include "tools/settle/job/pictures.h"
#include "tools/settle/job/prepare.h"

namespace settle {
namespace {

int run_hunt(const Options& given, Context& context) {
  if (names_a_family(given)) return run_sweep(given, context);
  if (given.graph.empty()) throw Misuse("--graph is required, or --graphs for a family");
  Options options = given;
  options.until_stopped = options.timeout && !options.effort;
  const LargeNetworks large;
  return answer_and_present(options, context);
}

}  // namespace

Command hunt_command() {
  FlagGroup resources = resource_flags();
  resources.flags.push_back(
      {"--effort", "FACTOR",
       "do this many times the usual work, which takes some seconds; the "
       "default is 1, or with --graph and --timeout no limit",
       [](Options& o, const std::string& text) { o.effort = read_number(text, 1e-6, 1e9); }});
  FlagGroup questions = question_flags();
  std::ranges::find(questions.flags, "--measure", &Flag::names)->help =
      "also look for long executions in steps, moves, rounds or a declared measure";
  return {"hunt",
          "PROTOCOL (--graph GRAPH | --graphs FAMILY) [options]",
          "search for violations and long executions where exhaustion is out of reach",
          {protocol_range_flags(), family_flags(true), daemon_flags(), questions, report_flags(),
           export_flags(), table_flags(), journal_flags(), resources},
          {"settle hunt matching --graph complete:12 --daemon distributed",
           "settle hunt lra_greedy --graph grid:4x4 --property computation_end --html starved.html",
           "settle hunt dijkstra --graph ring:12 --measure steps --timeout 60",
           "settle hunt dijkstra --graphs ring:10..14 -p K=2,n --effort 0.1"},
          run_hunt,
          Portfolio::hunt};
}

}  // namespace settle
