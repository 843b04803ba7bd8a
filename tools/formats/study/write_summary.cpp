#include "tools/formats/study/write_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "checker/job/job_spec.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/formats/text/latex_signs.h"

namespace settle {
namespace {

using Kind = Amount::Kind;

bool is_hunt(const StudySpec& spec) { return spec.portfolio == Portfolio::hunt; }

// The columns that say which instances a row is of, and how they did. None holds in a hunt.
Row group_titles(const Summary& summary, const StudySpec& spec) {
  Row titles = summary.key_names();
  if (!summary.groups.empty()) {
    for (const auto& [name, value] : summary.groups.front().setting) titles.push_back(name);
  }
  titles.insert(titles.end(), {"instances", "hold", "fail", "unknown", "errors"});
  if (is_hunt(spec)) titles.erase(titles.end() - 4);
  return titles;
}

Row group_cells(const Group& group, const StudySpec& spec) {
  Row cells = mapped(group.key, [](int key) { return std::to_string(key); });
  for (const auto& [name, value] : group.setting) cells.push_back(value);
  const VerdictCounts& counts = group.counts;
  for (const std::uint64_t count :
       {counts.total(), counts.holds, counts.fails, counts.unknown, counts.errors}) {
    cells.push_back(std::to_string(count));
  }
  if (is_hunt(spec)) cells.erase(cells.end() - 4);
  return cells;
}

// The titles, then a row for each group. Columns of unknowns or errors that have none are left out.
// If `write_graph` is given, the graph with each worst case follows it.
std::vector<Row> size_table(const Summary& summary, const StudySpec& spec,
                            std::string (*write)(const Amount&),
                            const std::function<std::string(const std::string&)>& write_graph) {
  std::vector<Row> rows{group_titles(summary, spec)};
  for (const Group& group : summary.groups) rows.push_back(group_cells(group, spec));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Row& row = rows[i];
    if (summary.counts.unknown == 0) row.erase(row.end() - 2);
    if (summary.counts.errors == 0) row.pop_back();
    for (const Quantity& quantity : summary.quantities) {
      row.push_back(i == 0 ? quantity.name : write(summary.groups[i - 1].worst(quantity)));
      if (write_graph)
        row.push_back(i == 0 ? "on"
                             : write_graph(summary.groups[i - 1].graph_with_worst(quantity)));
    }
  }
  return rows;
}

// A name and a text for --faults, and for each --initial, --eval and form of --measure. The name of
// an --eval is that of its claim.
std::vector<Row> amendment_texts(const StudySpec& spec, const char* form_name = "measure") {
  std::vector<Row> rows;
  const auto add = [&](const std::string& name, const std::vector<std::string>& texts) {
    for (std::size_t i = 0; i < texts.size(); ++i) {
      rows.push_back({i == 0 ? name : fmt::format("{}_{}", name, i + 1), texts[i]});
    }
  };
  if (!spec.faults.empty()) add("faults", {spec.faults});
  add("initial", spec.initial);
  add("eval", spec.eval);
  std::vector<std::string> forms;
  std::ranges::copy_if(spec.measures, std::back_inserter(forms), is_measure_form);
  add(form_name, forms);
  return rows;
}

std::string claim_table(const Summary& summary, const StudySpec& spec, Style style) {
  if (summary.claims.empty()) return "";
  std::vector<Row> rows{{"property", "holds", "fails", "unknown", "smallest failure"}};
  for (const ClaimCounts& claim : summary.claims) {
    const VerdictCounts& counts = claim.counts;
    rows.push_back({claim.label(), grouped(counts.holds),
                    counts.fails > 0 ? style(Ink::bad, grouped(counts.fails)) : "0",
                    grouped(counts.unknown), claim.failure ? place_of(*claim.failure) : ""});
  }
  if (is_hunt(spec)) {
    for (Row& row : rows) row.erase(row.begin() + 1);
  }
  return titled_table(std::move(rows), style);
}

// Every value was tried, so these lists are exact even where passing is not monotone. A hunt
// lists those that fail.
std::string passing_values(const Summary& summary, const StudySpec& spec) {
  if (summary.groups.empty() || summary.groups.front().setting.empty()) return "";
  const Setting& sample = summary.groups.front().setting;
  std::map<std::vector<int>, std::vector<std::string>> passing;
  for (const Group& group : summary.groups) {
    if (group.partial) continue;
    std::vector<std::string>& values = passing[group.key];
    if (is_hunt(spec) ? group.counts.fails == 0 : !group.passes()) continue;
    values.push_back(sample.size() == 1 ? group.setting[0].second
                                        : "(" + describe(group.setting) + ")");
  }
  constexpr std::array some{"passes with ", "proved with ", "fails with "};
  const std::array none{"no value passes", "proved with no value",
                        summary.cut_short > 0 ? "no violation so far" : "no violation was found"};
  const auto portfolio = static_cast<std::size_t>(spec.portfolio);
  const std::string name = sample.size() == 1 ? sample[0].first + " = " : "";
  std::string text = "\n";
  for (const auto& [key, values] : passing) {
    Setting row;
    for (const std::string& by : summary.key_names())
      row.emplace_back(by, std::to_string(key[row.size()]));
    text += fmt::format("  {}: {}\n", describe(row),
                        values.empty() ? none[portfolio] : some[portfolio] + name + joined(values));
  }
  return text;
}

// What keeps a sweep that passes from speaking for every network of its family.
std::string left_out(const Summary& summary) {
  std::string text;
  if (!summary.coverage.unvaried.empty())
    text = ", with one choice of " + joined(summary.coverage.unvaried, " and ") + " for each graph";
  if (summary.skipped > 0) text += fmt::format("; {} skipped", grouped(summary.skipped));
  return text;
}

std::string outcome(const Summary& summary, const StudySpec& spec) {
  const VerdictCounts& counts = summary.counts;
  if (is_hunt(spec)) return hunt_outcome(summary);
  if (summary.conclusion == Conclusion::holds) {
    return fmt::format("{} on {}{}{}",
                       summary.claims.empty()               ? "There is no property to check"
                       : spec.portfolio == Portfolio::prove ? "Every property is proved"
                                                            : "Every property holds",
                       counts.total() > 1 ? "all " : "", counted(counts.total(), "instance"),
                       left_out(summary));
  }
  return fmt::format("Of {}: {} hold, {} fail, {} unknown, {} with an error",
                     counted(counts.total(), "instance"), grouped(counts.holds),
                     grouped(counts.fails), grouped(counts.unknown), grouped(counts.errors));
}

std::string plain_amount(const Amount& amount) {
  if (amount.kind == Kind::exact) return std::to_string(amount.value);
  return amount.kind == Kind::at_least ? fmt::format("at least {}", amount.value)
                                       : describe(amount);
}

std::string latex_amount(const Amount& amount) {
  if (amount.kind == Kind::unbounded) return R"($\infty$)";
  if (amount.kind == Kind::at_least) return fmt::format(R"($\geq {}$)", amount.value);
  if (amount.partial) return fmt::format(R"($\geq {:.6g}$)", amount.low);
  if (amount.kind != Kind::enclosure) return plain_amount(amount);
  return fmt::format(R"($\approx {:.6g}$)", (amount.low + amount.high) / 2);
}

}  // namespace

