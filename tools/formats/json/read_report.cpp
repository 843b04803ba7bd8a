#include "tools/formats/json/read_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "checker/job/open_parameters.h"
#include "checker/replay/replay.h"
#include "core/semantics/actions.h"
#include "core/semantics/faults.h"
#include "tools/formats/json/write_report.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

Source read_source(const Field& source) { return {source["name"].text(), source["text"].text()}; }

std::vector<int> read_indices(const Field& list) { return mapped(list.items(), &Field::index); }

Daemon read_daemon(const Field& daemon) {
  const std::optional<DaemonKind> kind = parse_daemon_kind(daemon["kind"].text());
  const std::optional<Fairness> fairness = parse_fairness(daemon["fairness"].text());
  if (!kind || !fairness) daemon.refuse("names an unknown daemon or fairness");
  const std::optional<Field> bound = daemon.find("bound");
  return {*kind, *fairness, bound ? static_cast<int>(bound->integer(1, 1 << 30)) : 0,
          daemon.flag("by_action")};
}

std::optional<Value> value_in(const Protocol& protocol, const Domain& domain, const Field& field) {
  const Json& json = field.json();
  const auto listed = [&](const Json& item) {
    return std::ranges::find_if(
        domain.values, [&](const Value& value) { return stands_for(protocol, item, value); });
  };
  Value value;
  if (const auto found = listed(json);
      domain.kind == Domain::Kind::listed && found != domain.values.end()) {
    return *found;
  }
  if (domain.kind == Domain::Kind::range && json.is_number_integer()) {
    value = Value::integer(field.integer());
  } else if (domain.kind == Domain::Kind::subsets && json.is_array()) {
    std::vector<Value> elements;
    for (const Json& item : json) {
      const auto found = listed(item);
      if (found == domain.values.end()) return std::nullopt;
      elements.push_back(*found);
    }
    value = Value::set(std::move(elements));
  } else if (!json.is_null()) {
    return std::nullopt;
  }
  return domain.digit(value) ? std::optional(value) : std::nullopt;
}

void read_variables(const Instance& instance, const Field& object, Process owner,
                    const std::string& place, Configuration& state) {
  const Protocol& protocol = instance.protocol();
  std::size_t expected = 0;
  for (int v = 0; v < std::ssize(protocol.variables); ++v) {
    const Variable& variable = protocol.variables[v];
    if (variable.global != (owner == no_process)) continue;
    ++expected;
    const std::vector<int> cells = cells_as_written(instance, v, owner);
    const Field field = object[variable.name];
    const std::vector<Field> entries =
        variable.indices ? field.items(cells.size()) : std::vector{field};
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const Cell& cell = instance.cells()[cells[i]];
      const std::optional<Value> value = value_in(protocol, cell.domain, entries[i]);
      if (!value) {
        throw Rejected(fmt::format(
            "{}: {}{} is {:.60}, which is not in its type {}", place, instance.describe(cell),
            variable.global ? "" : " of process " + instance.network().name(owner),
            entries[i].json().dump(), instance.describe(cell.domain)));
      }
      state[cells[i]] = *value;
    }
  }
  if (object.members().size() != expected) object.refuse("has a variable that is not declared");
}

Configuration read_state(const Instance& instance, const Field& state, const std::string& place) {
  Configuration values(instance.cells().size());
  Process p = 0;
  for (const Field& process : state["processes"].items(instance.network().size())) {
    read_variables(instance, process, p++, place, values);
  }
  read_variables(instance, state["globals"], no_process, place, values);
  return values;
}

Step read_step(const Instance& instance, const Configuration& before, const Field& moves,
               const std::string& place) {
  const Protocol& protocol = instance.protocol();
  Step step;
  for (const Field& move : moves.items()) {
    const std::int64_t process = move["process"].integer();
    const std::string& name = move["action"].text();
    const auto action = std::ranges::find(protocol.actions, name, &Action::name);
    if (process < 0 || process >= instance.network().size()) {
      throw Rejected(fmt::format("{}: there is no process {}", place, process));
    }
    if (action == protocol.actions.end()) {
      throw Rejected(fmt::format("{}: there is no action '{}'", place, name));
    }
    const Move named{static_cast<Process>(process),
                     static_cast<int>(action - protocol.actions.begin())};
    step.push_back({named.process, action_taken(instance, before, named)});
  }
  std::ranges::sort(step, {}, [&](const Move& move) { return actor_of(protocol, move); });
  return step;
}

