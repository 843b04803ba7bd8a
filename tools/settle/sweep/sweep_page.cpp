#include "tools/settle/sweep/sweep_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/topology/labels.h"
#include "tools/settle/export/html.h"
#include "tools/settle/json/read_report.h"
#include "tools/settle/sweep/columns.h"
#include "tools/settle/sweep/write_summary.h"

namespace settle {
namespace {

constexpr std::size_t max_tiles = 1000;  // of each verdict

const char* verdict_of(const VerdictCounts& counts) {
  return counts.fails > 0     ? "fails"
         : counts.errors > 0  ? "error"
         : counts.unknown > 0 ? "unknown"
                              : "holds";
}

std::string describe_counts(const VerdictCounts& counts) {
  std::vector<std::string> parts;
  if (counts.holds > 0) parts.push_back(counted(counts.holds, "holds", "hold"));
  if (counts.fails > 0) parts.push_back(counted(counts.fails, "fails", "fail"));
  if (counts.unknown > 0)
    parts.push_back(counted(counts.unknown, "has no answer", "have no answer"));
  if (counts.errors > 0) parts.push_back(counted(counts.errors, "has an error", "have an error"));
  return joined(parts);
}

std::string parameters_of(const Field& report) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : report["parameters"].members()) {
    parts.push_back(name + " = " + (value.is_text() ? value.text() : value.json().dump()));
  }
  return joined(parts);
}

// An amount that is unbounded, unknown or none has no value, and its text says which.
Json point_of(const Amount& amount) {
  Json value = amount.value;
  if (amount.kind == Amount::Kind::enclosure)
    value = amount.partial ? amount.low : (amount.low + amount.high) / 2;
  if (amount.kind == Amount::Kind::unbounded || amount.kind == Amount::Kind::unknown ||
      amount.kind == Amount::Kind::none)
    value = nullptr;
  return {{"value", value},
          {"text", describe(amount)},
          {"atLeast", amount.kind == Amount::Kind::at_least || amount.partial}};
}

// A cell of the table, and a point in each plot.
Json group_of(const Summary& summary, const Group& group) {
  Json values = Json::array();
  for (const Quantity& quantity : summary.quantities) {
    Json& point = values.emplace_back(point_of(group.worst(quantity)));
    if (group.counts.total() > 1) point["on"] = group.graph_with_worst(quantity);
  }
  const bool undecided = group.partial && group.counts.holds == group.counts.total();
  return {{"size", group.key},
          {"setting", describe(group.setting)},
          {"verdict", undecided ? "unknown" : verdict_of(group.counts)},
          {"tally", group.counts.total() > 1 ? describe_counts(group.counts) : ""},
          {"values", std::move(values)}};
}

}  // namespace

void SweepPage::add(const Field& report) {
  NetworkPlan plan = read_plan(report);
  const std::string label = plan.label;
  plan.label.resize(start_of_suffixes(label));
  Setting given;  // by -p, with one value in place of each range
  for (const auto& [name, text] : report["amendments"]["parameters"].members()) {
    given.emplace_back(name, text.text());
  }
  // The line of an instance that could not be built has no values of parameters.
  const std::string parameters =
      report.find("parameters") ? parameters_of(report) : describe(given);
  const auto [place, fresh] = places_.try_emplace({plan.label, parameters}, tiles_.size());
  if (fresh) tiles_.push_back({std::move(plan), parameters});
  Tile& tile = tiles_[place->second];

  tile.counts.add(static_cast<ExitStatus>(report["exit"].index()));
  std::vector<std::string> names;  // of those that fail here for the first time
  std::vector<std::string> explanations;
  for (const Field& property : report["properties"].items()) {
    if (read_verdict(property["verdict"]) != Verdict::fails) continue;
    const std::string name = property["name"].text() + (property.flag("query") ? " (query)" : "");
    if (std::ranges::count(tile.failed, name) > 0) continue;
    tile.failed.push_back(names.emplace_back(name));
    if (const auto text = property.find("explanation"))
      explanations.push_back(fmt::format("{}: {}", name, text->text()));
  }
  const auto add_example = [&](const std::string& title, const std::string& explanation) {
    if (std::ranges::count(tile.examples, title, &Example::title) == 0)
      tile.examples.push_back({title, {label, given, explanation}});
  };
  if (!names.empty()) add_example(joined(names), joined(explanations, "\n"));
  if (const auto error = report.find("error")) add_example("the error", (*error)["text"].text());
  if (const auto limit = report.find("stopped"))
    add_example("no answer", (*limit)["message"].text());
}

std::string SweepPage::page(const Summary& summary, const Options& options) const {
  Json sweep = {{"title", summary.protocol + " on " + options.graphs},
                {"outcome", fmt::format("Of {}, {}.", counted(summary.counts.total(), "instance"),
                                        describe_counts(summary.counts))},
                {"axis", summary.key_name()},
                {"facts", summary_facts(summary, options)},
                {"cautions", summary_warnings(summary)}};
  if (!summary.stopped.empty())
    sweep["cautions"].push_back("The sweep is not complete: " + summary.stopped);
  for (const char* list : {"claims", "quantities", "groups", "columns", "tiles"})
    sweep[list] = Json::array();
  for (const ClaimCounts& claim : summary.claims) {
    sweep["claims"].push_back({{"name", claim.name + (claim.decides ? "" : " (query)")},
                               {"verdict", verdict_of(claim.counts)},
                               {"tally", describe_counts(claim.counts)},
                               {"smallest", claim.failure ? claim.failure->graph : ""},
                               {"setting", claim.failure ? describe(claim.failure->setting) : ""}});
  }
  for (const Quantity& quantity : summary.quantities)
    sweep["quantities"].push_back({{"name", quantity.name}, {"meaning", quantity.meaning}});
  for (const Group& group : summary.groups) sweep["groups"].push_back(group_of(summary, group));
  for (const auto& [title, groups] : columns_of(summary.groups))
    sweep["columns"].push_back({{"title", title}, {"groups", groups}});
  std::map<std::string, std::size_t> drawn;
  for (const Tile& tile : tiles_) {
    if (++drawn[verdict_of(tile.counts)] > max_tiles) continue;
    Json examples = Json::array();
    for (const auto& [title, instance] : tile.examples) {
      examples.push_back({{"title", title},
                          {"account", instance.explanation},
                          {"command", check_command_line(options, instance)}});
    }
    sweep["tiles"].push_back(
        {{"label", tile.plan.label},
         {"parameters", tile.parameters},
         {"names", tile.plan.names},
         {"drawing", page_drawing(Network(tile.plan), 32, 32, 16)},
         {"verdict", verdict_of(tile.counts)},
         {"tally", tile.counts.total() > 1 ? describe_counts(tile.counts) : ""},
         {"examples", std::move(examples)}});
  }
  sweep["omitted"] = tiles_.size() - sweep["tiles"].size();
  return html_page({{"format", json_format}, {"sweep", std::move(sweep)}});
}

}  // namespace settle