std::string place_of(const NotableInstance& notable) {
  return notable.setting.empty() ? notable.graph
                                 : notable.graph + " with " + describe(notable.setting);
}

std::string hunt_outcome(const Summary& summary) {
  const VerdictCounts& counts = summary.counts;
  const std::string errors =
      counts.errors > 0 ? fmt::format("; {} with an error", grouped(counts.errors)) : "";
  const std::string all = counted(counts.total(), "instance") + errors;
  if (counts.fails > 0)
    return fmt::format("A violation was found in {} of {}", grouped(counts.fails), all);
  if (summary.cut_short > 0)
    return fmt::format("The hunt was cut short in {} of {}", grouped(summary.cut_short), all);
  if (!summary.stopped.empty()) return "The hunt was cut short after " + all;
  return fmt::format("No violation was found in {}, which proves nothing{}",
                     counted(counts.total(), "instance"), errors);
}

std::vector<Row> summary_facts(const Summary& summary, const StudySpec& spec) {
  std::vector<Row> rows;
  if (!summary.parameters.empty()) rows.push_back({"parameters", describe(summary.parameters)});
  for (Row& row : amendment_texts(spec)) rows.push_back(std::move(row));
  rows.insert(rows.end(), summary.coverage.choices.begin(), summary.coverage.choices.end());
  rows.push_back({"daemon", describe(summary.daemon)});
  for (const Quantity& quantity : summary.quantities) {
    if (!quantity.meaning.empty()) rows.push_back({quantity.name, quantity.meaning});
  }
  rows.push_back({"covered", counted(summary.counts.total(), "instance") + " on " +
                                 counted(summary.graphs, "graph")});
  if (spec.portfolio == Portfolio::check) {
    const char* noun = summary.has_faults ? "pair" : "configuration";
    rows.back()[1] +=
        fmt::format(", with {}{} in all",
                    summary.configurations < 0x1p64L
                        ? counted(static_cast<std::uint64_t>(summary.configurations), noun)
                        : fmt::format("about {:.3g} {}s", summary.configurations, noun),
                    summary.has_faults ? " of a configuration and a fault" : "");
  }
  if (summary.duplicates > 0) {
    rows.push_back(
        {"dropped", counted(summary.duplicates, "graph") + ", isomorphic to an earlier one"});
  }
  if (summary.first_skipped) {
    rows.push_back(
        {"skipped",
         fmt::format("{}, such as {}: {}", counted(summary.skipped, "instance"),
                     place_of(*summary.first_skipped), summary.first_skipped->explanation)});
  }
  if (summary.resumed > 0) {
    rows.push_back({"resumed", counted(summary.resumed, "instance") + " from the journal"});
  }
  return rows;
}

