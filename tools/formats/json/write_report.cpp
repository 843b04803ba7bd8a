#include "tools/formats/json/write_report.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/base/supervision.h"
#include "tools/formats/json/certificate_json.h"
#include "tools/formats/json/proof_json.h"
#include "tools/formats/report/text_report.h"
#include "tools/formats/report/text_trace.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

// For an array that grows with the network, a trace or a list.
template <class Items, class Convert = std::identity>
Json long_array_of(const Items& items, const Convert& convert = {}) {
  auto next = items.begin();
  return packed_array(items.size(), [&](std::size_t /*index*/) { return Json(convert(*next++)); });
}

Json or_null(const std::optional<Count>& count) { return count ? json_of(*count) : Json(); }

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json variables_json(const Instance& instance, const Configuration& state, Process owner) {
  const Protocol& protocol = instance.protocol();
  Json object = Json::object();
  for (int v = 0; v < std::ssize(protocol.variables); ++v) {
    const Variable& variable = protocol.variables[v];
    if (variable.global != (owner == no_process)) continue;
    Json entries = mapped(cells_as_written(instance, v, owner),
                          [&](int cell) { return value_json(protocol, state[cell]); });
    object[variable.name] = std::move(variable.indices ? entries : entries[0]);
  }
  return object;
}

Json state_json(const Instance& instance, const Configuration& state) {
  Supervision::tick(16 * state.size());
  Json json = with_room(Json::object(), 2);
  json["processes"] = packed_array(instance.network().size(), [&](std::size_t p) {
    return variables_json(instance, state, static_cast<Process>(p));
  });
  json["globals"] = variables_json(instance, state, no_process);
  return json;
}

Json moves_json(const Instance& instance, const std::vector<Move>& moves) {
  return long_array_of(moves, [&](const Move& move) {
    Supervision::tick(4);
    return Json{{"process", move.process},
                {"action", instance.protocol().actions[move.action].name}};
  });
}

Json path_json(const Instance& instance, const Path& path, bool with_environment) {
  const auto moves = [&](const std::vector<Move>& list) { return moves_json(instance, list); };
  const auto state = [&](const Configuration& values) { return state_json(instance, values); };
  const Timeline timeline = timeline_of(instance, path, with_environment);
  Json json = with_room(Json::object());
  json["states"] = long_array_of(path.states, state);
  json["steps"] = long_array_of(path.steps, moves);
  json["enabled"] = long_array_of(timeline.enabled, moves);
  json["round_ends"] = long_array_of(timeline.round_ends);
  return json;
}

Json place_json(const Instance& instance, const TrapState& place) {
  const auto choice_json = [&](const TrapState::Choice& choice) {
    return Json{{"step", moves_json(instance, choice.step)}, {"outcomes", choice.outcomes}};
  };
  return {{"state", state_json(instance, place.configuration)},
          {"choices", mapped(place.choices, choice_json)}};
}

Json trace_json(const Instance& instance, const Scope& scope, const Trace& trace) {
  Json json = path_json(instance, trace, !scope.without_environment);
  json["loop"] = or_null(trace.loop);
  json["focus"] = trace.focus;
  if (trace.pumped) json["pumped"] = true;
  if (!trace.bindings.empty())
    json["bindings"] =
        mapped(trace.bindings, std::bind_front(value_json, std::cref(instance.protocol())));
  if (trace.approach) json["approach"] = path_json(instance, *trace.approach, true);
  if (!trace.trap.empty()) {
    json["trap"] = long_array_of(
        trace.trap, [&](const TrapState& place) { return place_json(instance, place); });
  }
  return json;
}

Json amount_json(const Amount& amount) {
  if (amount.kind == Amount::Kind::enclosure) {
    Json json{{"low", amount.low},
              {"high", std::isfinite(amount.high) ? Json(amount.high) : Json()}};
    if (!amount.fraction.empty()) json["exact"] = amount.fraction;
    if (amount.partial) json["partial"] = true;
    return json;
  }
  if (amount.kind == Amount::Kind::unbounded) return "unbounded";
  if (amount.kind == Amount::Kind::none) return "none";
  return amount.kind == Amount::Kind::unknown ? Json("unknown") : Json(amount.value);
}

