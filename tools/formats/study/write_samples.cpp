#include "tools/formats/study/write_samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/language/models.h"
#include "tools/formats/export/html.h"
#include "tools/formats/study/sample_axes.h"
#include "tools/formats/study/sample_json.h"
#include "tools/formats/study/write_summary.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

double margin_of(const Statistics& statistics) {
  if (!statistics.interval) return 0;
  return std::max(statistics.interval->high - statistics.mean,
                  statistics.mean - statistics.interval->low);
}

// With the places that the confidence interval warrants.
std::string rounded(double value, const Statistics& statistics) {
  const double margin = margin_of(statistics);
  const int places =
      margin == 0 ? 0 : std::clamp(1 - static_cast<int>(std::floor(std::log10(margin))), 0, 6);
  const std::string text = fmt::format("{:.{}f}", std::abs(value), places);
  const std::size_t point = std::min(text.find('.'), text.size());
  return (value < 0 ? "-" : "") + grouped(std::stoull(text.substr(0, point))) + text.substr(point);
}

const Row figure_titles{"mean",   "95% interval",    "deviation", "min",
                        "median", "95th percentile", "max",       "in run"};

// The runs of a probability have only the values 0 and 1, so it has just the first with a 1.
Row figures_of(const std::optional<Statistics>& figures, const Sample& sample) {
  if (!figures) return {sample.unfinished() > 0 || sample.runs == 0 ? "unknown" : "none"};
  const Statistics& s = *figures;
  const std::string interval =
      s.interval ? rounded(s.interval->low, s) + " to " + rounded(s.interval->high, s) : "-";
  if (s.is_probability)
    return {rounded(s.mean, s),
            interval,
            "-",
            "-",
            "-",
            "-",
            "-",
            s.max > 0 ? std::to_string(s.max_run) : "-"};
  return {rounded(s.mean, s),
          interval,
          s.interval ? rounded(s.deviation, s) : "-",
          signed_grouped(s.min),
          signed_grouped(s.quantile(50)),
          signed_grouped(s.quantile(95)),
          signed_grouped(s.max),
          std::to_string(s.max_run)};
}

// The interval of a probability is lopsided near 0 and 1, so it gets both ends.
std::string latex_estimate(const std::optional<Statistics>& figures) {
  if (!figures) return "--";
  const Statistics& s = *figures;
  if (!s.interval) return rounded(s.mean, s);
  if (!s.is_probability)
    return fmt::format("{} $\\pm$ {}", rounded(s.mean, s), rounded(margin_of(s), s));
  return fmt::format("{} [{}, {}]", rounded(s.mean, s), rounded(s.interval->low, s),
                     rounded(s.interval->high, s));
}

bool is_left_out_everywhere(const Summary& summary, std::size_t measure) {
  return !summary.samples.empty() && std::ranges::all_of(summary.samples, [&](const auto& each) {
    return each.first.sample.left_out == measure;
  });
}

