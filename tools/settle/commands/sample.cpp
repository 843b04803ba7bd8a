#include <algorithm>
#include <mutex>
#include <utility>

#include "core/topology/read_graph.h"
#include "tools/formats/study/write_plots.h"
#include "tools/formats/study/write_samples.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/commands/family.h"
#include "tools/settle/commands/present.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/sweep/records.h"
#include "tools/settle/sweep/sweep.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/limits.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

// The options with which `simulate` shows the run that --run names.
Options options_of_run(const Options& options, Context& context) {
  if (options.graph.empty() || names_a_family(options))
    throw Misuse("--run shows one run on one network", "name that network with --graph");
  if (!options.csv.empty() || !options.latex.empty())
    throw Misuse("--run shows a trace, which has no table for --csv or --latex");
  if (!options.pgfplots.empty())
    throw Misuse("--run shows a trace, which has no plot for --pgfplots");
  const LargeNetworks large;
  const Context::Scope scope(context);
  const JobTemplate job = prepare_job_template(options);
  const NetworkPlan plan = plan_to_sample(read_graph(options.graph, options.seed), options);
  const Experiment experiment = experiment_on(plan, job, options);
  expect_traces(experiment, context);
  const Measure& first = experiment.measures.front();
  Options run = options;
  run.samples = false;
  run.seed = seed_of_run(options.seed, *options.run);
  // Unless the run ends at one target, only the measures can tell how long it is.
  if (!std::ranges::all_of(experiment.measures, [&](const Measure& measure) {
        return is_a_time(measure) && measure.target == first.target;
      })) {
    run.steps = length_of_run(experiment, *options.run, context);
    run.until.clear();
    std::erase_if(run.measures, [](const std::string& text) { return !is_measure_form(text); });
    return run;
  }
  run.measures.clear();
  const std::string& name = first.name;
  if (options.until.empty() || !unit_named(name)) {
    run.until.clear();
    run.measures = {options.measures.empty() ? name : options.measures.front()};
  }
  return run;
}

int present_samples(const Summary& summary, const Options& options,
                    Context::Clock::time_point start) {
  const SampleStudy study{summary, options, options.graph + options.graphs};
  if (summary.first_error) print_note(summary.first_error->explanation);
  if (options.json) {
    for (const std::string& caution : cautions_of(study)) print_note("warning: " + caution + "\n");
  } else {
    print(samples_text(study, seconds_since(start), output_style()));
  }
  if (!summary.times.empty()) {
    if (!options.csv.empty()) replace_file(options.csv, samples_csv(study));
    if (!options.latex.empty()) replace_file(options.latex, samples_latex(study));
    if (!options.html.empty()) replace_file(options.html, samples_page(study));
    if (!options.pgfplots.empty()) replace_file(options.pgfplots, samples_pgfplots(study));
  }
  return exit_status(summary.conclusion);
}

void print_graph_warnings(const StudyInstance& instance) {
  for (const GraphWarning& warning : instance.plan.warnings)
    print_note(draw(Warning{warning.message, warning.span}, note_style()));
}

// Unlike a family, it shows the progress of its runs, and an error ends it.
int sample_one_network(const Options& options, Context& context, Context::Clock::time_point start) {
  std::mutex mutex;  // the watchdog may present the summary at any time
  Summary summary;
  summary.protocol = options.protocol;
  const auto work = [&] {
    const ProgressLine line([&] { return describe(context.progress(), Context::Clock::now()); });
    const Context::Scope scope(context);
    const LargeNetworks large;
    const auto job = std::make_shared<const JobTemplate>(prepare_job_template(options));
    {
      const std::scoped_lock lock(mutex);
      summary = Summary(*job, options);
    }
    const StudyInstance instance{
        .plan = plan_to_sample(read_graph(options.graph, options.seed), options),
        .job_template = job};
    context.begin_task(instance.plan.label, 0, 1);
    print_graph_warnings(instance);
    const auto result =
        InstanceResult::of_sample(sample_network(*job, instance.plan, options, context));
    if (options.json) ProgressLine::print_above(result_line(options, instance, result));
    const std::scoped_lock lock(mutex);
    summary.add(instance, result);
  };
  const auto stopped = run_until_stopped(context, work, [&](const Unfinished& stop) {
    const std::scoped_lock lock(mutex);
    if (summary.samples.empty() && !is_stop_request(stop)) throw Unfinished(stop);
    Summary so_far = summary;
    so_far.stop(0, stop.what(), conclusion_of(stop));
    return present_samples(so_far, options, start);
  });
  return stopped ? *stopped : present_samples(summary, options, start);
}

int run_sample(const Options& given, Context& context) {
  const auto start = Context::Clock::now();
  Options options = given;
  options.samples = true;
  if (options.run) return simulate_command().run(options_of_run(options, context), context);
  if (options.graph.empty() == options.graphs.empty())
    throw Misuse("give either --graph GRAPH or --graphs FAMILY");
  if (!names_a_family(options)) return sample_one_network(options, context, start);
  std::optional<std::size_t> last_graph;
  const auto warn = [&](const StudyInstance& instance, const InstanceResult& /*result*/) {
    if (std::exchange(last_graph, instance.graph) != instance.graph) print_graph_warnings(instance);
  };
  return sweep(options, context, warn,
               [&](const Summary& summary) { return present_samples(summary, options, start); });
}

FlagGroup sampled_network_flags() {
  FlagGroup group = family_flags(true);
  group.title =
      "Networks (a random graph, ids or root are drawn anew for each run; all needs --graphs)";
  return group;
}

FlagGroup run_flags() {
  FlagGroup questions = question_flags();
  Flag measure = *std::ranges::find(questions.flags, "--measure", &Flag::names);
  measure.help =
      "steps, moves and rounds by default; or any measure of a run, by name or written out";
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
  Flag group_by = table_flags().flags.front();
  group_by.help = "pool the networks in one row for each value, or for several with commas";
  return {
      "sample",
      "PROTOCOL --graph GRAPH | --graphs FAMILY [options]",
      "estimate means and probabilities from many random runs, on up to a million nodes",
      {protocol_range_flags(),
       sampled_network_flags(),
       daemon_flags(),
       run_flags(),
       {"Output",
        {switch_flag("--json", "print JSON, on a line for each network", &Options::json), group_by,
         output_flag("--csv", "write a row for each network or group as CSV", &Options::csv),
         output_flag("--latex", "write the means as a LaTeX tabular", &Options::latex),
         output_flag("--pgfplots", "write the plots for LaTeX's pgfplots", &Options::pgfplots),
         output_flag("--html", "write a page with plots against n and parameters", &Options::html),
         full_flag()}},
       journal_flags(),
       resource_flags()},
      {"settle sample independent_set_turau --graph grid:32x32 --daemon central --ids random",
       "settle sample bfs --graphs gnp:50..200/50 --runs 100 --measure rounds --html bfs.html",
       "settle sample bfs --graph grid:20x20 --faults transient:3 --measure moves,radius",
       "settle sample herman --graph ring:9 --run 17"},
      run_sample};
}

}  // namespace settle
