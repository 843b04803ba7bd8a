#include "tools/formats/study/sample_axes.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/words.h"

namespace settle {
namespace {

struct PlotPlace {
  double x = 0;
  std::string curve;
};

// A label such as gnp:10+p=0.5+seed=3, in its parts. Any other label is all `graph`.
struct GraphLabel {
  explicit GraphLabel(const std::string& label) : graph(label) {
    const std::vector<std::string_view> parts = words::split(label, "+");
    const std::size_t colon = parts[0].find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
    if (colon == 0 || colon == std::string_view::npos || parts[0][colon] != ':' ||
        parts[0].find_first_not_of("0123456789x", colon + 1) != std::string_view::npos)
      return;
    graph = parts[0];
    kind = parts[0].substr(0, colon);
    for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
      const std::size_t sign = std::min(part->find('='), part->size());
      settings.emplace_back(part->substr(0, sign), part->substr(std::min(sign + 1, part->size())));
    }
  }

  std::string graph;
  std::string kind = "other graphs";
  Setting settings;
};

std::string curve_title(std::string graph, const Setting& of_graph, const Setting& parameters) {
  for (const auto& [name, value] : of_graph)
    graph += '+' + name + (value.empty() ? "" : '=' + value);
  return parameters.empty() ? graph : graph + ", " + describe(parameters);
}

// Takes the entry of this name out, and returns its value if that is a number.
std::optional<double> take_number(Setting& setting, const std::string& name) {
  const auto entry = std::ranges::find(setting, name, &Setting::value_type::first);
  if (entry == setting.end()) return std::nullopt;
  const std::string text = entry->second;
  setting.erase(entry);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number))
    return std::nullopt;
  return number;
}

enum class AxisKind { size, graph_setting, parameter };

std::optional<PlotPlace> place_on(AxisKind kind, const std::string& name,
                                  const SampledNetwork& network, Setting parameters) {
  GraphLabel label(network.label);
  if (kind == AxisKind::size) {
    take_number(label.settings, "seed");
    return PlotPlace{static_cast<double>(network.sample.size),
                     curve_title(label.kind, label.settings, parameters)};
  }
  const auto x = take_number(kind == AxisKind::parameter ? parameters : label.settings, name);
  if (!x) return std::nullopt;
  return PlotPlace{*x, curve_title(label.graph, label.settings, parameters)};
}

}  // namespace

Json sample_axes(const Summary& summary) {
  Json axes = Json::array();
  const auto add = [&](AxisKind kind, const std::string& name, std::size_t least_values) {
    Json places = Json::array();
    std::set<double> values;
    for (const auto& [network, setting] : summary.samples) {
      const std::optional<PlotPlace> place = place_on(kind, name, network, setting);
      if (!place) return;
      values.insert(place->x);
      places.push_back({{"x", place->x}, {"curve", place->curve}});
    }
    if (values.size() >= least_values)
      axes.push_back({{"name", name}, {"places", std::move(places)}});
  };
  if (summary.samples.size() < 2) return axes;
  const auto& [first, parameters] = summary.samples.front();
  add(AxisKind::size, "n", 2);
  for (const auto& [name, value] : parameters) add(AxisKind::parameter, name, 2);
  const GraphLabel label(first.label);
  for (const auto& [name, value] : label.settings) {
    if (name != "seed") add(AxisKind::graph_setting, name, 2);
  }
  if (axes.empty()) add(AxisKind::size, "n", 1);
  return axes;
}

}  // namespace settle