Row followed_by(Row front, const Row& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

// The mean is that of all runs in the group that have a value, and the greatest mean that of one
// network.
Row pooled_figures(const Summary& summary, const Group& group, std::size_t time,
                   const std::function<std::string(const std::string&)>& cell) {
  std::int64_t runs = 0;
  std::int64_t finished = 0;
  std::int64_t counted_runs = 0;
  std::int64_t max = no_value;
  double sum = 0;
  const SampledNetwork* slowest = nullptr;
  for (const std::size_t index : group.samples) {
    const SampledNetwork& network = summary.samples[index].first;
    const std::optional<Statistics>& own = network.sample.statistics[time];
    runs += network.sample.runs;
    finished += network.sample.runs - network.sample.unfinished();
    if (!own) continue;
    counted_runs += own->runs;
    sum += own->mean * static_cast<double>(own->runs);
    max = std::max(max, own->max);
    if (slowest == nullptr || own->mean > slowest->sample.statistics[time]->mean)
      slowest = &network;
  }
  const Row counts{std::to_string(group.samples.size()), std::to_string(runs),
                   std::to_string(runs - finished)};
  if (slowest == nullptr) return followed_by(counts, Row(4));
  const Statistics& greatest = *slowest->sample.statistics[time];
  const int places = greatest.is_probability ? 4 : 2;
  return followed_by(
      counts,
      {fmt::format("{:.{}f}", sum / static_cast<double>(counted_runs), places),
       fmt::format("{:.{}f}", greatest.mean, places), cell(slowest->label), std::to_string(max)});
}

// For --group-by: the titles, and then a row for each measure and group. `cell` writes each text
// that is no number.
std::vector<Row> group_table(const Summary& summary,
                             const std::function<std::string(const std::string&)>& cell) {
  Row titles = followed_by({"measure"}, summary.key_names());
  if (!summary.groups.empty())
    titles = followed_by(titles, mapped(summary.groups[0].setting, &Setting::value_type::first));
  std::vector<Row> rows{mapped(
      followed_by(titles, {"networks", "runs", "unfinished", "mean", "greatest mean", "on", "max"}),
      cell)};
  for (std::size_t time = 0; time < summary.times.size(); ++time) {
    for (const Group& group : summary.groups) {
      Row row{cell(summary.times[time])};
      for (const int key : group.key) row.push_back(std::to_string(key));
      for (const auto& [name, value] : group.setting) row.push_back(cell(value));
      rows.push_back(followed_by(row, pooled_figures(summary, group, time, cell)));
    }
  }
  return rows;
}

// One table with a row for each measure or, for a family, one for each measure with a row for each
// network. Each has its titles first.
std::vector<std::vector<Row>> figure_tables(const SampleStudy& study) {
  if (study.is_grouped()) return {group_table(study.summary, std::identity())};
  std::vector<std::vector<Row>> tables;
  const bool runs_differ = std::ranges::any_of(study.summary.samples, [](const auto& each) {
    return !covers_the_finished_runs(each.first.sample);
  });
  const bool shows_runs = study.is_family() || runs_differ;
  for (std::size_t i = 0; i < study.summary.times.size() && !study.summary.samples.empty(); ++i) {
    const std::string& measure = study.summary.times[i];
    if (is_left_out_everywhere(study.summary, i)) continue;
    if (study.is_family() || tables.empty()) {
      Row titles = study.is_family() ? Row{measure, "n"} : Row{"measure"};
      if (shows_runs) titles.emplace_back(runs_differ ? "runs" : "finished");
      tables.push_back({followed_by(titles, figure_titles)});
    }
    for (const auto& [network, setting] : study.summary.samples) {
      const Sample& sample = network.sample;
      if (sample.left_out == i) continue;
      const std::int64_t runs = sample.statistics[i] ? sample.statistics[i]->runs : 0;
      Row row = study.is_family() ? Row{place_of({network.label, setting}), grouped(sample.size)}
                                  : Row{measure};
      if (shows_runs)
        row.push_back(grouped(runs) + (runs < sample.runs ? " of " + grouped(sample.runs) : ""));
      tables.back().push_back(followed_by(row, figures_of(sample.statistics[i], sample)));
    }
  }
  return tables;
}

std::string describe_starts(const Faults& faults, bool are_uniform) {
  if (faults.precede_the_start()) {
    return are_uniform ? "uniform among the faults in all legitimate configurations"
                       : "a random fault in the first legitimate configuration of a random run";
  }
  if (!are_uniform) return "initial configurations, not uniform";
  return faults.kind == FaultKind::none
             ? "uniform among the initial configurations"
             : "a uniform faulty set, and then a uniform initial configuration";
}

bool any_is_on_counts(const Summary& summary) {
  return std::ranges::any_of(summary.samples,
                             [](const auto& each) { return each.first.sample.is_on_counts; });
}

std::vector<Row> samples_facts(const SampleStudy& study) {
  const Summary& summary = study.summary;
  const StudySpec& spec = study.spec;
  std::vector<Row> rows;
  const bool redrawn =
      std::ranges::any_of(summary.samples, [](const auto& each) { return each.first.redrawn; });
  if (!study.is_family() && !summary.samples.empty()) {
    const Sample& sample = summary.samples.front().first.sample;
    rows.push_back({"network", counted(sample.size, "process", "processes")});
    if (sample.runs > 0) {
      rows.back()[1] += fmt::format(", {}{}", counted(std::llround(sample.links), "link"),
                                    redrawn ? " on average" : "");
    }
  }
  std::vector<std::string> drawn;
  if (redrawn) drawn.emplace_back("the graph");
  if (spec.ids == "random") drawn.emplace_back("the ids");
  if (spec.root == "random") drawn.emplace_back("the root");
  if (!drawn.empty()) rows.push_back({"new in each run", joined(drawn)});
  if (!spec.ids.empty() && spec.ids != "random") rows.push_back({"ids", spec.ids});
  if (!spec.root.empty() && spec.root != "random") rows.push_back({"root", spec.root});
  for (const auto& [name, value] : spec.parameters)
    rows.push_back({"parameter", fmt::format("{} = {}", name, value)});
  for (const std::string& condition : spec.initial) rows.push_back({"initial", condition});
  if (!spec.until.empty()) rows.push_back({"until", spec.until});
  const auto all = [&](std::int64_t Sample::* exceptions) {
    return std::ranges::all_of(
        summary.samples, [&](const auto& each) { return each.first.sample.*exceptions == 0; });
  };
  if (summary.times.empty()) return rows;  // the protocol has not been read
  rows.push_back(
      {"daemon",
       name_of(summary.daemon.kind) +
           (summary.daemon.bound > 0 ? fmt::format(", bound {}", summary.daemon.bound) : "")});
  rows.push_back({"scheduler", all(&Sample::nonuniform_steps) ? "uniform" : "not exactly uniform"});
  if (any_is_on_counts(summary)) {
    const bool lacks_rounds = std::ranges::any_of(
        summary.samples, [](const auto& each) { return each.first.sample.left_out.has_value(); });
    rows.push_back({"runs", fmt::format("on the counts of the states{}{}",
                                        study.is_family() ? " in the large populations" : "",
                                        lacks_rounds ? ", which give no rounds" : "")});
  }
  const Faults faults =
      summary.samples.empty() ? Faults() : summary.samples.front().first.sample.faults;
  if (faults.kind != FaultKind::none)
    rows.push_back(
        {"faults", describe(faults) + (faults.precede_the_start() ? "" : ", which act at random")});
  rows.push_back({"starts", describe_starts(faults, all(&Sample::nonuniform_starts))});
  const auto is_uniform = [](const auto& each) { return each.first.sample.nonuniform_starts == 0; };
  if (faults.precede_the_start() && !all(&Sample::nonuniform_starts) &&
      std::ranges::any_of(summary.samples, is_uniform))
    rows.back()[1] += "; uniform on the small networks";
  rows.push_back({"seed", std::to_string(spec.seed)});
  if (summary.resumed > 0)
    rows.push_back({"resumed", counted(summary.resumed, "network") + " from the journal"});
  return rows;
}

std::string outcome_of_runs(const SampleStudy& study) {
  std::int64_t runs = 0;
  std::int64_t unfinished = 0;
  for (const auto& [network, setting] : study.summary.samples) {
    runs += network.sample.runs;
    unfinished += network.sample.unfinished();
  }
  if (runs == 0) return "No run was made";
  if (unfinished > 0)
    return fmt::format("{} of {} did not finish", grouped(unfinished), counted(runs, "run"));
  return runs == 1 ? "The run finished" : fmt::format("All {} runs finished", grouped(runs));
}

std::string outcome_of(const SampleStudy& study) {
  std::string text = outcome_of_runs(study);
  if (const std::uint64_t errors = study.summary.counts.errors; errors > 0)
    text +=
        fmt::format("; {} {} an error", counted(errors, "network"), errors == 1 ? "has" : "have");
  return study.summary.stopped.empty() ? text : text + ", but not every network was sampled";
}

}  // namespace

