#include "tools/settle/sample/study.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/topology/families.h"
#include "core/topology/read_graph.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/system/files.h"
#include "tools/settle/text/diagnostic.h"

namespace settle {
namespace {

std::optional<Unit> unit_named(std::string_view name) {
  if (name.starts_with("expected-")) name.remove_prefix(name.find('-') + 1);
  for (const Unit unit : {Unit::steps, Unit::moves, Unit::rounds}) {
    if (name == plural_of(unit)) return unit;
  }
  return std::nullopt;
}

Experiment experiment_of(const Options& options) {
  Options loading = options;
  std::erase_if(loading.measures, [](const std::string& text) { return !is_measure_form(text); });
  if (!options.until.empty()) loading.conditions = {{"--until", options.until}};
  const JobTemplate job = prepare_job_template(loading);
  const Protocol& protocol = *job.protocol;
  const ExprPtr until = options.until.empty() ? nullptr : protocol.expressions[0].expr;
  const auto is_declared = [&](const std::string& name) {
    return !unit_named(name) || std::ranges::count(protocol.measures, name, &Measure::name) > 0;
  };
  if (!until && !protocol.legitimate && std::ranges::none_of(options.measures, is_declared)) {
    throw Misuse(protocol.name + " declares no 'legitimate', so its runs have no end",
                 "say where they end, as in --until terminal, or name a declared measure");
  }
  Experiment experiment{.protocol = job.protocol,
                        .daemon = job.request.daemon,
                        .runs = options.runs,
                        .seed = options.seed,
                        .max_moves = options.max_moves};
  const std::vector<std::string> usual{"steps", "moves", "rounds"};
  auto next_form = job.request.measures.begin();
  for (const std::string& given : options.measures.empty() ? usual : options.measures) {
    const std::string& name = is_measure_form(given) ? protocol.measures[*next_form++].name : given;
    if (std::ranges::count(experiment.times, name, &TimeToTarget::name) > 0) continue;
    const std::optional<Unit> unit = unit_named(name);
    experiment.times.push_back(
        until && unit ? TimeToTarget{name, *unit, until}
                      : time_to_target(protocol.measures[find_measure(protocol, name)]));
  }
  return experiment;
}

std::vector<NetworkPlan> networks_of(const Options& options) {
  if (options.graph.empty() == options.graphs.empty())
    throw Misuse("give either --graph GRAPH or --graphs FAMILY");
  if (!options.graphs.empty())
    return read_family(locate_graph(options.graphs, options.folder), options.seed);
  std::vector<NetworkPlan> only;
  only.push_back(read_graph(locate_graph(options.graph, options.folder), options.seed));
  return only;
}

SampledNetwork sample_network(Experiment experiment, NetworkPlan given, const Options& options,
                              Context& context) {
  const bool redrawn = !given.drawn_from.empty();
  if (redrawn) given.links = {};
  experiment.redraws_network =
      redrawn || options.ids == "random" || asks_for_random_root(given, options);
  experiment.network = [&](std::uint64_t seed) {
    NetworkPlan plan = redrawn ? read_graph(given.drawn_from, seed) : given;
    Options seeded = options;
    seeded.seed = seed;
    label_network(plan, seeded);
    return plan;
  };
  SampledNetwork result{redrawn ? given.drawn_from : given.label, redrawn,
                        sample(experiment, context)};
  result.sample.size = given.size;
  return result;
}

std::string of_runs(std::int64_t count, const Sample& sample) {
  return fmt::format("{} of {}", grouped(count), counted(sample.runs, "run"));
}

}  // namespace

void run_study(const Options& options, Context& context, Study& study, std::mutex& mutex,
               const std::function<void(const SampledNetwork&)>& on_sample) {
  const Context::Scope scope(context);
  const LargeNetworks large;
  const Experiment experiment = experiment_of(options);
  {
    const std::lock_guard lock(mutex);
    study.protocol = experiment.protocol->name;
    study.is_family = !options.graphs.empty();
    study.daemon = experiment.daemon;
    for (const TimeToTarget& time : experiment.times) study.measures.push_back(time.name);
  }
  std::vector<NetworkPlan> plans = networks_of(options);
  for (std::size_t i = 0; i < plans.size() && !study.stopped; ++i) {
    const std::string label = plans[i].drawn_from.empty() ? plans[i].label : plans[i].drawn_from;
    context.begin_task(label, static_cast<int>(i), static_cast<int>(plans.size()));
    for (const GraphWarning& warning : plans[i].warnings) {
      if (!warning.about_weights || experiment.protocol->reads.weights)
        print_note(draw(Warning{warning.message, warning.span}, note_style()));
    }
    try {
      SampledNetwork sampled = sample_network(experiment, std::move(plans[i]), options, context);
      on_sample(sampled);
      const std::lock_guard lock(mutex);
      const std::optional<Unfinished>& stop = sampled.sample.stopped;
      if (stop && is_stop_request(*stop)) study.stopped = stop;
      study.networks.push_back(std::move(sampled));
    } catch (const Unsuitable& reason) {
      if (!study.is_family || study.skipped.size() + 1 == plans.size()) throw;
      const std::lock_guard lock(mutex);
      study.skipped.push_back(fmt::format("{} is skipped: {}.", label, reason.what()));
    }
  }
}

Options options_of_run(const Options& options) {
  if (options.graph.empty() || !options.graphs.empty())
    throw Misuse("--run shows one run on one network", "name that network with --graph");
  if (!options.csv.empty() || !options.latex.empty())
    throw Misuse("--run shows a trace, which has no table for --csv or --latex");
  const Experiment experiment = experiment_of(options);
  const ExprPtr& target = experiment.times.front().target;
  if (std::ranges::count(experiment.times, target, &TimeToTarget::target) <
      std::ssize(experiment.times))
    throw Misuse("--run ends at one target, and these measures have several", "name one of them");
  Options run = options;
  run.seed = seed_of_run(options.seed, *options.run);
  run.measures.clear();
  const std::string& name = experiment.times.front().name;
  if (options.until.empty() || !unit_named(name)) {
    run.until.clear();
    run.measures = {options.measures.empty() ? name : options.measures.front()};
  }
  return run;
}

std::vector<Row> study_facts(const Study& study, const Options& options) {
  std::vector<Row> rows;
  const bool redrawn = std::ranges::any_of(study.networks, &SampledNetwork::redrawn);
  if (!study.is_family && !study.networks.empty()) {
    const Sample& sample = study.networks.front().sample;
    rows.push_back({"network", counted(sample.size, "process", "processes")});
    if (sample.runs > 0) {
      rows.back()[1] += fmt::format(", {}{}", counted(std::llround(sample.links), "link"),
                                    redrawn ? " on average" : "");
    }
  }
  std::vector<std::string> drawn;
  if (redrawn) drawn.emplace_back("the graph");
  if (options.ids == "random") drawn.emplace_back("the ids");
  if (options.root == "random") drawn.emplace_back("the root");
  if (!drawn.empty()) rows.push_back({"new in each run", joined(drawn)});
  if (!options.ids.empty() && options.ids != "random") rows.push_back({"ids", options.ids});
  if (!options.root.empty() && options.root != "random") rows.push_back({"root", options.root});
  for (const auto& [name, value] : options.parameters)
    rows.push_back({"parameter", fmt::format("{} = {}", name, value)});
  for (const std::string& condition : options.initial) rows.push_back({"initial", condition});
  if (!options.until.empty()) rows.push_back({"until", options.until});
  const auto all = [&](std::int64_t Sample::* exceptions) {
    return std::ranges::all_of(
        study.networks, [&](const SampledNetwork& each) { return each.sample.*exceptions == 0; });
  };
  if (study.measures.empty()) return rows;  // the protocol has not been read
  rows.push_back(
      {"daemon",
       name_of(study.daemon.kind) +
           (study.daemon.bound > 0 ? fmt::format(", bound {}", study.daemon.bound) : "")});
  rows.push_back({"scheduler", all(&Sample::nonuniform_steps) ? "uniform" : "not exactly uniform"});
  rows.push_back({"starts", all(&Sample::nonuniform_starts)
                                ? "uniform among the initial configurations"
                                : "initial configurations, not uniform"});
  rows.push_back({"seed", std::to_string(options.seed)});
  return rows;
}

std::vector<std::string> cautions_of(const SampledNetwork& network) {
  const Sample& sample = network.sample;
  const std::array<std::string, 4> fates{
      "ended short of the target with nothing enabled", "fell into a loop that has no way out",
      fmt::format("met the limit of {} (--max-moves)", counted(sample.max_moves, "move")),
      "had not ended when the sampling was stopped"};
  std::vector<std::string> cautions;
  for (std::size_t i = 0; i < fates.size(); ++i) {
    const Sample::Tally& tally = sample.unreached[i];
    if (tally.runs == 0) continue;
    cautions.push_back(fmt::format("{} {}. The first is run {}.", of_runs(tally.runs, sample),
                                   fates[i], tally.first));
  }
  if (sample.gave_up)
    cautions.emplace_back("So no more runs were made. With --max-moves, all of them are.");
  if (sample.unfinished() > 0 && sample.unfinished() < sample.runs) {
    cautions.push_back(
        fmt::format("The figures are those of the {} alone, and understate the times.",
                    counted(sample.runs - sample.unfinished(), "finished run")));
  }
  if (sample.nonuniform_starts > 0) {
    cautions.push_back(
        fmt::format("The start is not uniform in {}: too few configurations meet `initial` to draw "
                    "them evenly.",
                    of_runs(sample.nonuniform_starts, sample)));
  }
  if (sample.nonuniform_steps > 0) {
    cautions.push_back(
        fmt::format("The sets of movers are not exactly uniform in {}: too many neighbours were "
                    "enabled at once.",
                    of_runs(sample.nonuniform_steps, sample)));
  }
  if (sample.stopped && !is_stop_request(*sample.stopped))
    cautions.push_back(fmt::format("Stopped: {}.", sample.stopped->what()));
  return cautions;
}

std::vector<std::string> cautions_of(const Study& study) {
  std::vector<std::string> cautions = study.skipped;
  for (const SampledNetwork& network : study.networks) {
    const std::vector<std::string> own = cautions_of(network);
    if (!own.empty())
      cautions.push_back((study.is_family ? "On " + network.label + ": " : "") + joined(own, " "));
  }
  if (study.stopped) cautions.push_back(fmt::format("Stopped: {}.", study.stopped->what()));
  return cautions;
}

std::string outcome_of(const Study& study) {
  std::int64_t runs = 0;
  std::int64_t unfinished = 0;
  for (const SampledNetwork& network : study.networks) {
    runs += network.sample.runs;
    unfinished += network.sample.unfinished();
  }
  if (runs == 0) return "No run was made";
  if (unfinished > 0)
    return fmt::format("{} of {} did not finish", grouped(unfinished), counted(runs, "run"));
  return runs == 1 ? "The run finished" : fmt::format("All {} runs finished", grouped(runs));
}

ExitStatus exit_status(const Study& study) {
  if (study.stopped) return exit_status(*study.stopped);
  const bool whole = std::ranges::all_of(study.networks, [](const SampledNetwork& network) {
    return network.sample.unfinished() == 0 && !network.sample.stopped;
  });
  return whole ? exit_holds : exit_unknown;
}

}  // namespace settle
