#include "tools/formats/export/itf.h"

#include <nlohmann/json.hpp>

#include "checker/runtime/memory.h"
#include "tools/formats/json/json.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

Json tagged(const char* tag, Json content) { return Json::object({{tag, std::move(content)}}); }

// An optional value, encoded as Quint encodes its Option type.
Json option(const char* tag, Json value) { return {{"tag", tag}, {"value", std::move(value)}}; }

Json value_of(const Instance& instance, const Value& value) {
  Json items = mapped(value.items(), [&](const Value& item) { return value_of(instance, item); });
  switch (value.kind()) {
    case Value::Kind::none:
      return option("None", tagged("#tup", Json::array()));
    case Value::Kind::boolean:
      return value.number() != 0;
    case Value::Kind::integer:
      return tagged("#bigint", instance.describe(value));
    case Value::Kind::set:
      return tagged("#set", std::move(items));
    case Value::Kind::sequence:
      return items;
    default:
      return instance.describe(value);
  }
}

Json variable_of(const Instance& instance, const Configuration& state, int variable,
                 Process owner) {
  const auto [first, last] = instance.cells_of(variable, owner);
  const auto content = [&](int cell) {
    Json value = value_of(instance, state[cell]);
    const bool optional =
        instance.protocol().variables[variable].type.kind == TypeExpr::Kind::optional;
    return optional && !state[cell].is_none() ? option("Some", std::move(value)) : value;
  };
  if (!instance.protocol().variables[variable].indices) return content(first);
  Json entries = Json::array();
  for (int cell = first; cell < last; ++cell) {
    entries.push_back(
        Json::array({value_of(instance, *instance.cells()[cell].key), content(cell)}));
  }
  return tagged("#map", std::move(entries));
}

void add_state(const Instance& instance, const Path& path, std::size_t i, Json& states) {
  poll_memory();
  const Protocol& protocol = instance.protocol();
  const Network& network = instance.network();
  Json moves = Json::array();
  for (const Move& move : i < path.steps.size() ? path.steps[i] : Step()) {
    moves.push_back(
        {{"process", network.name(move.process)}, {"action", protocol.actions[move.action].name}});
  }
  Json state = tagged("#meta", {{"index", states.size()}, {"moves", std::move(moves)}});
  for (int v = 0; v < std::ssize(protocol.variables); ++v) {
    Json& value = state[protocol.variables[v].name];
    if (protocol.variables[v].global) {
      value = variable_of(instance, path.states[i], v, no_process);
      continue;
    }
    for (Process p = 0; p < network.size(); ++p) {
      value["#map"].push_back(
          Json::array({network.name(p), variable_of(instance, path.states[i], v, p)}));
    }
  }
  states.push_back(std::move(state));
}

}  // namespace

std::string itf_trace(const Instance& instance, const ShownAnswer& shown) {
  const Trace& trace = *shown.trace;
  Json itf =
      tagged("#meta", {{"format", "ITF"},
                       {"format-description", "https://apalache-mc.org/docs/adr/015adr-trace.html"},
                       {"settle-format", json_format},
                       {"source", instance.protocol().name},
                       {"graph", instance.network().plan().label},
                       {"description", title_of(instance, shown)},
                       {"explanation", shown.explanation}});
  itf["vars"] = mapped(instance.protocol().variables, &Variable::name);
  Json states = Json::array();
  const std::size_t approach = trace.approach ? trace.approach->steps.size() : 0;
  for (std::size_t i = 0; i < approach; ++i) add_state(instance, *trace.approach, i, states);
  // In this format the loop's first state follows the last, and so is not written twice.
  const std::size_t count = trace.loop ? trace.steps.size() : trace.states.size();
  for (std::size_t i = 0; i < count; ++i) add_state(instance, trace, i, states);
  itf["states"] = std::move(states);
  if (trace.loop) itf["loop"] = approach + *trace.loop;
  return json_line(itf);
}

}  // namespace settle