std::vector<std::string> cautions_of(const SampleStudy& study) {
  const Summary& summary = study.summary;
  std::vector<std::string> cautions;
  for (const NotableInstance& skipped : summary.all_skipped)
    cautions.push_back(fmt::format("{} is skipped: {}.", place_of(skipped), skipped.explanation));
  const auto on = [&](const std::string& place) {
    return study.is_family() ? "On " + place + ": " : "";
  };
  for (const auto& [network, setting] : summary.samples) {
    const std::vector<std::string> own = cautions_of(network.sample);
    if (!own.empty()) cautions.push_back(on(place_of({network.label, setting})) + joined(own, " "));
  }
  if (summary.first_error) {
    cautions.push_back(fmt::format("The model has an error on {}, first on {}.",
                                   counted(summary.counts.errors, "network"),
                                   place_of(*summary.first_error)));
  }
  if (!summary.stopped.empty()) {
    cautions.push_back(fmt::format("Stopped: {}.", summary.stopped));
  } else if (summary.first_unknown) {
    const std::string stop = fmt::format("Stopped: {}.", summary.first_unknown->explanation);
    if (std::ranges::none_of(cautions,
                             [&](const std::string& said) { return said.ends_with(stop); }))
      cautions.push_back(on(place_of(*summary.first_unknown)) + stop);
  }
  return cautions;
}