template <class Result>
void add_evidence(Json& json, const Instance& instance, const Scope& scope, const Result& result) {
  if (!result.explanation.empty()) json["explanation"] = result.explanation;
  if (result.trace) json["trace"] = trace_json(instance, scope, *result.trace);
}

Json claim_json(const Instance& instance, const ClaimResult& result) {
  const Claim& claim = instance.protocol().claims[result.claim];
  Json json = with_room({{"name", claim.name}, {"verdict", name_of(result.verdict)}});
  if (claim.query) json["query"] = true;
  if (claim.lemma) json["lemma"] = true;
  if (result.count) json["count"] = json_of(*result.count);
  if (result.worst_case) {
    json["worst_case"] = amount_json(*result.worst_case);
    json["unit"] = plural_of(claim.unit);
    if (result.worst_case->kind == Amount::Kind::at_least) json["lower_bound"] = true;
  }
  if (const auto bound = claimed_bound(instance, result)) json["within"] = *bound;
  if (result.at_most) {
    json["at_most"] = *result.at_most;
    json["unit"] = plural_of(claim.unit);
  }
  if (result.method) json["method"] = name_of(*result.method);
  if (result.certainty) json["certainty"] = name_of(*result.certainty);
  if (result.certificate) json["certificate"] = certificate_json(*result.certificate);
  if (result.network_proof) json["proof"] = proof_json(*result.network_proof);
  add_evidence(json, instance, claim.scope, result);
  return json;
}

void add_census(Json& json, const Instance& instance, const Report& report) {
  if (report.listing) {
    json["configurations_matching"] = report.listing->count;
    json["configurations_listed"] =
        long_array_of(report.listing->configurations,
                      [&](const Configuration& state) { return state_json(instance, state); });
  }
  for (const StartCensus& census : report.censuses) {
    const std::string& name = instance.protocol().measures[census.measure].name;
    if (census.wants_histogram) {
      json["histograms"][name] = census.histogram;
      json["unbounded_starts"][name] = census.unbounded;
    }
    if (census.worst.empty()) continue;
    json["worst_starts"][name] = long_array_of(census.worst, [&](const auto& start) {
      return Json{{"value", amount_json(start.second)},
                  {"state", state_json(instance, start.first)}};
    });
  }
}

Json located(Json json, const Span& span, PlaceFinder& places) {
  if (const std::optional<Place> place = places.find(span)) {
    json.update(Json{{"file", place->file}, {"line", place->line}, {"column", place->column}});
  }
  return json;
}

Json graph_json(const NetworkPlan& plan) {
  const auto weight_json = [](const auto& entry) {
    return Json{entry.first.first, entry.first.second, entry.second};
  };
  Json json{{"label", plan.label},
            {"size", plan.size},
            {"links", long_array_of(plan.links)},
            {"names", long_array_of(plan.names)},
            {"line", long_array_of(plan.line)},
            {"ports", long_array_of(plan.ports)},
            {"weights", long_array_of(plan.weights, weight_json)},
            {"attributes", plan.attributes}};
  if (plan.ring_of_two) json["ring_of_two"] = true;
  if (plan.weight_error) json["weight_fault"] = plan.weight_error->what();
  for (const GraphWarning& warning : plan.warnings)
    json[warning.about_weights ? "weight_warnings" : "warnings"].push_back(warning.message);
  return json;
}

Json daemon_json(const Daemon& daemon) {
  Json json{{"kind", name_of(daemon.kind)},
            {"fairness", name_of(daemon.fairness)},
            {"bound", daemon.bound > 0 ? Json(daemon.bound) : Json()}};
  if (daemon.by_action) json["by_action"] = true;
  return json;
}

Json source_json(const Source& source) { return {{"name", source.name}, {"text", source.text}}; }

}  // namespace