std::vector<std::string> summary_warnings(const Summary& summary) {
  std::vector<std::string> all = summary.coverage.cautions;
  for (const AnswerWarning& warning : summary.answer_warnings) {
    all.push_back(fmt::format("{}{}in {}, first on {}: {}", warning.place,
                              warning.place.empty() ? "" : ": ",
                              counted(warning.instances, "instance"), place_of(warning.first),
                              warning.first.explanation));
  }
  for (const std::string& warning : summary.warnings)
    all.push_back("in every instance, " + warning);
  return all;
}

std::string summary_text(const Summary& summary, const StudySpec& spec, const CommandFor& command,
                         double seconds, Style style) {
  std::function<std::string(const std::string&)> write_graph;
  if (!spec.grouping.empty() || summary.counts.total() > summary.groups.size())
    write_graph = std::identity();
  std::string text = style(Ink::strong, summary.protocol + " on " + spec.graphs) + '\n' +
                     facts_table(summary_facts(summary, spec), style) +
                     claim_table(summary, spec, style) +
                     titled_table(size_table(summary, spec, describe, write_graph), style) +
                     passing_values(summary, spec);
  const auto show = [&](const std::string& title, const std::optional<NotableInstance>& notable) {
    if (!notable) return;
    text += fmt::format("\n{}\n{}  To see it:\n    {}\n",
                        style(Ink::strong, fmt::format("{}: {}", title, place_of(*notable))),
                        paragraph(notable->explanation, "  "), command(*notable));
  };
  show("The smallest error", summary.first_error);
  const bool certain = summary.counts.unknown + summary.counts.errors == 0;
  show(certain ? "The smallest failure" : "The smallest failure found", summary.first_failure);
  // That command does not show a claim which fails first on another instance.
  std::set<std::string> seen;
  if (summary.first_failure) seen.insert(place_of(*summary.first_failure));
  for (const ClaimCounts& claim : summary.claims) {
    if (claim.decides && claim.failure && seen.insert(place_of(*claim.failure)).second)
      show(fmt::format("The smallest failure of {}{}", claim.name, certain ? "" : " found"),
           claim.failure);
  }
  if (spec.portfolio == Portfolio::prove)
    show("The smallest instance left open", summary.first_open);
  show("The smallest instance that met a limit", summary.first_unknown);
  text += '\n';
  const std::vector<std::string> warnings = summary_warnings(summary);
  const std::size_t shown = std::min(warnings.size(), most_warnings);
  for (std::size_t i = 0; i < shown; ++i) {
    text += fmt::format("{} {}\n", style(Ink::doubt, "warning:"), warnings[i]);
  }
  text += more_warnings(warnings.size() - shown);
  if (!summary.stopped.empty())
    text += style(Ink::doubt, "Stopped: " + summary.stopped + ".") + '\n';
  if (!summary.journal.empty()) {
    text += fmt::format("The journal is {}; the same command goes on from it.\n", summary.journal);
  }
  const Ink ink = summary.conclusion == Conclusion::holds     ? Ink::good
                  : summary.conclusion == Conclusion::unknown ? Ink::doubt
                                                              : Ink::bad;
  return text +
         fmt::format("{} ({}).\n", style(ink, outcome(summary, spec)), describe_seconds(seconds));
}