std::string samples_text(const SampleStudy& study, double seconds, Style style) {
  constexpr std::size_t most_cautions = 20;
  std::string text = style(Ink::strong, study.summary.protocol + " on " + study.graphs) + '\n' +
                     facts_table(samples_facts(study), style);
  for (const std::vector<Row>& rows : figure_tables(study)) text += titled_table(rows, style);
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
  if (!study.summary.journal.empty())
    text += fmt::format("The journal is {}; the same command goes on from it.\n",
                        study.summary.journal);
  return text +
         fmt::format("{} ({}).\nThese are estimates of means, not worst cases.{}\n",
                     style(study.summary.conclusion == Conclusion::holds ? Ink::good : Ink::doubt,
                           outcome_of(study)),
                     describe_seconds(seconds),
                     any_is_on_counts(study.summary) ? "" : " --run K shows run K.");
}

std::string samples_csv(const SampleStudy& study) {
  if (study.is_grouped()) {
    const auto line = [](const Row& row) { return joined(row, ",") + '\n'; };
    return joined(mapped(group_table(study.summary, csv_text), line), "");
  }
  Row titles{"graph", "n", "links", "runs", "unfinished", "uniform"};
  for (const std::string& name : study.summary.times) {
    for (const char* figure : {"mean", "low", "high", "deviation", "min", "max"})
      titles.push_back(fmt::format("{} {}", name, figure));
    for (const int percent : Statistics::percents)
      titles.push_back(fmt::format("{} p{}", name, percent));
  }
  const std::size_t width = (titles.size() - 6) / study.summary.times.size();
  for (const auto& [name, value] : study.spec.parameters) titles.push_back(csv_text(name));
  Row conditions;
  for (const auto& [name, text] :
       {std::pair("initial", joined(study.spec.initial, "; ")), {"until", study.spec.until}}) {
    if (text.empty()) continue;
    titles.emplace_back(name);
    conditions.push_back(csv_text(text));
  }
  std::string text = joined(titles, ",") + '\n';
  for (const auto& [network, setting] : study.summary.samples) {
    const Sample& sample = network.sample;
    text += fmt::format("{},{},{},{},{},{}", csv_text(network.label), sample.size, sample.links,
                        sample.runs, sample.unfinished(),
                        sample.nonuniform_starts + sample.nonuniform_steps == 0);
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
    for (const auto& [name, value] : network.parameters) text += ',' + csv_text(value);
    for (const std::string& condition : conditions) text += ',' + condition;
    text += '\n';
  }
  return text;
}

std::string samples_latex(const SampleStudy& study) {
  const Summary& summary = study.summary;
  std::string text = latex_comment(
      summary.protocol +
      ": each mean with half of its 95% confidence interval, and each probability with all of it");
  for (const Row& fact : samples_facts(study)) text += latex_comment(fact[0] + ": " + fact[1]);
  for (const std::string& caution : cautions_of(study)) text += latex_comment(caution);
  if (study.is_grouped()) return text + latex_tabular(group_table(summary, latex_text), 'l');
  const bool shows_unfinished = std::ranges::any_of(
      summary.samples, [](const auto& each) { return each.first.sample.unfinished() > 0; });
  std::vector<Row> rows{{"graph", "$n$", "runs"}};
  if (shows_unfinished) rows[0].emplace_back("unfinished");
  for (const auto& [network, setting] : summary.samples) {
    const Sample& sample = network.sample;
    rows.push_back({latex_text(place_of({network.label, setting})), grouped(sample.size),
                    grouped(sample.runs)});
    if (shows_unfinished) rows.back().push_back(grouped(sample.unfinished()));
  }
  for (std::size_t i = 0; i < summary.times.size(); ++i) {
    if (is_left_out_everywhere(summary, i)) continue;
    rows[0].push_back(latex_text(summary.times[i]));
    for (std::size_t k = 0; k < summary.samples.size(); ++k)
      rows[k + 1].push_back(latex_estimate(summary.samples[k].first.sample.statistics[i]));
  }
  return text + latex_tabular(rows, 'l');
}

Json samples_page_data(const SampleStudy& study) {
  Json networks = Json::array();
  for (const auto& [network, setting] : study.summary.samples) {
    networks.push_back(
        sample_json(study.summary.protocol, study.summary.daemon, network, study.spec));
    networks.back()["setting"] = describe(setting);
  }
  return {{"title", study.summary.protocol + " on " + study.graphs},
          {"outcome", outcome_of(study) + ". These are estimates of means, not worst cases."},
          {"facts", samples_facts(study)},
          {"cautions", cautions_of(study)},
          {"measures", study.summary.times},
          {"tables", figure_tables(study)},
          {"axes", sample_axes(study.summary)},
          {"networks", std::move(networks)}};
}

std::string samples_page(const SampleStudy& study) {
  return html_page({{"sample", samples_page_data(study)}});
}

}  // namespace settle
