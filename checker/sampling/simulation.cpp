#include "checker/sampling/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "checker/replay/replay.h"
#include "checker/sampling/runs/runner.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/evaluation_error.h"
#include "core/semantics/steps.h"

namespace settle {
namespace {

using sampling::Runner;

// Plays the random steps of a scenario, and has the plain evaluator confirm the start and each
// move. It throws Unfinished only if it is stopped before it has a start.
class Walker {
 public:
  Walker(const Instance& instance, const Daemon& daemon, const Scenario& scenario, bool keep_chosen)
      : instance_(instance),
        scenario_(scenario),
        keeps_chosen_(keep_chosen),
        sampler_(instance, daemon,
                 scenario.until ? std::vector{scenario.until} : std::vector<ExprPtr>(),
                 scenario.start),
        layout_(sampler_.program().layout()),
        runner_(sampler_) {}

  Walk run() && {
    runner_.start(scenario_.seed);
    DeltaPath& path = walk_.path;
    path.last = path.first = runner_.configuration(instance_);
    const ExprPtr& initial = instance_.protocol().initial;
    if (initial && !holds_in(instance_, sampler_.daemon(), *initial, path.first))
      throw Rejected("the first state is not initial");
    try {
      while (path.steps.size() < scenario_.steps && runner_.can_step() &&
             (!scenario_.moves || runner_.actions_taken() < *scenario_.moves) &&
             !(scenario_.until && runner_.holds(0))) {
        step();
      }
    } catch (const Unfinished& stop) {
      walk_.stopped = stop;
    }
    walk_.start_is_uniform = runner_.start_is_uniform();
    return std::move(walk_);
  }

 private:
  // A limit may stop a step, so the step is added to the path only at the end.
  void step() {
    if (std::cmp_greater_equal(runner_.actions_taken(), Walk::max_moves)) {
      throw Unfinished(Unfinished::Cause::size,
                       fmt::format("a trace has at most {} moves", Walk::max_moves));
    }
    runner_.step();
    DeltaPath& path = walk_.path;
    DeltaPath::Delta delta{runner_.plain_step()};
    ChosenStep chosen;
    std::size_t next = 0;
    for (const Runner::Taken& taken : runner_.taken()) {
      const Move move{layout_.index(taken.actor % layout_.size()), taken.action};
      Writes writes;
      for (; next < taken.writes_end; ++next)
        writes.insert(layout_.decode(instance_, runner_.writes()[next]));
      confirm_move(move, writes);
      if (keeps_chosen_) chosen.push_back({move, writes});
    }
    if (keeps_chosen_) walk_.chosen.push_back(std::move(chosen));
    Writes all;
    for (const auto& write : runner_.effects()) all.insert(layout_.decode(instance_, write));
    for (const auto& [cell, value] : all) {
      if (path.last[cell] != value)
        delta.changes.push_back({cell, std::exchange(path.last[cell], value), value});
    }
    path.steps.push_back(std::move(delta));
    if (runner_.round_is_complete()) path.round_ends.push_back(path.steps.size());
  }

  void confirm_move(const Move& move, const Writes& writes) const {
    const Configuration& before = walk_.path.last;
    bool legal = false;
    in_configuration(instance_, before, [&] {
      legal =
          std::ranges::count(enabled_moves(instance_, before, actor_of(instance_.protocol(), move)),
                             move) > 0 &&
          std::ranges::any_of(alternatives(instance_, before, move),
                              [&](const WriteDistribution& each) { return each.contains(writes); });
    });
    if (legal) return;
    throw Rejected(fmt::format("step {}: {} cannot do this", walk_.path.steps.size() + 1,
                               describe(instance_, move)));
  }

  const Instance& instance_;
  const Scenario& scenario_;
  bool keeps_chosen_;
  const sampling::Sampler sampler_;
  const sampling::CellLayout& layout_;
  Runner runner_;
  Walk walk_;
};

// Whether every step is drawn by the uniform scheduler of `sample`.
bool is_sampled(const Instance& instance, const Scenario& scenario) {
  return scenario.script.empty() &&
         !(scenario.until && has_nested_claim(instance.protocol(), *scenario.until));
}

// Without a finished search, nothing could confirm that `initial` leads to what a fault has struck.
bool knows_its_pasts(const Instance& instance) {
  const FaultEncoding& faults = instance.faults();
  return !faults.awaits_search || !faults.pasts.front().instance->declared()->initial;
}

std::optional<Walk> walk_if_supported(const Instance& instance, const Daemon& daemon,
                                      Scenario scenario, bool keep_chosen) {
  const bool is_run_of_a_sample = scenario.moves.has_value();
  const Faults& faults = instance.protocol().faults;
  if (faults.kind != FaultKind::none &&
      !(is_sampled(instance, scenario) && scenario.start.empty() && knows_its_pasts(instance))) {
    if (instance.network().size() <= Network::max_size && !is_run_of_a_sample) return std::nullopt;
    throw sampling::Unsupported(
        knows_its_pasts(instance)
            ? fmt::format("with faults, --start takes a network of at most {} nodes",
                          Network::max_size)
            : "a trace after this fault needs all that `initial` leads to, and that is too much to "
              "search",
        faults.span, "Take a smaller network.");
  }
  if (!is_sampled(instance, scenario)) {
    scenario.steps = 0;
    scenario.until = nullptr;
  }
  try {
    return Walker(instance, daemon, scenario, keep_chosen).run();
  } catch (const sampling::Unsupported&) {
    if (instance.network().size() > Network::max_size || is_run_of_a_sample) throw;
    return std::nullopt;
  }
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
  const Path& path = *result.report.execution;
  result.walk.path = {path.states.front(), path.states.back()};
  for (std::size_t i = 0; i < path.steps.size(); ++i)
    result.walk.path.steps.push_back(delta_of(path, i));
  result.walk.start_is_uniform = walked ? walked->start_is_uniform : !instance.protocol().initial;
  if (walked && !result.report.stopped) result.report.stopped = walked->stopped;
  return result;
}

std::vector<bool> truths_along(const Instance& instance, const Daemon& daemon,
                               const Scenario& scenario, const SimulationResult& result,
                               const ExprPtr& condition) {
  const DeltaPath& path = result.walk.path;
  std::vector<bool> truths;
  if (result.is_sampled) {
    try {
      // Playing the execution again is far quicker than evaluating each state anew.
      const sampling::Sampler sampler(instance, daemon, {condition}, scenario.start);
      Runner runner(sampler);
      for (runner.start(scenario.seed); true; runner.step()) {
        truths.push_back(runner.holds(0));
        if (truths.size() > path.steps.size()) return truths;
      }
    } catch (const sampling::Unsupported&) {
      truths.clear();
    }
  }
  Configuration state = path.first;
  truths.push_back(holds_in(instance, daemon, *condition, state));
  for (const DeltaPath::Delta& delta : path.steps) {
    for (const DeltaPath::Change& change : delta.changes) state[change.cell] = change.after;
    truths.push_back(holds_in(instance, daemon, *condition, state));
  }
  return truths;
}

}  // namespace settle