Json value_json(const Protocol& protocol, const Value& value) {
  switch (value.kind()) {
    case Value::Kind::boolean:
      return value.number() != 0;
    case Value::Kind::integer:
      return value.number();
    case Value::Kind::enumerator:
      return protocol.enums[value.index()].constants[value.number()];
    case Value::Kind::process:
      return value.index();
    case Value::Kind::set:
    case Value::Kind::sequence:
      return mapped(value.items(), [&](const Value& item) { return value_json(protocol, item); });
    case Value::Kind::none:
      break;
  }
  return nullptr;
}

std::vector<int> cells_as_written(const Instance& instance, int variable, Process owner) {
  const auto [first, last] = instance.cells_of(variable, owner);
  std::vector<int> cells(last - first);
  std::iota(cells.begin(), cells.end(), first);
  std::ranges::stable_sort(cells, {}, [&](int cell) {
    const std::optional<Value>& key = instance.cells()[cell].key;
    return key && key->kind() == Value::Kind::process ? key->index() : no_process;
  });
  return cells;
}

Json warnings_json(const std::vector<Warning>& warnings) {
  PlaceFinder places;
  return mapped(warnings, [&](const Warning& warning) {
    Json entry = located({{"message", warning.message}}, warning.span, places);
    if (warning.affects_answers) entry["affects_answers"] = true;
    return entry;
  });
}

Json actions_json(const Protocol& protocol) {
  constexpr std::array roles{"program", "environment", "fair environment"};
  PlaceFinder places;
  return mapped(protocol.actions, [&](const Action& action) {
    return located({{"name", action.name}, {"role", roles[static_cast<std::size_t>(action.role)]}},
                   action.idle ? Span() : action.span, places);
  });
}

Json sources_json(const Protocol& protocol) {
  return mapped(protocol.sources, [](const auto& source) { return source_json(*source); });
}

Json stop_json(const Unfinished& stop) {
  return {{"cause", stop_causes[static_cast<std::size_t>(stop.cause)]}, {"message", stop.what()}};
}

Json subject_json(const Protocol& protocol, const Amendments& amendments, const NetworkPlan& plan,
                  const Daemon& daemon) {
  return {{"semantics", protocol.is_migrated ? 1 : json_semantics},
          {"graph", graph_json(plan)},
          {"ids", long_array_of(plan.ids)},
          {"root", plan.root},
          {"daemon", daemon_json(daemon)},
          {"amendments",
           {{"parameters", amendments.parameters},
            {"declarations", mapped(amendments.declarations, source_json)}}},
          {"imports", protocol.imports},
          {"sources", sources_json(protocol)}};
}

Json delta_path_json(const Instance& instance, const DeltaPath& path) {
  const Protocol& protocol = instance.protocol();
  const auto change_json = [&](const DeltaPath::Change& change) {
    Supervision::tick(4);
    const Cell& cell = instance.cells()[change.cell];
    Json json{{"process", cell.owner == no_process ? Json() : Json(cell.owner)},
              {"variable", protocol.variables[cell.variable].name}};
    if (cell.key) json["key"] = value_json(protocol, *cell.key);
    json["value"] = value_json(protocol, change.after);
    return json;
  };
  Json json = with_room(Json::object());
  json["start"] = state_json(instance, path.first);
  json["steps"] = long_array_of(
      path.steps, [&](const DeltaPath::Delta& delta) { return moves_json(instance, delta.step); });
  json["changes"] = long_array_of(path.steps, [&](const DeltaPath::Delta& delta) {
    return long_array_of(delta.changes, change_json);
  });
  json["round_ends"] = long_array_of(path.round_ends);
  return json;
}

