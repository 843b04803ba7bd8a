#include "checker/study/sampled_network.h"

#include <algorithm>

#include "core/language/models.h"
#include "core/topology/read_graph.h"

namespace settle {

JobSpec spec_to_load(const StudySpec& spec) {
  JobSpec loading = static_cast<const JobSpec&>(spec);
  if (!spec.samples) return loading;
  std::erase_if(loading.measures, [](const std::string& text) { return !is_measure_form(text); });
  if (!spec.until.empty()) loading.conditions = {{"--until", spec.until}};
  return loading;
}

Experiment experiment_of(const JobTemplate& job, const StudySpec& spec) {
  const Protocol& protocol = *job.protocol;
  const ExprPtr until = spec.until.empty() ? nullptr : protocol.expressions[0].expr;
  const auto is_declared = [&](const std::string& name) {
    return !unit_named(name) || std::ranges::count(protocol.measures, name, &Measure::name) > 0;
  };
  if (!until && !protocol.legitimate && std::ranges::none_of(spec.measures, is_declared)) {
    throw Misuse(protocol.name + " declares no 'legitimate', so its runs have no end",
                 "say where they end, as in --until terminal, or name a declared measure");
  }
  Experiment experiment{.protocol = job.protocol,
                        .daemon = job.request.daemon,
                        .until = until,
                        .runs = spec.runs,
                        .seed = spec.seed,
                        .max_moves = spec.max_moves,
                        .may_leave_out_rounds = spec.measures.empty()};
  const std::vector<std::string> usual{"steps", "moves", "rounds"};
  auto next_form = job.request.measures.begin();
  for (const std::string& given : spec.measures.empty() ? usual : spec.measures) {
    const std::string& name = is_measure_form(given) ? protocol.measures[*next_form++].name : given;
    if (std::ranges::count(experiment.measures, name, &Measure::name) > 0) continue;
    const std::optional<Unit> unit = unit_named(name);
    if (until && unit) {
      experiment.measures.push_back({{name}, {}, MeasureKind::worst_case, *unit, until});
    } else if (until && name == "messages" && has_channels(protocol)) {
      experiment.measures.push_back({{name}, {}, MeasureKind::messages, Unit::moves, until});
    } else {
      expect_measure_of_a_run(
          experiment.measures.emplace_back(protocol.measures[find_measure(protocol, name)]));
    }
  }
  return experiment;
}

NetworkPlan plan_to_sample(NetworkPlan plan, const JobSpec& spec) {
  if (!plan.drawn_from.empty()) {
    plan.label = plan.drawn_from;
    return plan;
  }
  label_network(plan, {.ids = spec.ids == "random" ? "" : spec.ids,
                       .root = asks_for_random_root(plan, spec) ? "" : spec.root});
  return plan;
}

Experiment experiment_on(const NetworkPlan& plan, const JobTemplate& job, const StudySpec& spec) {
  const bool redrawn = !plan.drawn_from.empty();
  const std::string ids = redrawn || spec.ids == "random" ? spec.ids : "";
  const std::string root = redrawn || asks_for_random_root(plan, spec) ? spec.root : "";
  Experiment experiment = experiment_of(job, spec);
  experiment.redraws_network = redrawn || !ids.empty() || !root.empty();
  experiment.network = [=, &plan](std::uint64_t seed) {
    NetworkPlan own = redrawn ? read_graph(plan.drawn_from, seed) : plan;
    label_network(own, {.ids = ids, .root = root, .seed = seed});
    return own;
  };
  return experiment;
}

SampledNetwork sample_network(const JobTemplate& job, const NetworkPlan& plan,
                              const StudySpec& spec, Context& context) {
  const Experiment experiment = experiment_on(plan, job, spec);
  SampledNetwork result{plan.label, !plan.drawn_from.empty(), job.amendments.parameters};
  for (const Measure& measure : experiment.measures) result.times.push_back(measure.name);
  result.sample = sample(experiment, context);
  result.sample.size = plan.size;
  return result;
}

}  // namespace settle