// Names and values are words and numbers of the language, which need no quotes. The texts of
// --initial and --eval get columns, since CSV has no comments.
std::string summary_csv(const Summary& summary, const StudySpec& spec) {
  const std::vector<Row> texts = amendment_texts(spec, "measure_form");  // titles must differ
  Row titles = group_titles(summary, spec);
  for (const Quantity& quantity : summary.quantities) {
    titles.push_back(quantity.enclosed ? fmt::format("{0} low,{0} high", quantity.name)
                                       : quantity.name);
    if (!spec.grouping.empty()) titles.push_back(quantity.name + " on");
  }
  for (const Row& row : texts) titles.push_back(row[0]);
  std::string text = joined(titles, ",") + '\n';
  for (const Group& group : summary.groups) {
    Row cells = group_cells(group, spec);
    for (const Quantity& quantity : summary.quantities) {
      const Amount amount = group.worst(quantity);
      if (amount.kind == Kind::enclosure) {
        cells.push_back(fmt::format("{},{}", amount.low, amount.high));
      } else {
        cells.insert(cells.end(), quantity.enclosed ? 2 : 1, plain_amount(amount));
      }
      if (!spec.grouping.empty()) cells.push_back(csv_text(group.graph_with_worst(quantity)));
    }
    for (const Row& row : texts) cells.push_back(csv_text(row[1]));
    text += joined(cells, ",") + '\n';
  }
  return text;
}

std::string summary_latex(const Summary& summary, const StudySpec& spec) {
  std::vector<Row> rows =
      size_table(summary, spec, latex_amount, spec.grouping.empty() ? nullptr : latex_text);
  for (std::size_t i = 0; i < summary.grouping.size(); ++i) {
    if (summary.grouping[i] == Grouping::size) rows[0][i] = "$n$";
  }
  std::string text;
  for (const Row& row : amendment_texts(spec)) text += latex_comment(row[0] + ": " + row[1]);
  // A graph is escaped already. In any other cell, only `_` and Greek letters can need it.
  for (const char c : with_latex_signs(latex_tabular(rows, 'r')))
    text += c == '_' && !text.ends_with('\\') ? "\\_" : std::string(1, c);
  return text;
}

}  // namespace settle
