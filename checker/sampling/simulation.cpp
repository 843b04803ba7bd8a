#include "checker/sampling/simulation.h"

#include <algorithm>

#include "checker/replay/replay.h"
#include "checker/sampling/judged_execution.h"
#include "checker/sampling/runs/runner.h"
#include "core/semantics/evaluate.h"

namespace settle {
namespace {

// Whether every step is drawn by the uniform scheduler of `sample`.
bool is_sampled(const Instance& instance, const Scenario& scenario) {
  return scenario.script.empty() &&
         !(scenario.until && has_nested_claim(instance.protocol(), *scenario.until));
}

std::optional<Walk> walk_if_supported(const Instance& instance, const Daemon& daemon,
                                      Scenario scenario, bool keep_chosen) {
  if (!is_sampled(instance, scenario)) {
    scenario.steps = 0;
    scenario.until = nullptr;
  }
  try {
    return walk(instance, daemon, scenario, keep_chosen);
  } catch (const sampling::Unsupported&) {
    if (instance.network().size() > Network::max_size) throw;
    return std::nullopt;
  }
}

DeltaPath changes_along(const Path& path) {
  DeltaPath changes{path.states.front(), path.states.back()};
  for (std::size_t i = 0; i < path.steps.size(); ++i) changes.steps.push_back(delta_of(path, i));
  return changes;
}

std::vector<bool> plain_truths(const Instance& instance, const Daemon& daemon,
                               const DeltaPath& path, const Expr& condition) {
  Configuration state = path.first;
  std::vector<bool> truths{holds_in(instance, daemon, condition, state)};
  for (const DeltaPath::Delta& delta : path.steps) {
    for (const DeltaPath::Change& change : delta.changes) state[change.cell] = change.after;
    truths.push_back(holds_in(instance, daemon, condition, state));
  }
  return truths;
}

// It plays the execution again, which is far quicker than evaluating each state anew.
std::vector<bool> replayed_truths(const Instance& instance, const Daemon& daemon,
                                  const Scenario& scenario, std::size_t steps,
                                  const ExprPtr& condition) {
  const sampling::Sampler sampler(instance, daemon, {condition}, scenario.start);
  sampling::Runner runner(sampler);
  runner.start(scenario.seed);
  std::vector<bool> truths{runner.holds(0)};
  while (truths.size() <= steps) {
    runner.step();
    truths.push_back(runner.holds(0));
  }
  return truths;
}

}  // namespace

// With all states, movers that could race for a global are found even if they never move together
// in this execution.
bool needs_all_states(const Instance& instance, const Request& request, const Scenario& scenario) {
  const bool may_race = request.daemon.kind != DaemonKind::central &&
                        std::ranges::any_of(instance.protocol().variables, &Variable::global);
  return !request.claims.empty() || !is_sampled(instance, scenario) ||
         (may_race && instance.network().size() <= Network::max_size);
}

SimulationResult run_simulation(const Instance& instance, const Request& request,
                                const Scenario& scenario, Context& context) {
  const Context::Scope scope(context);
  const bool on_model = needs_all_states(instance, request, scenario);
  std::optional<Walk> walked = walk_if_supported(instance, request.daemon, scenario, on_model);
  if (walked && !on_model) {
    Report report{.stopped = walked->stopped};
    return {std::move(report), std::move(*walked), true};
  }

  Scenario fixed = scenario;
  for (int cell = 0; walked && cell < std::ssize(walked->path.first); ++cell)
    fixed.start[cell] = walked->path.first[cell];
  std::vector<ChosenStep> given;
  if (walked && is_sampled(instance, scenario)) {
    given = std::move(walked->chosen);
    fixed.steps = given.size();
  }
  SimulationResult result{play_and_judge(instance, request, fixed, given)};
  result.walk.path = changes_along(*result.report.execution);
  result.walk.start_is_uniform = walked ? walked->start_is_uniform : !instance.protocol().initial;
  if (walked && !result.report.stopped) result.report.stopped = walked->stopped;
  return result;
}

std::vector<bool> truths_along(const Instance& instance, const Daemon& daemon,
                               const Scenario& scenario, const SimulationResult& result,
                               const ExprPtr& condition) {
  const DeltaPath& path = result.walk.path;
  if (!result.is_sampled) return plain_truths(instance, daemon, path, *condition);
  try {
    return replayed_truths(instance, daemon, scenario, path.steps.size(), condition);
  } catch (const sampling::Unsupported&) {
    return plain_truths(instance, daemon, path, *condition);
  }
}

}  // namespace settle
