#include "tools/formats/study/write_plots.h"

#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <vector>

#include "tools/formats/paper/pgfplots.h"
#include "tools/formats/study/sweep_page.h"

namespace settle {
namespace {

std::vector<std::string> plot_facts(const std::string& title, const std::vector<Row>& facts,
                                    const std::vector<std::string>& cautions) {
  std::vector<std::string> lines{title};
  for (const Row& fact : facts) lines.push_back(fact[0] + ": " + fact[1]);
  lines.insert(lines.end(), cautions.begin(), cautions.end());
  return lines;
}

Plot::Point sweep_point(const Json& group, std::size_t quantity) {
  static const std::map<std::string, std::string> valueless{
      {"unbounded", "unbounded"}, {"unknown", "no answer"}, {"none", "no value"}};
  const Json& amount = group.at("values").at(quantity);
  const std::string verdict = group.at("verdict");
  Plot::Point point{.x = group.at("size"), .breaks_line = verdict == "fails"};
  if (amount.at("value").is_null()) {
    point.caveat = valueless.at(amount.at("text"));
    return point;
  }
  point.y = amount.at("value").get<double>();
  std::vector<std::string> caveats;
  if (amount.at("atLeast") == true) caveats.emplace_back("at least this");
  if (verdict != "holds")
    caveats.emplace_back(point.breaks_line ? "a property fails" : "an instance has no answer");
  point.caveat = joined(caveats, "; ");
  return point;
}

// The runs of a probability have only the values 0 and 1, so it gets no band.
Plot::Point sampled_point(const Json& network, const std::string& measure, double x) {
  const Json& figures = network.at("measures").at(measure);
  const bool is_partial = network.at("unfinished") > 0;
  Plot::Point point{x};
  if (figures.at("mean").is_null()) {
    point.caveat = is_partial ? "no run finished" : "no run has a value";
    return point;
  }
  point.y = figures.at("mean").get<double>();
  if (is_partial) point.caveat = "some runs did not finish";
  if (!figures.at("low").is_null())
    point.bar = Plot::Interval{figures.at("low"), figures.at("high")};
  if (!figures.contains("probability"))
    point.band = Plot::Interval{figures.at("quantiles").at("5"), figures.at("quantiles").at("95")};
  return point;
}

Plot plot_of_means(const Json& networks, const std::string& measure, const Json& axis) {
  Plot plot{axis.at("name"), "mean " + measure,
            "A bar is the 95% confidence interval. A band goes from the 5th to the 95th percentile "
            "of the runs."};
  plot.x_may_be_logarithmic = plot.y_may_be_logarithmic = true;
  const Json& places = axis.at("places");
  for (std::size_t i = 0; i < networks.size(); ++i) {
    const Json& figures = networks[i].at("measures").at(measure);
    if (figures.contains("left_out")) continue;
    const std::string title = places[i].at("curve");
    auto curve = std::ranges::find(plot.curves, title, &Plot::Curve::title);
    if (curve == plot.curves.end()) curve = plot.curves.insert(curve, {title});
    curve->points.push_back(sampled_point(networks[i], measure, places[i].at("x")));
    if (figures.contains("probability")) {
      plot.y_label = "probability " + measure;
      plot.y_may_be_logarithmic = false;
    }
  }
  for (Plot::Curve& curve : plot.curves) {
    std::ranges::stable_sort(curve.points, {}, &Plot::Point::x);
    curve.is_joined =
        std::ranges::adjacent_find(curve.points, {}, &Plot::Point::x) == curve.points.end();
  }
  return plot;
}

Plot plot_of_runs(const Json& network, const std::string& measure) {
  Plot plot{measure, "runs", "Only the runs that have a value are counted.", {{}}};
  plot.is_histogram = true;
  const Json& figures = network.at("measures").at(measure);
  if (!figures.contains("histogram")) return plot;
  double x = figures.at("min").get<double>() - 0.5;
  for (const Json& count : figures.at("histogram").at("counts")) {
    plot.curves[0].points.push_back({x, count.get<double>()});
    x += figures.at("histogram").at("width").get<double>();
  }
  plot.curves[0].points.push_back({x, 0});
  return plot;
}

}  // namespace

std::string sweep_pgfplots(const Summary& summary, const StudySpec& spec) {
  const Json data = sweep_plot_data(summary);
  std::vector<Plot> plots;
  for (const Json& quantity : data.at("quantities")) {
    const std::size_t index = plots.size();
    Plot& plot =
        plots.emplace_back(Plot{data.at("axis"), quantity.at("name"), quantity.at("meaning")});
    if (plot.remark.empty()) plot.remark = "worst case";
    for (const Json& column : data.at("columns")) {
      Plot::Curve& curve = plot.curves.emplace_back(Plot::Curve{column.at("title")});
      for (const std::size_t group : column.at("groups"))
        curve.points.push_back(sweep_point(data.at("groups").at(group), index));
      std::ranges::stable_sort(curve.points, {}, &Plot::Point::x);
    }
  }
  std::vector<std::string> cautions = summary_warnings(summary);
  if (!summary.stopped.empty()) cautions.push_back("The sweep is not complete: " + summary.stopped);
  return pgfplots_text(
      plot_facts(summary.protocol + " on " + spec.graphs, summary_facts(summary, spec), cautions),
      plots);
}

std::string samples_pgfplots(const SampleStudy& study) {
  const Json data = samples_page_data(study);
  const Json& networks = data.at("networks");
  std::vector<Plot> plots;
  for (const std::string measure : data.at("measures")) {
    if (networks.size() == 1) plots.push_back(plot_of_runs(networks[0], measure));
    for (const Json& axis : data.at("axes"))
      plots.push_back(plot_of_means(networks, measure, axis));
  }
  return pgfplots_text(plot_facts(data.at("title"), data.at("facts"), data.at("cautions")), plots);
}

}  // namespace settle