Path read_path(const Instance& instance, const Field& field, const std::string& suffix) {
  Path path;
  for (const Field& state : field["states"].items()) {
    const std::size_t i = path.states.size();
    const std::string place = i == 0 ? "before step 1" : fmt::format("after step {}", i);
    path.states.push_back(read_state(instance, state, place + suffix));
  }
  const std::vector<Field> steps = field["steps"].items();
  if (path.states.size() != steps.size() + 1) {
    throw Rejected(fmt::format("step {0}{1}: {0} steps need {2} states, and there are {3}",
                               steps.size(), suffix, steps.size() + 1, path.states.size()));
  }
  for (std::size_t i = 0; i < steps.size(); ++i)
    path.steps.push_back(
        read_step(instance, path.states[i], steps[i], fmt::format("step {}{}", i + 1, suffix)));
  return path;
}

TrapState read_place(const Instance& instance, const Field& field, const std::string& name) {
  TrapState place{read_state(instance, field["state"], name), {}};
  for (const Field& choice : field["choices"].items()) {
    const std::vector<int> outcomes = read_indices(choice["outcomes"]);
    place.choices.push_back({read_step(instance, place.configuration, choice["step"], name),
                             {outcomes.begin(), outcomes.end()}});
  }
  return place;
}

// The cell that a change of a long trace names.
int read_cell(const Instance& instance, const Field& change, const std::string& place) {
  const Protocol& protocol = instance.protocol();
  const std::string& name = change["variable"].text();
  const auto variable = std::ranges::find(protocol.variables, name, &Variable::name);
  const std::optional<Field> process = change.find("process");
  const Process owner = process ? process->index() : no_process;
  if (variable != protocol.variables.end() && variable->global == !process &&
      owner < instance.network().size()) {
    const auto [first, last] =
        instance.cells_of(static_cast<int>(variable - protocol.variables.begin()), owner);
    for (int cell = first; cell < last; ++cell) {
      const std::optional<Value>& key = instance.cells()[cell].key;
      if (!key || stands_for(protocol, change["key"].json(), *key)) return cell;
    }
  }
  throw Rejected(fmt::format("{} changes a `{}` that does not exist", place, name));
}

std::set<std::string> read_open_parameters(const Field& report) {
  std::set<std::string> names;
  if (const std::optional<Field> list = report.find("open_parameters")) {
    for (const Field& name : list->items()) names.insert(name.text());
  }
  return names;
}

}  // namespace

void check_format(const Field& report) {
  if (const std::int64_t format = report["format"].integer(); format != json_format) {
    report["format"].refuse(
        fmt::format("is {}, and this settle reads only format {}", format, json_format));
  }
}

Source saved_protocol(const Field& report) {
  const std::vector<Field> sources = report["sources"].items();
  if (sources.empty()) report["sources"].refuse("is empty");
  return read_source(sources.front());
}

FindSource saved_imports(const Field& report) {
  return [report](const Source& importer, const std::string& request) {
    const std::string& name = report["imports"][importer.name][request].text();
    for (const Field& source : report["sources"].items()) {
      if (source["name"].text() == name) return std::optional(read_source(source));
    }
    return std::optional<Source>();
  };
}

JobTemplate read_job_template(const Field& report, const std::optional<Field>& network) {
  Amendments amendments{.saved = true};
  const std::optional<Field> semantics = report.find("semantics");
  if (!semantics || semantics->integer(1, json_semantics) == 1)
    amendments.migrate_under = read_daemon(report["daemon"]).kind;
  for (const auto& [name, value] : report["amendments"]["parameters"].members()) {
    std::string& text = amendments.parameters[name] = value.text();
    if (network && read_open_parameters(report).contains(name))
      text = fmt::format("max({}\n, {})", text, (*network)["parameters"][name].integer());
  }
  amendments.declarations = mapped(report["amendments"]["declarations"].items(), read_source);
  const auto protocol = load_protocol(saved_protocol(report), saved_imports(report), amendments);
  return {protocol, std::move(amendments), {.daemon = read_daemon(report["daemon"])}};
}

JobTemplate read_open_job_template(const Field& report) {
  JobTemplate job = read_job_template(report);
  open_parameters(job, read_open_parameters(report), saved_protocol(report), saved_imports(report));
  return job;
}

NetworkPlan read_plan(const Field& report) {
  const Field graph = report["graph"];
  NetworkPlan plan{.label = graph["label"].text(),
                   .size = graph["size"].index(),
                   .root = report["root"].index(),
                   .names = mapped(graph["names"].items(), &Field::text),
                   .line = read_indices(graph["line"]),
                   .ring_of_two = graph.flag("ring_of_two")};
  for (const Field& id : report["ids"].items()) plan.ids.push_back(id.integer());
  for (const Field& list : graph["ports"].items()) plan.ports.push_back(read_indices(list));
  for (const Field& link : graph["links"].items()) {
    const std::vector<Field> ends = link.items(2);
    plan.links.emplace_back(ends[0].index(), ends[1].index());
  }
  for (const Field& weight : graph["weights"].items()) {
    const std::vector<Field> parts = weight.items(3);
    plan.weights[{parts[0].index(), parts[1].index()}] = parts[2].integer();
  }
  for (const auto& [name, values] : graph["attributes"].members()) {
    plan.attributes[name] = mapped(values.items(), &Field::text);
  }
  if (const auto fault = graph.find("weight_fault")) plan.weight_error = Error(fault->text());
  for (const bool about_weights : {false, true}) {
    const auto list = graph.find(about_weights ? "weight_warnings" : "warnings");
    if (!list) continue;
    for (const Field& text : list->items())
      plan.warnings.push_back({text.text(), {}, about_weights});
  }
  return plan;
}

