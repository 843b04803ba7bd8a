#include <algorithm>

#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/commands/family.h"
#include "tools/settle/commands/present.h"
#include "tools/settle/job/pictures.h"
#include "tools/settle/job/prepare.h"

namespace settle {
namespace {

int run_prove(const Options& options, Context& context) {
  if (names_a_family(options)) return run_sweep(options, context);
  expect_one_coverage(options);
  return answer_and_present(options, context);
}

FlagGroup proof_network_flags() {
  FlagGroup group = family_flags(true);
  group.title = "Networks (by default every connected one; all needs --graphs)";
  // A shell variable that is not set must not turn one network into all.
  Flag& graph = group.flags.front();
  graph = text_flag(graph.names, graph.value, graph.help, &Options::graph);
  group.flags.insert(
      group.flags.begin() + 2,
      {"--max-degree", "D", "only the connected graphs of that degree or less, of any size",
       [](Options& o, const std::string& text) {
         o.max_degree = static_cast<int>(read_integer(text, 1, 1023));
       }});
  return group;
}

}  // namespace

Command prove_command() {
  FlagGroup questions = question_flags();
  std::erase_if(questions.flags, [](const Flag& flag) { return flag.names == "--measure"; });
  FlagGroup protocol = protocol_range_flags();
  std::ranges::find(protocol.flags, "-p,--param", &Flag::names)->help +=
      "; for every network, k=1.. asks for each integer from 1 upwards";
  FlagGroup output = report_flags();
  output.flags.push_back(text_flag("--certificate", "DIR",
                                   "write the obligations of the proofs for every network in "
                                   "SMT-LIB, in a folder for each claim",
                                   &Options::certificate));
  FlagGroup resources = resource_flags();
  resources.flags.push_back(
      {"--effort", "FACTOR",
       "give each claim this many times the usual work, which takes some seconds (default 1)",
       [](Options& o, const std::string& text) { o.effort = read_number(text, 1e-6, 1e9); }});
  return {"prove",
          "PROTOCOL [--graph GRAPH | --graphs FAMILY | --max-degree D] [options]",
          "prove claims for every network, or on one of hundreds of nodes",
          {protocol, proof_network_flags(), daemon_flags(), questions, output, export_flags(),
           table_flags(), journal_flags(), resources},
          {"settle prove bfs", "settle prove bfs -p D=diameter.. --certificate obligations",
           "settle prove lra --graph ring:100 --property conflict_freedom,strong_no_deadlock",
           "settle prove matching --graph grid:10x10",
           "settle prove matching --graph ring:200 --daemon distributed --html livelock.html",
           "settle prove lra --graphs ring:10..50/10 --property conflict_freedom --csv rings.csv",
           "settle prove independent_set --max-degree 4 --eval 'eventually terminal'"},
          run_prove,
          Portfolio::prove};
}

}  // namespace settle
