#include "tools/formats/report/text_census.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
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
    for (Process p = 0; p < (variables[v].global ? 1 : instance.network().size()); ++p)
      owners.push_back(
          describe_variable(instance, configuration, v, variables[v].global ? no_process : p));
    row.push_back(joined(owners, " "));
  }
  return row;
}

std::vector<Row> histogram_rows(const CensusSheet& sheet) {
  constexpr double longest_bar = 40;
  std::uint64_t most = 1;
  for (const auto& [label, count] : sheet.bars) most = std::max(most, count);
  std::vector<Row> rows{{sheet.measure, "starts", ""}};
  for (const auto& [label, count] : sheet.bars) {
    const double length = longest_bar * static_cast<double>(count) / static_cast<double>(most);
    rows.push_back(
        {label, grouped(count), std::string(static_cast<std::size_t>(std::ceil(length)), '#')});
  }
  return rows;
}

std::string section(CensusSheet sheet, Style style) {
  std::vector<Row> rows = sheet.measure.empty() ? std::move(sheet.rows) : histogram_rows(sheet);
  return '\n' + style(Ink::strong, "== " + sheet.title) +
         (rows.size() == 1 ? "\n" : titled_table(std::move(rows), style));
}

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

// Such as "the worst starts, 2 of 5 with 13 (256 starts in all)". At least one must be listed.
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

std::vector<Row> worst_start_rows(const Instance& instance, const StartCensus& census) {
  std::vector<Row> rows{variable_titles(instance.protocol())};
  rows.front().insert(rows.front().begin(), instance.protocol().measures[census.measure].name);
  for (const auto& [configuration, amount] : census.worst) {
    Row& row = rows.emplace_back(values_by_variable(instance, configuration));
    row.insert(row.begin(), describe(amount));
  }
  return rows;
}

}  // namespace

std::vector<CensusSheet> census_sheets(const Instance& instance, const Report& report,
                                       std::size_t most_bars) {
  std::vector<CensusSheet> sheets;
  for (const StartCensus& census : report.censuses) {
    const std::string& name = instance.protocol().measures[census.measure].name;
    if (census.wants_histogram)
      sheets.push_back(
          {name + ": the starts by their worst case", name, histogram_bars(census, most_bars)});
    if (census.worst.empty()) continue;
    sheets.push_back({.title = name + ": " + worst_starts_summary(census),
                      .rows = worst_start_rows(instance, census)});
  }
  return sheets;
}

CensusSheet listing_sheet(const Instance& instance, const Listing& listing) {
  const std::size_t shown = listing.configurations.size();
  const std::string part = shown < listing.count ? "the first " + grouped(shown) + " of " : "";
  CensusSheet sheet{.title = "list: " + part + counted(listing.count, "configuration"),
                    .rows = {variable_titles(instance.protocol())}};
  for (const Configuration& configuration : listing.configurations)
    sheet.rows.push_back(values_by_variable(instance, configuration));
  return sheet;
}

std::string text_census(const Instance& instance, const Report& report, Layout layout) {
  const std::size_t most_bars = layout.full ? std::numeric_limits<std::size_t>::max() : 50;
  std::string text;
  if (const std::optional<Listing>& listing = report.listing) {
    text += section(listing_sheet(instance, *listing), layout.style);
    if (listing->configurations.size() < listing->count) text += "  --list-limit N shows more.\n";
  }
  for (CensusSheet& sheet : census_sheets(instance, report, most_bars))
    text += section(std::move(sheet), layout.style);
  return text;
}

}  // namespace settle