Unfinished read_stop(const Field& stop) {
  const auto cause = std::ranges::find(stop_causes, stop["cause"].text());
  if (cause == stop_causes.end()) stop["cause"].refuse("is not a cause of a stop");
  return {static_cast<Unfinished::Cause>(cause - stop_causes.begin()), stop["message"].text()};
}

Verdict read_verdict(const Field& verdict) {
  for (const Verdict known : {Verdict::holds, Verdict::fails, Verdict::unknown}) {
    if (verdict.text() == name_of(known)) return known;
  }
  verdict.refuse("must be holds, fails or unknown");
}

ClaimResult read_answer(const Protocol& protocol, const Field& property) {
  ClaimResult result{find_claim(protocol, property["name"].text()),
                     read_verdict(property["verdict"])};
  if (const std::optional<Field> at_most = property.find("at_most"))
    result.at_most = at_most->integer(0);
  const std::optional<Field> method = property.find("method");
  for (int i = 0; method && i <= static_cast<int>(Method::rounds); ++i) {
    if (method->text() == name_of(static_cast<Method>(i))) result.method = static_cast<Method>(i);
  }
  return result;
}

Amount read_amount(const Field& amount, bool lower_bound) {
  using enum Amount::Kind;
  if (amount.is_object()) {
    const std::optional<Field> high = amount.find("high");
    const std::optional<Field> fraction = amount.find("exact");
    return {enclosure,
            0,
            amount["low"].number(),
            high ? high->number() : std::numeric_limits<double>::infinity(),
            fraction ? fraction->text() : "",
            amount.flag("partial")};
  }
  if (amount.is_text() && amount.text() == "unbounded") return {unbounded};
  if (amount.is_text() && amount.text() == "unknown") return {unknown};
  if (amount.is_text() && amount.text() == "none") return {none};
  return {lower_bound ? at_least : exact, amount.integer()};
}

Trace read_trace(const Instance& instance, const Field& trace) {
  Trace result{read_path(instance, trace, "")};
  result.pumped = trace.flag("pumped");
  if (const auto loop = trace.find("loop")) result.loop = loop->index();
  if (const auto focus = trace.find("focus")) result.focus = focus->index();
  if (const auto approach = trace.find("approach")) {
    result.approach = read_path(instance, *approach, " of the approach");
  }
  if (const auto trap = trace.find("trap")) {
    for (const Field& place : trap->items()) {
      const std::string name = fmt::format("place {} of the trap", result.trap.size());
      result.trap.push_back(read_place(instance, place, name));
    }
  }
  return result;
}

DeltaPath read_long_trace(const Instance& instance, const Field& trace) {
  DeltaPath path{.first = read_state(instance, trace["start"], "before step 1")};
  path.last = path.first;
  const std::vector<Field> steps = trace["steps"].items();
  for (const Field& changes : trace["changes"].items(steps.size())) {
    const std::string place = fmt::format("step {}", path.steps.size() + 1);
    DeltaPath::Delta delta{read_step(instance, path.last, steps[path.steps.size()], place)};
    for (const Field& change : changes.items()) {
      const int index = read_cell(instance, change, place);
      const Cell& cell = instance.cells()[index];
      const std::optional<Value> value =
          value_in(instance.protocol(), cell.domain, change["value"]);
      if (!value) {
        throw Rejected(fmt::format("{}: {} leaves its type {}", place, instance.describe(cell),
                                   instance.describe(cell.domain)));
      }
      delta.changes.push_back({index, std::exchange(path.last[index], *value), *value});
    }
    std::ranges::stable_sort(delta.changes, {}, &DeltaPath::Change::cell);
    path.steps.push_back(std::move(delta));
  }
  return path;
}

bool stands_for(const Protocol& protocol, const Json& json, const Value& value) {
  const std::vector<Value>& items = value.items();
  if (!json.is_array()) return items.empty() && json == value_json(protocol, value);
  if (json.size() != items.size()) return false;
  const auto same = [&](const Json& a, const Value& b) { return stands_for(protocol, a, b); };
  if (value.kind() == Value::Kind::sequence) {
    return std::equal(json.begin(), json.end(), items.begin(), same);
  }
  return value.kind() == Value::Kind::set && std::ranges::all_of(items, [&](const Value& item) {
           return std::any_of(json.begin(), json.end(),
                              [&](const Json& a) { return same(a, item); });
         });
}

}  // namespace settle
