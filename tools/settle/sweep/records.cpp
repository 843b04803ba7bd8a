#include "tools/settle/sweep/records.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/base/input.h"
#include "core/topology/graph6.h"
#include "tools/formats/json/read_report.h"
#include "tools/formats/json/write_report.h"
#include "tools/formats/study/sample_json.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/formats/text/words.h"
#include "tools/settle/cli/command.h"
#include "tools/settle/cli/exit_status.h"

namespace settle {
namespace {

// Two builds of one version may differ in what they answer.
const std::string& this_program() {
  static const std::string name =
      fmt::format("{}-{:x}", program_version(),
                  std::hash<std::string>()(read_whole("/proc/self/exe", std::size_t{1} << 32)));
  return name;
}

std::string without_line_break(const Json& json) {
  std::string line = json_line(json);
  line.pop_back();
  return line;
}

Json subject_of(const StudyInstance& instance) {
  const JobTemplate& job = *instance.job_template;
  return subject_json(*job.protocol, job.amendments, instance.plan, job.request.daemon);
}

// What decides a result, beside the protocol and the network.
Json asked_json(const JobTemplate& job, const StudySpec& spec) {
  const Request& request = job.request;
  const Reductions& on = request.reductions;
  Json json = Json::array();
  const auto add = [&](const auto&... values) { (json.push_back(values), ...); };
  add(this_program(), describe(request.daemon), spec.initial, spec.faults, spec.eval,
      spec.measures);
  add(request.claims, request.measures, job.queries_count, request.portfolio, request.store);
  add(on.symmetry, on.serialization, on.tables, on.blocks, request.precision, request.seed);
  add(request.averaging.uniform_scheduler, request.averaging.starts, request.effort.value_or(0));
  if (!job.named_lemmas.empty()) add(job.named_lemmas);
  if (spec.samples) add(spec.runs, spec.max_moves.value_or(-1), spec.until, spec.ids, spec.root);
  return json;
}

Json without_answers(const StudyInstance& instance, const InstanceResult& result) {
  Json json = with_room({{"format", json_format},
                         {"protocol", instance.job_template->protocol->name},
                         {"properties", Json::array()},
                         {"measures", Json::object()}});
  if (result.skipped) json["skipped"] = result.skipped->what();
  if (result.error)
    json["error"] = {{"message", result.error->message}, {"text", result.error->text}};
  if (result.stopped) json["stopped"] = stop_json(*result.stopped);
  json.update(subject_of(instance));
  return json;
}

std::string record_of(const StudySpec& spec, const StudyInstance& instance,
                      const InstanceResult& result, const Job* job, const Report* report) {
  const JobTemplate& asked = *instance.job_template;
  if (result.sampled) {
    return without_line_break(sample_json(asked.protocol->name, asked.request.daemon,
                                          *result.sampled, spec, /*whole=*/true));
  }
  Json json = job != nullptr ? report_json(*job, *report) : without_answers(instance, result);
  json.erase("sources");
  for (Json& property : json["properties"]) property.erase("proof");
  json["exit"] = exit_status(result.conclusion);
  // Its length is quadratic in the size.
  if (instance.plan.size <= Network::max_size) json["graph6"] = to_graph6(instance.plan);
  return without_line_break(json);
}

std::string place_text(const std::string& file, std::int64_t line, std::int64_t column) {
  return fmt::format("{}:{}:{}", file, line, column);
}

void read_answers(const Field& json, InstanceResult& result) {
  Setting parameters;
  for (const auto& [name, value] : json["parameters"].members())
    parameters.emplace_back(name, value.is_text() ? value.text() : value.json().dump());
  result.parameters = describe(parameters);
  if (const auto size = json.find("configurations")) result.configurations = count_in(*size);
  for (const Field& property : json["properties"].items()) {
    InstanceResult::Answer& answer = result.answers.emplace_back();
    answer.verdict = read_verdict(property["verdict"]);
    if (const auto worst = property.find("worst_case"))
      answer.worst_case = read_amount(*worst, property.flag("lower_bound"));
    if (const auto text = property.find("explanation")) answer.explanation = text->text();
  }
  for (const auto& [name, amount] : json["measures"].members())
    result.measures[name] = read_amount(amount, json["measure_details"][name].flag("lower_bound"));
  for (const Field& warning : json["warnings"].items()) {
    result.warnings.push_back({warning["message"].text(), warning.flag("affects_answers")});
    if (const auto file = warning.find("file")) {
      result.warnings.back().place =
          place_text(file->text(), warning["line"].integer(), warning["column"].integer());
    }
  }
}

}  // namespace

std::string instance_description(const StudyInstance& instance, const StudySpec& spec) {
  Json description = subject_of(instance);
  description["asked"] = asked_json(*instance.job_template, spec);
  description["drawn_from"] = instance.plan.drawn_from;
  return json_line(description);
}

StudyInstance read_instance(const std::string& description, const StudySpec& spec) {
  const Json json = parse_json(description, "a message between ranks");
  const Field field(json, "description");
  JobSpec loading = spec_to_load(spec);
  for (const auto& [name, value] : field["amendments"]["parameters"].members())
    loading.parameters[name] = value.text();
  StudyInstance instance{.plan = read_plan(field),
                         .job_template = std::make_shared<const JobTemplate>(prepare_job_template(
                             loading, saved_protocol(field), saved_imports(field)))};
  instance.plan.drawn_from = field["drawn_from"].text();
  if (json_line(json["asked"]) != json_line(asked_json(*instance.job_template, spec)))
    throw Error("the ranks run different builds of settle, or have different options");
  return instance;
}

Recorder recorder(bool with_records) {
  return {[](const Error& error) { return draw(error); },
          [](const Span& span) {
            const std::optional<Place> place = PlaceFinder().find(span);
            return place ? place_text(place->file, place->line, place->column) : "";
          },
          with_records ? record_of : nullptr};
}

InstanceResult read_result(std::string record, const std::string& name) {
  const Json json = parse_json(record, name);
  const Field field(json, "result");
  InstanceResult result;
  if (field.find("runs")) {
    result = InstanceResult::of_sample(read_sample(field));
  } else {
    result.conclusion = conclusion_of(static_cast<ExitStatus>(field["exit"].index()));
    if (const auto reason = field.find("skipped")) result.skipped = Error(reason->text());
    if (const auto error = field.find("error"))
      result.error = {(*error)["message"].text(), (*error)["text"].text()};
    if (const auto stop = field.find("stopped")) result.stopped = read_stop(*stop);
    if (field.find("parameters")) read_answers(field, result);
  }
  result.record = std::move(record);
  return result;
}

std::string result_line(const StudySpec& spec, const StudyInstance& instance,
                        const InstanceResult& result) {
  const JobTemplate& job = *instance.job_template;
  if (result.sampled)
    return json_line(sample_json(job.protocol->name, job.request.daemon, *result.sampled, spec));
  std::string line =
      result.record.empty() ? record_of(spec, instance, result, nullptr, nullptr) : result.record;
  line.back() = ',';  // in place of the closing brace
  return line + json_line({{"sources", sources_json(*job.protocol)}}).substr(1);
}

}  // namespace settle