namespace {

// Whether a run was stopped on a network that takes long to write, and has no trace that needs it.
bool leaves_out_the_network(const Job& job, const Report& report, bool is_late) {
  constexpr std::size_t most_links = 50'000;
  const auto has_trace = [](const auto& result) { return result.trace.has_value(); };
  return report.stopped && (is_late || job.instance.network().size() > Network::max_size) &&
         job.instance.network().plan().links.size() > most_links && !report.execution &&
         std::ranges::none_of(report.claims, has_trace) &&
         std::ranges::none_of(report.measures, has_trace);
}

Json answers_json(const Job& job, const Report& report) {
  const Instance& instance = job.instance;
  const Protocol& protocol = instance.protocol();
  Json json = with_room({{"format", json_format},
                         {"protocol", protocol.name},
                         {"configurations", or_null(report.configurations)},
                         {"legitimate", or_null(report.legitimate)}});
  Json measures = Json::object();
  Json details = with_room(Json::object(), report.measures.size());
  for (const MeasureResult& result : report.measures) {
    const Measure& measure = protocol.measures[result.measure];
    measures[measure.name] = amount_json(result.amount);
    Json& detail = details[measure.name] = Json::object();
    if (result.amount.kind == Amount::Kind::at_least) detail["lower_bound"] = true;
    detail["meaning"] = meaning_of(measure, job.request.averaging);
    if (result.averaging.uniform_scheduler) detail["scheduler"] = "uniform";
    if (result.averaging.starts != OverStarts::worst)
      detail["starts"] = name_of(result.averaging.starts);
    add_evidence(detail, instance, measure.scope, result);
  }
  json["properties"] =
      mapped(report.claims, [&](const ClaimResult& r) { return claim_json(instance, r); });
  json["measures"] = std::move(measures);
  json["measure_details"] = std::move(details);
  add_census(json, instance, report);
  if (report.execution) json["trace"] = trace_json(instance, {}, *report.execution);
  json["stopped"] = report.stopped ? stop_json(*report.stopped) : Json();
  json["warnings"] = warnings_json(all_warnings(job, report));
  json["reductions"] = report.reductions;
  if (!report.phases.empty()) {
    json["stats"]["phases"] = mapped(report.phases, [](const Phase& phase) {
      return Json{{"task", phase.task},
                  {"pass", phase.pass},
                  {"seconds", phase.seconds},
                  {"peak_bytes", phase.peak_bytes}};
    });
    json["stats"]["plan"] = mapped(report.plan, [](const PlanItem& item) {
      return Json{{"choice", name_of(item.choice)}, {"used", item.taken}, {"reason", item.reason}};
    });
  }
  return json;
}

}  // namespace

Json report_json(const Unanswered& run, const Unfinished& stop) {
  Json json{{"format", json_format},       {"protocol", run.protocol},
            {"configurations", nullptr},   {"legitimate", nullptr},
            {"properties", Json::array()}, {"measures", Json::object()},
            {"stopped", stop_json(stop)},  {"graph", {{"label", run.graph}}}};
  for (const std::string& name : run.claims) {
    json["properties"].push_back({{"name", name}, {"verdict", name_of(Verdict::unknown)}});
  }
  for (const std::string& name : run.measures) json["measures"][name] = "unknown";
  return json;
}

Json report_json(const Job& job, const Report& report) {
  const Instance& instance = job.instance;
  const Protocol& protocol = instance.protocol();
  Json json = answers_json(job, report);
  Json& parameters = json["parameters"] = Json::object();
  for (int i = 0; i < std::ssize(protocol.parameters); ++i)
    parameters[protocol.parameters[i].name] = value_json(protocol, instance.parameter(i));
  json["actions"] = actions_json(protocol);
  json.update(
      subject_json(protocol, job.amendments, instance.network().plan(), job.request.daemon));
  return json;
}

Json printed_report_json(const Job& job, const Report& report, bool is_late) {
  if (!leaves_out_the_network(job, report, is_late)) return report_json(job, report);
  Json json = answers_json(job, report);
  json["graph"] = {{"label", job.instance.network().plan().label}};
  return json;
}

Json errors_json(const std::vector<Error>& errors) {
  PlaceFinder places;
  Json list = Json::array();
  for (const Error& error : errors) {
    const Span& span = error.span;
    Json entry = located({{"message", error.what()}}, span, places);
    if (const auto end = places.find({span.source, std::max(span.begin, span.end)}))
      entry.update(Json{{"end_line", end->line}, {"end_column", end->column}});
    if (!error.hint.empty()) entry["hint"] = error.hint;
    entry["text"] = draw(error);
    list.push_back(std::move(entry));
  }
  return {{"format", json_format}, {"errors", std::move(list)}};
}

}  // namespace settle
