#include "tools/settle/sample/write_study.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "tools/settle/export/html.h"
#include "tools/settle/json/write_report.h"
#include "tools/settle/text/tables.h"

namespace settle {
namespace {

double margin_of(const Statistics& statistics) {
  return statistics.interval ? statistics.interval->high - statistics.mean : 0;
}

// With the places that the confidence interval warrants.
std::string rounded(double value, const Statistics& statistics) {
  const double margin = margin_of(statistics);
  const int places =
      margin == 0 ? 0 : std::clamp(1 - static_cast<int>(std::floor(std::log10(margin))), 0, 6);
  const std::string text = fmt::format("{:.{}f}", value, places);
  const std::size_t point = std::min(text.find('.'), text.size());
  return grouped(std::stoull(text.substr(0, point))) + text.substr(point);
}

const Row figure_titles{"mean",   "95% interval",    "deviation", "min",
                        "median", "95th percentile", "max",       "in run"};

Row figures_of(const std::optional<Statistics>& figures) {
  if (!figures) return {"unknown"};
  const Statistics& s = *figures;
  return {rounded(s.mean, s),
          s.interval ? rounded(s.interval->low, s) + " to " + rounded(s.interval->high, s) : "-",
          s.interval ? rounded(s.deviation, s) : "-",
          grouped(s.min),
          grouped(s.quantile(50)),
          grouped(s.quantile(95)),
          grouped(s.max),
          std::to_string(s.max_run)};
}

Row followed_by(Row front, const Row& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

// One table with a row for each measure or, for a family, one for each measure with a row for each
// network. Each has its titles first.
std::vector<std::vector<Row>> figure_tables(const Study& study) {
  std::vector<std::vector<Row>> tables;
  for (std::size_t i = 0; i < study.measures.size() && !study.networks.empty(); ++i) {
    if (study.is_family)
      tables.push_back({followed_by({study.measures[i], "n", "finished"}, figure_titles)});
    if (tables.empty()) tables.push_back({followed_by({"measure"}, figure_titles)});
    for (const auto& [label, redrawn, sample] : study.networks) {
      std::string finished = grouped(sample.runs - sample.unfinished());
      if (sample.unfinished() > 0) finished += " of " + grouped(sample.runs);
      tables.back().push_back(followed_by(
          study.is_family ? Row{label, grouped(sample.size), finished} : Row{study.measures[i]},
          figures_of(sample.statistics[i])));
    }
  }
  return tables;
}

Json statistics_json(const std::optional<Statistics>& figures) {
  Json json{
      {"mean", nullptr}, {"low", nullptr}, {"high", nullptr}, {"min", nullptr}, {"max", nullptr}};
  if (!figures) return json;
  json["mean"] = figures->mean;
  if (figures->interval) {
    json["low"] = figures->interval->low;
    json["high"] = figures->interval->high;
  }
  json["min"] = figures->min;
  json["max"] = figures->max;
  json["deviation"] = figures->interval ? Json(figures->deviation) : Json();
  json["median"] = figures->quantile(50);
  for (const int percent : Statistics::percents)
    json["quantiles"][std::to_string(percent)] = figures->quantile(percent);
  json["min_run"] = figures->min_run;
  json["max_run"] = figures->max_run;
  json["histogram"] = {{"width", figures->bin_width},
                       {"counts", figures->histogram},
                       {"at_max", figures->max_count}};
  return json;
}

Json or_null_if_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json sample_json(const Study& study, const SampledNetwork& network, const Options& options) {
  const Sample& sample = network.sample;
  Json json{{"format", json_format},
            {"protocol", study.protocol},
            {"graph",
             {{"label", network.label},
              {"nodes", sample.size},
              {"links", sample.links},
              {"redrawn", network.redrawn}}},
            {"daemon",
             {{"kind", name_of(study.daemon.kind)},
              {"bound", study.daemon.bound > 0 ? Json(study.daemon.bound) : Json()}}},
            {"parameters", options.parameters},
            {"initial", options.initial},
            {"until", or_null_if_empty(options.until)},
            {"ids", or_null_if_empty(options.ids)},
            {"root", or_null_if_empty(options.root)},
            {"seed", options.seed},
            {"runs", sample.runs},
            {"unfinished", sample.unfinished()},
            {"measures", Json::object()},
            {"unfinished_by_cause", Json::object()},
            {"max_moves", sample.max_moves},
            {"uniform_starts", sample.nonuniform_starts == 0},
            {"uniform_scheduler", sample.nonuniform_steps == 0},
            {"warnings", cautions_of(network)},
            {"stopped", sample.stopped ? stop_json(*sample.stopped) : Json()}};
  for (std::size_t i = 0; i < study.measures.size(); ++i)
    json["measures"][study.measures[i]] = statistics_json(sample.statistics[i]);
  const std::array causes{"deadlock", "loop", "max_moves", "stopped"};
  for (std::size_t i = 0; i < causes.size(); ++i) {
    const Sample::Tally& tally = sample.unreached[i];
    if (tally.runs > 0)
      json["unfinished_by_cause"][causes[i]] = {{"runs", tally.runs}, {"first_run", tally.first}};
  }
  return json;
}

}  // namespace

std::string study_text(const Study& study, const Options& options, double seconds, Style style) {
  constexpr std::size_t most_cautions = 20;
  std::vector<Row> facts = study_facts(study, options);
  for (Row& row : facts) row[0] = style(Ink::faint, row[0]);
  std::string text =
      style(Ink::strong, study.protocol + " on " + study.graphs) + '\n' + table(facts, "  ");
  for (std::vector<Row>& rows : figure_tables(study)) {
    for (std::string& title : rows[0]) title = style(Ink::faint, title);
    text += '\n' + table(rows, "  ");
  }
  text += '\n';
  const std::vector<std::string> cautions = cautions_of(study);
  for (std::size_t i = 0; i < cautions.size(); ++i) {
    if (i < most_cautions || i + 1 == cautions.size()) {
      text += paragraph(style(Ink::doubt, "warning:") + " " + cautions[i], "");
    } else if (i == most_cautions) {
      text += fmt::format("{} left out; --json has all.\n",
                          counted(cautions.size() - i - 1, "warning is", "warnings are"));
    }
  }
  return text +
         fmt::format(
             "{} ({}).\nThese are estimates of means, not worst cases. --run K shows run K.\n",
             style(exit_status(study) == exit_holds ? Ink::good : Ink::doubt, outcome_of(study)),
             describe_seconds(seconds));
}

std::string sample_line(const Study& study, const SampledNetwork& network, const Options& options) {
  return json_line(sample_json(study, network, options));
}

std::string study_csv(const Study& study, const Options& options) {
  Row titles{"graph", "n", "links", "runs", "unfinished", "uniform"};
  for (const std::string& name : study.measures) {
    for (const char* figure : {"mean", "low", "high", "deviation", "min", "max"})
      titles.push_back(fmt::format("{} {}", name, figure));
    for (const int percent : Statistics::percents)
      titles.push_back(fmt::format("{} p{}", name, percent));
  }
  const std::size_t width = (titles.size() - 6) / study.measures.size();
  Row settings;
  for (const auto& [name, value] : options.parameters) {
    titles.push_back(csv_text(name));
    settings.push_back(csv_text(value));
  }
  for (const auto& [name, text] :
       {std::pair("initial", joined(options.initial, "; ")), {"until", options.until}}) {
    if (text.empty()) continue;
    titles.emplace_back(name);
    settings.push_back(csv_text(text));
  }
  std::string text = joined(titles, ",") + '\n';
  for (const auto& [label, redrawn, sample] : study.networks) {
    text +=
        fmt::format("{},{},{},{},{},{}", csv_text(label), sample.size, sample.links, sample.runs,
                    sample.unfinished(), sample.nonuniform_starts + sample.nonuniform_steps == 0);
    for (const std::optional<Statistics>& s : sample.statistics) {
      if (!s) {
        text.append(width, ',');
        continue;
      }
      const std::string spread =
          s->interval ? fmt::format("{},{},{}", s->interval->low, s->interval->high, s->deviation)
                      : ",,";
      text += fmt::format(",{},{},{},{}", s->mean, spread, s->min, s->max);
      for (const std::int64_t quantile : s->quantiles) text += fmt::format(",{}", quantile);
    }
    for (const std::string& setting : settings) text += ',' + setting;
    text += '\n';
  }
  return text;
}

std::string study_latex(const Study& study, const Options& options) {
  std::string text =
      latex_comment(study.protocol + ": each mean with half of its 95% confidence interval");
  for (const Row& fact : study_facts(study, options))
    text += latex_comment(fact[0] + ": " + fact[1]);
  for (const std::string& caution : cautions_of(study)) text += latex_comment(caution);
  Row titles{"graph", "$n$", "runs", "unfinished"};
  for (const std::string& name : study.measures) titles.push_back(latex_text(name));
  text += fmt::format("\\begin{{tabular}}{{l{}}}\n\\hline\n{} \\\\\n\\hline\n",
                      std::string(titles.size() - 1, 'r'), joined(titles, " & "));
  for (const auto& [label, redrawn, sample] : study.networks) {
    text += fmt::format("{} & {} & {} & {}", latex_text(label), sample.size, sample.runs,
                        sample.unfinished());
    for (const std::optional<Statistics>& s : sample.statistics) {
      text += " & " + (s ? rounded(s->mean, *s) : "--");
      if (s && s->interval) text += " $\\pm$ " + rounded(margin_of(*s), *s);
    }
    text += " \\\\\n";
  }
  return text + "\\hline\n\\end{tabular}\n";
}

std::string study_page(const Study& study, const Options& options) {
  Json networks = Json::array();
  for (const SampledNetwork& network : study.networks)
    networks.push_back(sample_json(study, network, options));
  return html_page(
      {{"sample",
        {{"title", study.protocol + " on " + study.graphs},
         {"outcome", outcome_of(study) + ". These are estimates of means, not worst cases."},
         {"facts", study_facts(study, options)},
         {"cautions", cautions_of(study)},
         {"measures", study.measures},
         {"tables", figure_tables(study)},
         {"networks", std::move(networks)}}}});
}

}  // namespace settle
