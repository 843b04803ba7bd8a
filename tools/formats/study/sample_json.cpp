#include "tools/formats/study/sample_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "checker/job/overrun.h"
#include "core/base/wording.h"
#include "core/base/words.h"
#include "core/language/models.h"
#include "tools/formats/json/read_report.h"
#include "tools/formats/json/write_report.h"

namespace settle {
namespace {

constexpr std::array unreached_causes{"deadlock", "loop", "max_moves", "stopped"};

std::string of_runs(std::int64_t count, const Sample& sample) {
  return fmt::format("{} of {}", grouped(count), counted(sample.runs, "run"));
}

Json statistics_json(const std::optional<Statistics>& figures) {
  Json json{
      {"mean", nullptr}, {"low", nullptr}, {"high", nullptr}, {"min", nullptr}, {"max", nullptr}};
  json["runs"] = figures ? figures->runs : 0;
  if (!figures) return json;
  if (figures->is_probability) json["probability"] = true;
  json["mean"] = figures->mean;
  if (figures->interval) {
    json["low"] = figures->interval->low;
    json["high"] = figures->interval->high;
  }
  json["min"] = figures->min;
  json["max"] = figures->max;
  json["deviation"] = figures->interval ? Json(figures->deviation) : Json();
  json["median"] = figures->quantile(50);
  for (const int percent : Statistics::percents)
    json["quantiles"][std::to_string(percent)] = figures->quantile(percent);
  json["min_run"] = figures->min_run;
  json["max_run"] = figures->max_run;
  json["histogram"] = {{"width", figures->bin_width},
                       {"counts", figures->histogram},
                       {"at_max", figures->max_count}};
  return json;
}

std::optional<Statistics> read_statistics(const Field& json) {
  if (!json.find("mean")) return std::nullopt;
  Statistics figures{.runs = json["runs"].integer(),
                     .is_probability = json.flag("probability"),
                     .mean = json["mean"].number(),
                     .min = json["min"].integer(),
                     .max = json["max"].integer(),
                     .min_run = json["min_run"].integer(),
                     .max_run = json["max_run"].integer(),
                     .bin_width = json["histogram"]["width"].integer(),
                     .max_count = json["histogram"]["at_max"].integer()};
  if (json.find("low")) {
    figures.interval = {json["low"].number(), json["high"].number()};
    figures.deviation = json["deviation"].number();
  }
  for (std::size_t i = 0; i < Statistics::percents.size(); ++i)
    figures.quantiles[i] = json["quantiles"][std::to_string(Statistics::percents[i])].integer();
  for (const Field& count : json["histogram"]["counts"].items())
    figures.histogram.push_back(count.integer());
  return figures;
}

Faults read_sampled_faults(const std::string& text) {
  const std::vector<std::string_view> parts = words::split(text, ":");
  return {parse_fault_kind(parts.front()).value_or(FaultKind::none),
          static_cast<int>(words::count(parts.back()).value_or(0))};
}

Json or_null_if_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

Json sample_json(const std::string& protocol, const Daemon& daemon, const SampledNetwork& network,
                 const StudySpec& spec, bool whole) {
  const Sample& sample = network.sample;
  Json json{
      {"format", json_format},
      {"protocol", protocol},
      {"graph",
       {{"label", network.label},
        {"nodes", sample.size},
        {"links", sample.links},
        {"redrawn", network.redrawn}}},
      {"daemon",
       {{"kind", name_of(daemon.kind)}, {"bound", daemon.bound > 0 ? Json(daemon.bound) : Json()}}},
      {"parameters", network.parameters},
      {"initial", spec.initial},
      {"faults", sample.faults.kind == FaultKind::none ? Json() : Json(describe(sample.faults))},
      {"until", or_null_if_empty(spec.until)},
      {"ids", or_null_if_empty(spec.ids)},
      {"root", or_null_if_empty(spec.root)},
      {"seed", spec.seed},
      {"runs", sample.runs},
      {"unfinished", sample.unfinished()},
      {"measures", Json::object()},
      {"unfinished_by_cause", Json::object()},
      {"max_moves", sample.max_moves},
      {"max_moves_counts_only_changes", sample.limits_only_changes},
      {"on_counts", sample.is_on_counts},
      {"uniform_starts", sample.nonuniform_starts == 0},
      {"uniform_scheduler", sample.nonuniform_steps == 0},
      {"warnings", cautions_of(sample)},
      {"stopped", sample.stopped ? stop_json(*sample.stopped) : Json()}};
  for (std::size_t i = 0; i < network.times.size(); ++i)
    json["measures"][network.times[i]] = statistics_json(sample.statistics[i]);
  if (sample.left_out) json["measures"][network.times[*sample.left_out]]["left_out"] = true;
  for (std::size_t i = 0; i < unreached_causes.size(); ++i) {
    const Sample::Tally& tally = sample.unreached[i];
    if (tally.runs > 0)
      json["unfinished_by_cause"][unreached_causes[i]] = {{"runs", tally.runs},
                                                          {"first_run", tally.first}};
  }
  if (!whole) return json;
  json["nonuniform_starts"] = sample.nonuniform_starts;
  json["nonuniform_steps"] = sample.nonuniform_steps;
  json["gave_up"] = sample.gave_up;
  return json;
}

SampledNetwork read_sample(const Field& json) {
  const Field graph = json["graph"];
  SampledNetwork network{
      .label = graph["label"].text(),
      .redrawn = graph.flag("redrawn"),
      .sample = {.size = graph["nodes"].index(),
                 .links = graph["links"].number(),
                 .runs = json["runs"].integer(),
                 .max_moves = json["max_moves"].integer(),
                 .is_on_counts = json.flag("on_counts"),
                 .limits_only_changes = json.flag("max_moves_counts_only_changes"),
                 .nonuniform_starts = json["nonuniform_starts"].integer(),
                 .nonuniform_steps = json["nonuniform_steps"].integer(),
                 .gave_up = json.flag("gave_up")}};
  Sample& sample = network.sample;
  for (const auto& [name, value] : json["parameters"].members())
    network.parameters[name] = value.text();
  for (const auto& [name, figures] : json["measures"].members()) {
    if (figures.flag("left_out")) sample.left_out = network.times.size();
    network.times.push_back(name);
    sample.statistics.push_back(read_statistics(figures));
  }
  for (std::size_t i = 0; i < unreached_causes.size(); ++i) {
    if (const auto tally = json["unfinished_by_cause"].find(unreached_causes[i]))
      sample.unreached[i] = {(*tally)["runs"].integer(), (*tally)["first_run"].integer()};
  }
  if (const auto faults = json.find("faults")) sample.faults = read_sampled_faults(faults->text());
  if (const auto stop = json.find("stopped")) sample.stopped = read_stop(*stop);
  return network;
}

bool covers_the_finished_runs(const Sample& sample) {
  for (std::size_t i = 0; i < sample.statistics.size(); ++i) {
    const std::int64_t runs = sample.statistics[i] ? sample.statistics[i]->runs : 0;
    if (i != sample.left_out && runs != sample.runs - sample.unfinished()) return false;
  }
  return true;
}

std::vector<std::string> cautions_of(const Sample& sample) {
  const std::array<std::string, 4> fates{
      "ended short of the target with nothing enabled", "fell into a loop that has no way out",
      fmt::format("met the limit of {}{} (--max-moves)", counted(sample.max_moves, "move"),
                  sample.limits_only_changes ? ", idle meetings aside" : ""),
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
  if (sample.unfinished() > 0 && !covers_the_finished_runs(sample)) {
    cautions.emplace_back(
        "A probability counts an undecided run as a failure, and its interval allows for either "
        "outcome. Any other measure covers only the runs that decided it.");
  } else if (sample.unfinished() > 0 && sample.unfinished() < sample.runs) {
    cautions.push_back(
        fmt::format("The figures are those of the {} alone, and understate the times.",
                    counted(sample.runs - sample.unfinished(), "finished run")));
  }
  if (sample.nonuniform_starts > 0 && !sample.faults.precede_the_start()) {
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

}  // namespace settle
