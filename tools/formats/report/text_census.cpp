#include "tools/formats/report/text_census.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "core/base/supervision.h"

namespace settle {
namespace {

Row variable_titles(const Protocol& protocol) {
  Row titles;
  for (const Variable& variable : protocol.variables) {
    if (variable.purpose != Purpose::transit) titles.push_back(variable.name);
  }
  return titles;
}

Row values_by_variable(const Instance& instance, const Configuration& configuration) {
  Supervision::tick(16 * configuration.size());
  const std::vector<Variable>& variables = instance.protocol().variables;
  Row row;
  for (int v = 0; v < std::ssize(variables); ++v) {
    if (variables[v].purpose == Purpose::transit) continue;
    std::vector<std::string> owners;
    for (Process p = 0; p < (variables[v].global ? 1 : instance.network().size()); ++p) {
      const auto [first, last] = instance.cells_of(v, variables[v].global ? no_process : p);
      std::vector<std::string> entries;
      for (int cell = first; cell < last; ++cell) {
        const std::optional<Value>& key = instance.cells()[cell].key;
        entries.push_back((key ? instance.describe(*key) + ": " : "") +
                          instance.describe(configuration[cell]));
      }
      owners.push_back(variables[v].indices ? "[" + joined(entries) + "]" : joined(entries));
    }
    row.push_back(joined(owners, " "));
  }
  return row;
}

std::string section(const std::string& title, std::vector<Row> rows, Style style) {
  if (rows.size() == 1) rows.clear();
  if (!rows.empty()) {
    for (std::string& name : rows.front()) name = style(Ink::faint, name);
  }
  return fmt::format("\n{}\n{}", style(Ink::strong, "== " + title), table(rows, "  "));
}

std::vector<Row> histogram_rows(const StartCensus& census, const std::string& name, bool full) {
  constexpr std::size_t most_rows = 50;
  constexpr double longest_bar = 40;
  const std::vector<Bar> bars = histogram_bars(census, full ? census.histogram.size() : most_rows);
  std::uint64_t most = 1;
  for (const auto& [label, count] : bars) most = std::max(most, count);
  std::vector<Row> rows{{name, "starts", ""}};
  for (const auto& [label, count] : bars) {
    const double length = longest_bar * static_cast<double>(count) / static_cast<double>(most);
    rows.push_back(
        {label, grouped(count), std::string(static_cast<std::size_t>(std::ceil(length)), '#')});
  }
  return rows;
}

}  // namespace

std::vector<Bar> histogram_bars(const StartCensus& census, std::size_t most) {
  const std::vector<std::uint64_t>& counts = census.histogram;
  std::vector<Bar> bars;
  if (!counts.empty()) {
    const std::size_t worst = counts.size() - 1;
    const std::size_t width = counts.size() <= most ? 1 : (worst + most - 2) / (most - 1);
    for (std::size_t begin = 0; begin < worst; begin += width) {
      const auto part = std::span(counts).subspan(begin, std::min(width, worst - begin));
      bars.push_back({part.size() == 1 ? std::to_string(begin)
                                       : fmt::format("{}..{}", begin, begin + part.size() - 1),
                      std::reduce(part.begin(), part.end())});
    }
    bars.push_back({std::to_string(worst), counts.back()});
  }
  if (census.unbounded > 0) bars.push_back({"unbounded", census.unbounded});
  return bars;
}

std::vector<Row> listing_rows(const Instance& instance, const Listing& listing) {
  std::vector<Row> rows{variable_titles(instance.protocol())};
  for (const Configuration& configuration : listing.configurations)
    rows.push_back(values_by_variable(instance, configuration));
  return rows;
}

std::vector<Row> worst_start_rows(const Instance& instance, const StartCensus& census) {
  std::vector<Row> rows{variable_titles(instance.protocol())};
  rows.front().insert(rows.front().begin(), instance.protocol().measures[census.measure].name);
  for (const auto& [configuration, amount] : census.worst) {
    Row& row = rows.emplace_back(values_by_variable(instance, configuration));
    row.insert(row.begin(), describe(amount));
  }
  return rows;
}

std::string listing_summary(const Listing& listing) {
  std::string all = counted(listing.count, "configuration");
  if (listing.configurations.size() == listing.count) return all;
  return fmt::format("the first {} of {}", grouped(listing.configurations.size()), all);
}

std::string worst_starts_summary(const StartCensus& census) {
  const std::vector<std::uint64_t>& counts = census.histogram;
  const Amount& last = census.worst.back().second;
  const bool bounded = last.kind != Amount::Kind::unbounded;
  const std::uint64_t as_bad = std::reduce(bounded ? counts.begin() + last.value : counts.end(),
                                           counts.end(), census.unbounded);
  const Amount& first = census.worst.front().second;
  const bool all_equal = first.kind == last.kind && first.value == last.value;
  return fmt::format("the worst starts, {} of {} with {}{} ({} in all)",
                     grouped(census.worst.size()), grouped(as_bad),
                     bounded ? describe(last) : "no bound", all_equal ? "" : " or more",
                     counted(std::reduce(counts.begin(), counts.end(), census.unbounded), "start"));
}

std::string text_census(const Job& job, const Report& report, Layout layout) {
  const Instance& instance = job.instance;
  std::string text;
  if (const std::optional<Listing>& listing = report.listing) {
    text += section("list: " + listing_summary(*listing), listing_rows(instance, *listing),
                    layout.style);
    if (listing->configurations.size() < listing->count) text += "  --list-limit N shows more.\n";
  }
  for (const StartCensus& census : report.censuses) {
    const std::string& name = instance.protocol().measures[census.measure].name;
    if (census.wants_histogram) {
      text += section(name + ": the starts by their worst case",
                      histogram_rows(census, name, layout.full), layout.style);
    }
    if (census.worst.empty()) continue;
    text += section(name + ": " + worst_starts_summary(census), worst_start_rows(instance, census),
                    layout.style);
  }
  return text;
}

}  // namespace settle
