#include <algorithm>
#include <chrono>
#include <mutex>

#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/commands/present.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/sample/write_study.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

int present_study(const Study& study, const Options& options, Context::Clock::time_point start) {
  const double seconds = std::chrono::duration<double>(Context::Clock::now() - start).count();
  if (options.json) {
    for (const std::string& caution : cautions_of(study)) print_note("warning: " + caution + "\n");
  } else {
    print(study_text(study, options, seconds, output_style()));
  }
  if (study.measures.empty()) return exit_status(study);
  if (!options.csv.empty()) replace_file(options.csv, study_csv(study, options));
  if (!options.latex.empty()) replace_file(options.latex, study_latex(study, options));
  if (!options.html.empty()) replace_file(options.html, study_page(study, options));
  return exit_status(study);
}

int run_sample(const Options& options, Context& context) {
  if (options.run) return simulate_command().run(options_of_run(options), context);
  const auto start = Context::Clock::now();
  std::mutex mutex;  // the watchdog may present the study while it grows
  Study study{.protocol = options.protocol, .graphs = options.graph + options.graphs};
  const auto work = [&] {
    const ProgressLine line([&] { return describe(context.progress(), Context::Clock::now()); });
    run_study(options, context, study, mutex, [&](const SampledNetwork& network) {
      if (options.json) ProgressLine::print_above(sample_line(study, network, options));
    });
  };
  const auto stopped = run_until_stopped(context, work, [&](const Unfinished& stop) {
    const std::lock_guard lock(mutex);
    if (study.networks.empty() && !is_stop_request(stop)) throw Unfinished(stop);
    Study so_far = study;
    so_far.stopped = stop;
    return present_study(so_far, options, start);
  });
  return stopped ? *stopped : present_study(study, options, start);
}

FlagGroup sampled_network_flags() {
  FlagGroup group = network_flags();
  group.title = "Networks (a random graph, ids or root are drawn anew for each run)";
  group.flags.front().use = Flag::Use::optional;
  group.flags.insert(group.flags.begin() + 1,
                     text_flag("--graphs", "FAMILY",
                               "in place of --graph: ring:10..100/10, gnp:100,200,400+degree=12 "
                               "and the like",
                               &Options::graphs));
  return group;
}

FlagGroup run_flags() {
  FlagGroup questions = question_flags();
  Flag measure = *std::ranges::find(questions.flags, "--measure", &Flag::names);
  measure.help = "steps, moves and rounds by default; or a time, by name or written out";
  using Text = const std::string&;
  return {
      "Runs",
      {{"--runs", "N", "so many on each network (default 1000)",
        [](Options& o, Text text) { o.runs = read_integer(text, 1, Experiment::max_runs); }},
       measure,
       text_flag("--until", "COND", "count up to COND, in place of legitimate", &Options::until),
       {"--max-moves", "N", "then a run counts as unfinished; by default a million + 100 n^2",
        [](Options& o, Text text) { o.max_moves = read_integer(text, 0, std::int64_t{1} << 60); }},
       {"--run", "K", "show only run K, as a trace",
        [](Options& o, Text text) { o.run = read_integer(text, 1, Experiment::max_runs); }}}};
}

}  // namespace

Command sample_command() {
  return {
      "sample",
      "PROTOCOL --graph GRAPH | --graphs FAMILY [options]",
      "estimate mean times from many random runs, on up to a million nodes",
      {protocol_flags(),
       sampled_network_flags(),
       daemon_flags(),
       run_flags(),
       {"Output",
        {switch_flag("--json", "print JSON, on a line for each network", &Options::json),
         output_flag("--csv", "write a row for each network as CSV", &Options::csv),
         output_flag("--latex", "write the means as a LaTeX tabular", &Options::latex),
         output_flag("--html", "write a page with plots against n", &Options::html), full_flag()}},
       resource_flags()},
      {"settle sample independent_set_turau --graph grid:32x32 --daemon central --ids random",
       "settle sample bfs --graphs gnp:50..200/50 --runs 100 --measure rounds --html bfs.html",
       "settle sample herman --graph ring:9 --run 17"},
      run_sample};
}

}  // namespace settle
