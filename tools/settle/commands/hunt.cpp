#include "checker/hunt/hunt.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/commands/present.h"
#include "tools/settle/export/export.h"
#include "tools/settle/job/job.h"

namespace settle {
namespace {

Effort effort_of(const Options& options) {
  if (options.effort)
    return {options.seed, static_cast<std::uint64_t>(*options.effort * Effort::usual)};
  return {options.seed, options.timeout ? Effort::endless : Effort::usual, Effort::usual / 4};
}

int run_hunt(const Options& options, Context& context) {
  const auto engine = [&](const Job& job, Context& own) {
    if (job.instance.network().size() > Network::max_size && wants_export(options))
      throw Misuse(fmt::format("a picture takes a network of at most {} nodes", Network::max_size));
    return hunt(job.instance, job.request, effort_of(options), own);
  };
  const LargeNetworks large;
  return answer_and_present(options, context, engine, exit_unknown);  // a hunt proves nothing
}

}  // namespace

Command hunt_command() {
  FlagGroup resources = resource_flags();
  resources.flags.push_back(
      {"--effort", "FACTOR",
       "do this many times the usual work, which takes some seconds; the "
       "default is 1, or with --timeout no limit",
       [](Options& o, const std::string& text) { o.effort = read_number(text, 1e-6, 1e9); }});
  FlagGroup questions = question_flags();
  std::ranges::find(questions.flags, "--measure", &Flag::names)->help =
      "also look for long executions in steps, moves, rounds or a declared measure";
  return {"hunt",
          "PROTOCOL --graph GRAPH [options]",
          "search for violations and long executions where exhaustion is out of reach",
          {protocol_flags(), network_flags(), daemon_flags(), questions, report_flags(),
           export_flags(), resources},
          {"settle hunt matching --graph complete:12 --daemon distributed",
           "settle hunt lra_greedy --graph grid:4x4 --property computation_end --html starved.html",
           "settle hunt dijkstra --graph ring:12 --measure steps --timeout 60"},
          run_hunt};
}

}  // namespace settle
