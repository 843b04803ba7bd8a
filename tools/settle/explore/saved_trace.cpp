#include "tools/settle/explore/saved_trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "checker/sampling/simulation.h"
#include "core/base/words.h"
#include "core/language/models.h"
#include "core/semantics/evaluate.h"
#include "tools/formats/json/read_report.h"
#include "tools/formats/json/write_report.h"
#include "tools/settle/job/outputs.h"
#include "tools/settle/job/pictures.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/job/scenario.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

struct SavedAnswer : Named {
  Field holder;  // the object that has the trace
  int rank = 0;  // the highest is taken unless one is named
};

SavedAnswer chosen_answer(const Field& report, const Options& options) {
  std::vector<SavedAnswer> answers;
  const auto add = [&](const std::string& name, const Field& holder, int rank) {
    if (holder.find("trace")) answers.push_back({{name}, holder, rank});
  };
  add("execution", report, 4);
  for (const Field& property : report["properties"].items()) {
    const bool fails = read_verdict(property["verdict"]) == Verdict::fails;
    add(property["name"].text(), property,
        !fails                                             ? 0
        : property.flag("query") || property.flag("lemma") ? 1
                                                           : 3);
  }
  if (const std::optional<Field> details = report.find("measure_details")) {
    for (const auto& [name, detail] : details->members()) add(name, detail, 2);
  }
  if (answers.empty()) throw Error(name_of_file(options.trace) + " has no trace");
  if (options.properties.empty()) return *std::ranges::max_element(answers, {}, &SavedAnswer::rank);
  return answers[find_named(answers, "trace", options.properties.back())];
}

// A protocol that is named takes the place of the saved one, with the saved parameters that it has.
JobTemplate template_beside(const Field& report, const std::optional<Field>& network,
                            Options options) {
  JobTemplate saved = read_job_template(report, network);
  options.properties.clear();
  const Daemon& daemon = saved.request.daemon;
  if (!options.fairness && !options.fairness_by_action)
    options.fairness_by_action = daemon.by_action;
  options.daemon_kind = options.daemon_kind.value_or(daemon.kind);
  options.fairness = options.fairness.value_or(daemon.fairness);
  options.bound = options.bound.value_or(daemon.bound);
  if (options.protocol.empty()) {
    if (!options.parameters.empty() || !options.faults.empty())
      throw Misuse("-p and --faults need a PROTOCOL beside --trace");
    saved.request.daemon = {*options.daemon_kind, *options.fairness, *options.bound,
                            options.fairness_by_action.value_or(false)};
    return saved;
  }
  if (options.faults.empty() && saved.protocol->faults.kind != FaultKind::none)
    options.faults = describe(saved.protocol->faults);
  const auto named = prepare_job_template(options).protocol;
  for (const auto& given : saved.amendments.parameters) {
    if (std::ranges::count(named->parameters, given.first, &Parameter::name) > 0)
      options.parameters.insert(given);
  }
  return prepare_job_template(options);
}

Beginning beginning_of_report(const Options& options, const Context& context) {
  if (!options.start.empty() || !options.initial.empty())
    throw Misuse("--trace gives the start, so it takes neither --start nor --initial");
  const Json json = parse_json(read_whole(options.trace, largest_report), options.trace);
  const Field report(json, options.trace + ": $");
  check_format(report);
  const SavedAnswer answer = chosen_answer(report, options);
  // In a proof for every network, each trace has a network of its own.
  const std::optional<Field> network = answer.holder.find("network");
  const JobTemplate job_template = template_beside(report, network, options);
  NetworkPlan plan = read_plan(network.value_or(report));
  if (options.graph.empty()) label_network(plan, options);
  Job job = options.graph.empty() ? job_template.on(std::move(plan), context)
                                  : prepare_job(job_template, options, context);
  Trace trace = read_trace(job.instance, answer.holder["trace"]);
  return {std::move(job), std::move(trace)};
}

}  // namespace

Beginning read_beginning(const Options& options, Context& context) {
  if (!options.trace.empty()) return beginning_of_report(options, context);
  if (options.protocol.empty() || options.graph.empty())
    throw Misuse("explore needs a PROTOCOL and --graph, or else --trace");
  if (!options.properties.empty()) throw Misuse("--property chooses among the traces of --trace");
  Job job = prepare_job(prepare_job_template(options), options, context);
  job.request.claims.clear();
  const Scenario scenario{.seed = options.seed, .start = read_start(job.instance, options.start)};
  Trace start{
      {.states = {run_simulation(job.instance, job.request, scenario, context).walk.path.first}}};
  return {std::move(job), std::move(start)};
}

void save_execution(const Job& job, Trace execution, const std::string& path,
                    const Options& options) {
  std::vector<std::string> inputs = files_used_by(options);
  if (!options.trace.empty()) inputs.push_back(options.trace);
  for (const std::string& input : inputs) {
    if (is_same_file(path, input))
      throw Error(fmt::format("{} would overwrite the input {}", path, input));
  }
  const ExprPtr& initial = job.instance.protocol().initial;
  const bool is_initial =
      !initial || holds_in(job.instance, job.request.daemon, *initial, execution.states.front());
  Report report;
  report.execution = std::move(execution);

  Options pictures;
  pictures.full = true;
  const std::string name = words::lower(path);
  if (name.ends_with(".html") || name.ends_with(".htm")) pictures.html = path;
  if (name.ends_with(".tex") || name.ends_with(".tikz")) pictures.tikz = path;
  if (name.ends_with(".dot") || name.ends_with(".gv")) pictures.dot = path;
  if (name.ends_with(".itf.json")) pictures.itf = path;
  if (wants_export(pictures)) return export_report(job, report, pictures);
  Json json = report_json(job, report);
  if (!is_initial) json["trace"]["any_start"] = true;
  replace_file(path, json_line(json));
}

}  // namespace settle
