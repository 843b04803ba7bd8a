#include "tools/formats/study/sweep_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "checker/study/summary.h"
#include "core/base/words.h"
#include "core/topology/labels.h"
#include "tools/formats/export/html.h"

namespace settle {
namespace {

// A column of the page's table, which is also a curve of its plots.
struct Column {
  std::string title;                // such as "K = 2*n, l = 1"
  std::vector<std::size_t> groups;  // at most one for each size, diameter or degree
};

using Rank = decltype(Formula::rank);

// Whether every group has a formula for the parameter, and each has one value in a row, given the
// values of the parameters that it may use.
bool follows_formulas(const std::vector<Group>& groups, std::size_t parameter) {
  std::map<std::pair<std::vector<int>, Setting>, std::string> values;
  for (const Group& group : groups) {
    if (parameter >= group.formulas.size() || group.formulas[parameter].empty()) return false;
    Setting place(group.setting.begin(),
                  group.setting.begin() + static_cast<std::ptrdiff_t>(parameter) + 1);
    const std::string& value = group.setting[parameter].second;
    for (const Formula& formula : group.formulas[parameter]) {
      place.back().second = formula.text;
      if (values.try_emplace({group.key, place}, value).first->second != value) return false;
    }
  }
  return true;
}

// For each group, its names for the parameter. Equal names have equal ranks.
std::vector<std::vector<Formula>> names_for(const std::vector<Group>& groups,
                                            std::size_t parameter) {
  const bool by_formula = follows_formulas(groups, parameter);
  std::map<std::string, Rank> ranks;
  std::vector<std::vector<Formula>> names;
  for (const Group& group : groups) {
    const std::string& value = group.setting[parameter].second;
    const Rank by_value{0, words::integer(value).value_or(std::ssize(ranks))};
    std::vector<Formula>& own = names.emplace_back(
        by_formula ? group.formulas[parameter] : std::vector<Formula>{{value, by_value}});
    for (Formula& name : own) name.rank = ranks.try_emplace(name.text, name.rank).first->second;
  }
  return names;
}

// A column follows a formula of -p through the rows. Where a formula has several values in one row,
// as `max_degree` may, that parameter has a column for each value instead.
std::vector<Column> columns_of(const std::vector<Group>& groups) {
  if (groups.empty()) return {};
  std::vector<Column> columns(1);
  for (std::size_t g = 0; g < groups.size(); ++g) columns[0].groups.push_back(g);
  const Setting& parameters = groups.front().setting;
  for (std::size_t parameter = 0; parameter < parameters.size(); ++parameter) {
    const std::vector<std::vector<Formula>> names = names_for(groups, parameter);
    for (const Column& wide : std::exchange(columns, {})) {
      std::map<std::pair<Rank, std::string>, std::set<std::size_t>> parts;
      for (const std::size_t g : wide.groups) {
        for (const Formula& name : names[g]) parts[{name.rank, name.text}].insert(g);
      }
      for (const auto& [name, members] : parts) {
        columns.push_back({wide.title + (parameter == 0 ? "" : ", ") +
                               describe(Setting{{parameters[parameter].first, name.second}}),
                           {members.begin(), members.end()}});
      }
    }
  }
  return columns;
}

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
  return {{"size", group.key.front()},
          {"setting", describe(group.setting)},
          {"verdict", undecided ? "unknown" : verdict_of(group.counts)},
          {"tally", group.counts.total() > 1 ? describe_counts(group.counts) : ""},
          {"values", std::move(values)}};
}

// The page has a row for each value of the first key. The other keys make columns, as parameters
// do.
std::vector<Group> groups_by_first_key(const Summary& summary) {
  const std::vector<std::string> names = summary.key_names();
  std::vector<Group> groups = summary.groups;
  for (Group& group : groups) {
    for (; group.key.size() > 1; group.key.pop_back()) {
      group.setting.emplace(group.setting.begin(), names[group.key.size() - 1],
                            std::to_string(group.key.back()));
      group.formulas.emplace(group.formulas.begin());
    }
  }
  return groups;
}

}  // namespace

