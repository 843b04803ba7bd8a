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
  if (options.graph.empty() && !options.max_degree) {
    Options any = options;
    any.max_degree = 0;
    return answer_and_present(any, context);
  }
  expect_graph_or_degree(options);
  return answer_and_present(options, context);
}

FlagGroup proof_network_flags() {
  FlagGroup group = family_flags(true);
  group.flags.insert(
      group.flags.begin() + 2,
      {"--max-degree", "D",
       "in place of --graph: every connected graph of that degree or less, of any size",
       [](Options& o, const std::string& text) {
         o.max_degree = static_cast<int>(read_integer(text, 1, 1023));
       }});
  return group;
}

}  // namespace

Command prove_command() {
  FlagGroup questions = question_flags();
  std::erase_if(questions.flags, [](const Flag& flag) { return flag.names == "--measure"; });
  FlagGroup resources = resource_flags();
  resources.flags.push_back(
      {"--effort", "FACTOR",
       "give each claim this many times the usual work, which takes some seconds (default 1)",
       [](Options& o, const std::string& text) { o.effort = read_number(text, 1e-6, 1e9); }});
  return {"prove",
          "PROTOCOL (--graph GRAPH | --graphs FAMILY | --max-degree D) [options]",
          "prove claims on a network of hundreds of nodes, or for every n",
          {protocol_range_flags(), proof_network_flags(), daemon_flags(), questions, report_flags(),
           export_flags(), table_flags(), journal_flags(), resources},
          {"settle prove lra --graph ring:100 --property conflict_freedom,strong_no_deadlock",
           "settle prove matching --graph grid:10x10",
           "settle prove matching --graph ring:200 --daemon distributed --html livelock.html",
           "settle prove lra --graphs ring:10..50/10 --property conflict_freedom --csv rings.csv",
           "settle prove independent_set --max-degree 4 --eval 'eventually terminal'"},
          run_prove,
          Portfolio::prove};
}

}  // namespace settle
