#include "tools/settle/sweep/write_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "tools/settle/cli/flags.h"
#include "tools/settle/text/diagnostic.h"
#include "tools/settle/text/tables.h"

namespace settle {
namespace {

using Kind = Amount::Kind;

// The columns that say which instances a row is of, and how they did.
Row group_titles(const Summary& summary) {
  Row titles{summary.key_name()};
  if (!summary.groups.empty()) {
    for (const auto& [name, value] : summary.groups.front().setting) titles.push_back(name);
  }
  titles.insert(titles.end(), {"instances", "hold", "fail", "unknown", "errors"});
  return titles;
}

Row group_cells(const Group& group) {
  Row cells{std::to_string(group.key)};
  for (const auto& [name, value] : group.setting) cells.push_back(value);
  const VerdictCounts& counts = group.counts;
  for (const std::uint64_t count :
       {counts.total(), counts.holds, counts.fails, counts.unknown, counts.errors}) {
    cells.push_back(std::to_string(count));
  }
  return cells;
}

// The titles, then a row for each group. Columns of unknowns or errors that have none are left out.
// If `write_graph` is given, the graph with each worst case follows it.
std::vector<Row> size_table(const Summary& summary, std::string (*write)(const Amount&),
                            const std::function<std::string(const std::string&)>& write_graph) {
  std::vector<Row> rows{group_titles(summary)};
  for (const Group& group : summary.groups) rows.push_back(group_cells(group));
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

std::string titled_table(std::vector<Row> rows, Style style) {
  for (std::string& title : rows.front()) title = style(Ink::faint, title);
  return '\n' + table(rows, "  ");
}

std::string place(const NotableInstance& notable) {
  return notable.setting.empty() ? notable.graph
                                 : notable.graph + " with " + describe(notable.setting);
}

// A name and a text for --faults, and for each --initial, --eval and form of --measure. The name of
// an --eval is that of its claim.
std::vector<Row> amendment_texts(const Options& options, const char* form_name = "measure") {
  std::vector<Row> rows;
  const auto add = [&](const std::string& name, const std::vector<std::string>& texts) {
    for (std::size_t i = 0; i < texts.size(); ++i) {
      rows.push_back({i == 0 ? name : fmt::format("{}_{}", name, i + 1), texts[i]});
    }
  };
  if (!options.faults.empty()) add("faults", {options.faults});
  add("initial", options.initial);
  add("eval", options.eval);
  std::vector<std::string> forms;
  std::ranges::copy_if(options.measures, std::back_inserter(forms), is_measure_form);
  add(form_name, forms);
  return rows;
}

std::string heading(const Summary& summary, const Options& options, Style style) {
  std::vector<Row> rows = summary_facts(summary, options);
  for (Row& row : rows) row[0] = style(Ink::faint, row[0]);
  return style(Ink::strong, summary.protocol + " on " + options.graphs) + '\n' + table(rows, "  ");
}

std::string claim_table(const Summary& summary, Style style) {
  if (summary.claims.empty()) return "";
  std::vector<Row> rows{{"property", "holds", "fails", "unknown", "smallest failure"}};
  for (const ClaimCounts& claim : summary.claims) {
    const VerdictCounts& counts = claim.counts;
    rows.push_back({claim.decides ? claim.name : claim.name + " (query)", grouped(counts.holds),
                    counts.fails > 0 ? style(Ink::bad, grouped(counts.fails)) : "0",
                    grouped(counts.unknown), claim.failure ? place(*claim.failure) : ""});
  }
  return titled_table(std::move(rows), style);
}

// Every value was tried, so these lists are exact even where passing is not monotone.
std::string passing_values(const Summary& summary) {
  if (summary.groups.empty() || summary.groups.front().setting.empty()) return "";
  const Setting& sample = summary.groups.front().setting;
  std::map<int, std::vector<std::string>> passing;
  for (const Group& group : summary.groups) {
    if (group.partial) continue;
    std::vector<std::string>& values = passing[group.key];
    if (!group.passes()) continue;
    values.push_back(sample.size() == 1 ? group.setting[0].second
                                        : "(" + describe(group.setting) + ")");
  }
  std::string text = "\n";
  for (const auto& [size, values] : passing) {
    const std::string name = sample.size() == 1 ? sample[0].first + " = " : "";
    text +=
        fmt::format("  {} = {}: {}\n", summary.key_name(), size,
                    values.empty() ? "no value passes" : "passes with " + name + joined(values));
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

std::string outcome(const Summary& summary) {
  const VerdictCounts& counts = summary.counts;
  if (summary.status == exit_holds) {
    return fmt::format(
        "{} on {}{}{}",
        summary.claims.empty() ? "There is no property to check" : "Every property holds",
        counts.total() > 1 ? "all " : "", counted(counts.total(), "instance"), left_out(summary));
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

std::string check_command_line(const Options& options, const NotableInstance& notable) {
  std::vector<std::string> words{"settle", "check", options.protocol, "--graph", notable.graph};
  const auto add = [&](const char* flag, const std::string& value) {
    words.insert(words.end(), {flag, value});
  };
  std::map<std::string, std::string> parameters = options.parameters;
  for (const auto& [name, value] : notable.setting) parameters[name] = value;
  for (const auto& [name, value] : parameters) add("-p", fmt::format("{}={}", name, value));
  if (options.daemon_kind) add("--daemon", name_of(*options.daemon_kind));
  if (options.fairness) add("--fairness", name_of(*options.fairness));
  if (options.bound) add("--bound", *options.bound > 0 ? std::to_string(*options.bound) : "none");
  if (options.fairness_by_action)
    add("--fairness-by", *options.fairness_by_action ? "action" : "process");
  if (!options.faults.empty()) add("--faults", options.faults);
  for (const std::string& condition : options.initial) add("--initial", condition);
  for (const std::string& name : options.properties) add("--property", name);
  for (const std::string& form : options.eval) add("--eval", form);
  if (std::ranges::any_of(options.measures, is_measure_form)) {
    for (const std::string& measure : options.measures) add("--measure", measure);
  } else if (!options.measures.empty()) {
    add("--measure", joined(options.measures, ","));
  }
  if (options.averaging.uniform_scheduler) add("--scheduler", "uniform");
  if (options.averaging.starts != OverStarts::worst)
    add("--starts", std::string(name_of(options.averaging.starts)));
  for (std::string& word : words) word = shell_word(word);
  return joined(words, " ");
}

std::vector<Row> summary_facts(const Summary& summary, const Options& options) {
  std::vector<Row> rows;
  if (!summary.parameters.empty()) rows.push_back({"parameters", describe(summary.parameters)});
  for (Row& row : amendment_texts(options)) rows.push_back(std::move(row));
  rows.insert(rows.end(), summary.coverage.choices.begin(), summary.coverage.choices.end());
  rows.push_back({"daemon", describe(summary.daemon)});
  for (const Quantity& quantity : summary.quantities) {
    if (!quantity.meaning.empty()) rows.push_back({quantity.name, quantity.meaning});
  }
  rows.push_back({"covered", fmt::format("{} on {}, with {} in all",
                                         counted(summary.counts.total(), "instance"),
                                         counted(summary.graphs, "graph"),
                                         counted(summary.configurations, "configuration"))});
  if (summary.duplicates > 0) {
    rows.push_back(
        {"dropped", counted(summary.duplicates, "graph") + ", isomorphic to an earlier one"});
  }
  if (summary.first_skipped) {
    rows.push_back(
        {"skipped",
         fmt::format("{}, such as {}: {}", counted(summary.skipped, "instance"),
                     place(*summary.first_skipped), summary.first_skipped->explanation)});
  }
  if (summary.resumed > 0) {
    rows.push_back({"resumed", counted(summary.resumed, "instance") + " from the journal"});
  }
  return rows;
}

std::vector<std::string> summary_warnings(const Summary& summary) {
  std::vector<std::string> all = summary.coverage.cautions;
  for (const AnswerWarning& warning : summary.answer_warnings) {
    all.push_back(fmt::format(
        "{}{}in {}, first on {}: {}", warning.place, warning.place.empty() ? "" : ": ",
        counted(warning.instances, "instance"), place(warning.first), warning.first.explanation));
  }
  for (const std::string& warning : summary.warnings)
    all.push_back("in every instance, " + warning);
  return all;
}

std::string summary_text(const Summary& summary, const Options& options, double seconds,
                         Style style) {
  std::function<std::string(const std::string&)> write_graph;
  if (options.grouping || summary.counts.total() > summary.groups.size())
    write_graph = std::identity();
  std::string text = heading(summary, options, style) + claim_table(summary, style) +
                     titled_table(size_table(summary, describe, write_graph), style) +
                     passing_values(summary);
  const auto show = [&](const std::string& title, const std::optional<NotableInstance>& notable) {
    if (!notable) return;
    text +=
        fmt::format("\n{}\n{}  To see it:\n    {}\n",
                    style(Ink::strong, fmt::format("{}: {}", title, place(*notable))),
                    paragraph(notable->explanation, "  "), check_command_line(options, *notable));
  };
  show("The smallest error", summary.first_error);
  const bool certain = summary.counts.unknown + summary.counts.errors == 0;
  show(certain ? "The smallest failure" : "The smallest failure found", summary.first_failure);
  // That command does not show a claim which fails first on another instance.
  std::set<std::string> seen;
  if (summary.first_failure) seen.insert(place(*summary.first_failure));
  for (const ClaimCounts& claim : summary.claims) {
    if (claim.decides && claim.failure && seen.insert(place(*claim.failure)).second)
      show(fmt::format("The smallest failure of {}{}", claim.name, certain ? "" : " found"),
           claim.failure);
  }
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
  const Ink ink = summary.status == exit_holds ? Ink::good : Ink::bad;
  return text + fmt::format("{} ({}).\n", style(ink, outcome(summary)), describe_seconds(seconds));
}

// Names and values are words and numbers of the language, which need no quotes. The texts of
// --initial and --eval get columns, since CSV has no comments.
std::string summary_csv(const Summary& summary, const Options& options) {
  const std::vector<Row> texts = amendment_texts(options, "measure_form");  // titles must differ
  Row titles = group_titles(summary);
  for (const Quantity& quantity : summary.quantities) {
    titles.push_back(quantity.enclosed ? fmt::format("{0} low,{0} high", quantity.name)
                                       : quantity.name);
    if (options.grouping) titles.push_back(quantity.name + " on");
  }
  for (const Row& row : texts) titles.push_back(row[0]);
  std::string text = joined(titles, ",") + '\n';
  for (const Group& group : summary.groups) {
    Row cells = group_cells(group);
    for (const Quantity& quantity : summary.quantities) {
      const Amount amount = group.worst(quantity);
      if (amount.kind == Kind::enclosure) {
        cells.push_back(fmt::format("{},{}", amount.low, amount.high));
      } else {
        cells.insert(cells.end(), quantity.enclosed ? 2 : 1, plain_amount(amount));
      }
      if (options.grouping) cells.push_back(csv_text(group.graph_with_worst(quantity)));
    }
    for (const Row& row : texts) cells.push_back(csv_text(row[1]));
    text += joined(cells, ",") + '\n';
  }
  return text;
}

std::string summary_latex(const Summary& summary, const Options& options) {
  std::function<std::string(const std::string&)> write_graph;
  if (options.grouping) write_graph = latex_text;
  std::vector<Row> rows = size_table(summary, latex_amount, write_graph);
  if (summary.grouping == Grouping::size) rows[0][0] = "$n$";
  std::string text;
  for (const Row& row : amendment_texts(options)) text += latex_comment(row[0] + ": " + row[1]);
  text += fmt::format("\\begin{{tabular}}{{{}}}\n\\hline\n", std::string(rows[0].size(), 'r'));
  for (const Row& row : rows) {
    // A graph is escaped already. Any other cell can hold only one character that needs it.
    for (const char c : joined(row, " & "))
      text += c == '_' && !text.ends_with('\\') ? "\\_" : std::string(1, c);
    text += &row == rows.data() ? " \\\\\n\\hline\n" : " \\\\\n";
  }
  return text + "\\hline\n\\end{tabular}\n";
}

}  // namespace settle