Json sweep_plot_data(const Summary& summary) {
  Json data = {{"axis", summary.key_names().front()}};
  for (const char* list : {"quantities", "groups", "columns"}) data[list] = Json::array();
  for (const Quantity& quantity : summary.quantities)
    data["quantities"].push_back({{"name", quantity.name}, {"meaning", quantity.meaning}});
  const std::vector<Group> cells = groups_by_first_key(summary);
  for (const Group& group : cells) data["groups"].push_back(group_of(summary, group));
  for (const auto& [title, groups] : columns_of(cells))
    data["columns"].push_back({{"title", title}, {"groups", groups}});
  return data;
}

void SweepPage::add(const StudyInstance& instance, const InstanceResult& result) {
  const JobTemplate& job = *instance.job_template;
  const std::string& label = instance.plan.label;
  const std::string graph = label.substr(0, start_of_suffixes(label));
  const Setting given(job.amendments.parameters.begin(), job.amendments.parameters.end());
  const auto [place, fresh] = places_.try_emplace({graph, describe(given)}, tiles_.size());
  if (fresh) {
    tiles_.push_back({instance.plan.size <= Network::max_size ? instance.plan : NetworkPlan(),
                      result.parameters.value_or(describe(given))});
    tiles_.back().plan.label = graph;
  }
  Tile& tile = tiles_[place->second];

  tile.counts.add(result.conclusion);
  std::vector<std::string> names;  // of those that fail here for the first time
  std::vector<std::string> explanations;
  std::vector<std::string> open;
  for (std::size_t i = 0; i < std::min(result.answers.size(), job.request.claims.size()); ++i) {
    const Claim& claim = job.protocol->claims[job.request.claims[i]];
    const std::string name = claim.query || claim.lemma
                                 ? fmt::format("{} ({})", claim.name, claim.keyword())
                                 : claim.name;
    const std::string& text = result.answers[i].explanation;
    if (result.answers[i].verdict == Verdict::unknown)
      open.push_back(fmt::format("{}: {}", name, text));
    if (result.answers[i].verdict != Verdict::fails || std::ranges::count(tile.failed, name) > 0)
      continue;
    tile.failed.push_back(names.emplace_back(name));
    if (!text.empty()) explanations.push_back(fmt::format("{}: {}", name, text));
  }
  const auto add_example = [&](const std::string& title, const std::string& explanation) {
    if (std::ranges::count(tile.examples, title, &Example::title) == 0)
      tile.examples.push_back({title, {label, given, explanation}});
  };
  if (!names.empty()) add_example(joined(names), joined(explanations, "\n"));
  if (result.error) add_example("the error", result.error->text);
  if (result.stopped) add_example("no answer", result.stopped->what());
  if (!open.empty()) add_example("no answer", joined(open, "\n"));
}

std::string SweepPage::page(const Summary& summary, const StudySpec& spec,
                            const CommandFor& command) const {
  Json sweep = {
      {"title", summary.protocol + " on " + spec.graphs},
      {"outcome", spec.portfolio == Portfolio::hunt
                      ? hunt_outcome(summary) + "."
                      : fmt::format("Of {}, {}.", counted(summary.counts.total(), "instance"),
                                    describe_counts(summary.counts))},
      {"facts", summary_facts(summary, spec)},
      {"cautions", summary_warnings(summary)}};
  if (!summary.stopped.empty())
    sweep["cautions"].push_back("The sweep is not complete: " + summary.stopped);
  for (const char* list : {"claims", "tiles"}) sweep[list] = Json::array();
  for (const ClaimCounts& claim : summary.claims) {
    sweep["claims"].push_back({{"name", claim.label()},
                               {"verdict", verdict_of(claim.counts)},
                               {"tally", describe_counts(claim.counts)},
                               {"smallest", claim.failure ? claim.failure->graph : ""},
                               {"setting", claim.failure ? describe(claim.failure->setting) : ""}});
  }
  sweep.update(sweep_plot_data(summary));
  std::map<std::string, std::size_t> drawn;
  for (const Tile& tile : tiles_) {
    if (tile.plan.size == 0 || ++drawn[verdict_of(tile.counts)] > max_tiles) continue;
    Json examples = Json::array();
    for (const auto& [title, instance] : tile.examples) {
      examples.push_back(
          {{"title", title}, {"account", instance.explanation}, {"command", command(instance)}});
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
