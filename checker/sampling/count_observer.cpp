#include "checker/sampling/count_observer.h"

#include <algorithm>

#include "checker/sampling/counts/count_rewriter.h"
#include "checker/sampling/tuning.h"

namespace settle::sampling {

bool needs_each_member(const Measure& measure) {
  return is_a_time(measure) && measure.unit == Unit::rounds;
}

std::unique_ptr<Population> population_for(const Experiment& experiment, const Watchlist& list,
                                           const NetworkPlan& plan) {
  const Protocol& protocol = *experiment.protocol;
  std::vector<char> counted_actions(protocol.actions.size());
  for (const Measure& measure : experiment.measures) {
    if (needs_each_member(measure) && !experiment.may_leave_out_rounds)
      refuse_on_counts("a round waits for each pair of members", measure.span);
    expect_no_other_members(protocol, measure.horizon);
    if (measure.kind != MeasureKind::counted_moves) continue;
    if (measure.value->operands[0]->kind == ExprKind::set)
      refuse_on_counts("this measure follows one member", measure.span);
    const int action = measure.value->operands[1]->index;
    if (action == any_program_action) refuse_on_counts("this counts idle meetings", measure.span);
    counted_actions[action] = 1;
  }
  return std::make_unique<Population>(protocol, plan, experiment.daemon, list.expressions,
                                      counted_actions);
}

CountObserver::CountObserver(const Experiment& experiment, const Watchlist& list,
                             const Population& population)
    : Observer(experiment, list, population.pair), population_(population), run_(population) {}

void CountObserver::start(std::uint64_t seed) {
  run_.start(seed);
  open_gauges();
  close_if([](const Gauge& gauge) { return needs_each_member(*gauge.measure); });
}

// Whether no configuration within the ranges of a batch can change more than a count of moves.
bool CountObserver::is_unmoved(const Gauge& gauge) {
  const ConditionValues& conditions = run_.conditions();
  const auto never_holds = [&](int condition) {
    if (condition == Watchlist::nothing) return true;
    const std::optional<Bounds> range = conditions.range_of(condition);
    return range && range->high == 0;
  };
  if (!gauge.is_past_end && !never_holds(gauge.end)) return false;
  if (!gauge.has_met_given && !never_holds(gauge.given)) return false;
  if (gauge.has_met_target || never_holds(gauge.target)) return true;
  if (gauge.value == Watchlist::nothing || !conditions.range_of(gauge.target)) return false;
  const std::optional<Bounds> range = conditions.range_of(gauge.value);
  return range && !gauge.is_improved_by(range->low) && !gauge.is_improved_by(range->high);
}

std::optional<Unreached> CountObserver::finish() {
  const std::int64_t most_steps =
      std::min(experiment_.max_moves.value_or(never), tuning::most_meetings);
  const std::int64_t most_active =
      experiment_.max_moves ? never : tuning::limit_on_counts(population_.members);
  const std::function<bool()> is_uneventful = [&] {
    return std::ranges::all_of(open_, [&](const Gauge* gauge) { return is_unmoved(*gauge); });
  };
  while (!look_at_configuration()) {
    if (!run_.can_change()) {
      if (close_for_good(never, true)) break;
      return run_.is_silent() ? Unreached::deadlock : Unreached::loop;
    }
    if (run_.steps() >= most_steps || run_.active_steps() >= most_active)
      return close_at_move_limit() ? std::nullopt : std::optional(Unreached::move_limit);
    run_.step(most_steps, is_uneventful);
    for (Gauge* gauge : open_) {
      if (gauge->counted_actions.empty()) continue;
      for (const auto& [outcome, times] : run_.taken())
        gauge->reading.value += times * gauge->counted_actions[outcome->action];
    }
  }
  return std::nullopt;
}

}  // namespace settle::sampling
