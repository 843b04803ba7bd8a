#include "checker/sampling/observer.h"

#include <algorithm>

#include "core/semantics/bound.h"
#include "core/semantics/evaluate.h"

namespace settle::sampling {

Watchlist::Watchlist(const Experiment& experiment) {
  const auto add = [&](const ExprPtr& expr) {
    if (!expr) return nothing;
    const auto place = static_cast<int>(std::ranges::find(expressions, expr) - expressions.begin());
    if (place == std::ssize(expressions)) expressions.push_back(expr);
    return place;
  };
  const ExprPtr& usual_end = experiment.until ? experiment.until : experiment.protocol->legitimate;
  for (const Measure& measure : experiment.measures) {
    const bool has_no_target =
        measure.target->kind == ExprKind::boolean && measure.target->number == 0;
    Entry& entry = entries.emplace_back();
    if (measure.kind == MeasureKind::probability) {
      entry = {add(measure.target), add(measure.given), nothing, add(experiment.until)};
    } else if (measure.kind == MeasureKind::value) {
      entry = {add(measure.target), nothing, add(measure.value), add(usual_end)};
    } else if (measure.kind == MeasureKind::radius) {
      entry.end = add(usual_end);
    } else {
      entry.end = add(is_a_count(measure) && has_no_target ? experiment.until : measure.target);
    }
  }
}

bool Observer::Gauge::is_improved_by(std::int64_t found) const {
  const std::int64_t best = reading.value;
  return best == no_value || (measure->optimum == Optimum::least ? found < best : found > best);
}

Observer::Observer(const Experiment& experiment, const Watchlist& list, const Instance& instance)
    : experiment_(experiment) {
  for (const Measure& measure : experiment.measures) {
    Gauge& gauge = gauges_.emplace_back(Gauge{list.entries[gauges_.size()], &measure});
    if (measure.horizon) gauge.horizon = bound_of(instance, *measure.horizon, {});
    if (measure.kind == MeasureKind::counted_moves) choose_counted_moves(instance, gauge);
  }
}

// The measure's value is count(q in MOVERS: moved(q, ACTION)), and MOVERS is V or has one element.
void Observer::choose_counted_moves(const Instance& instance, Gauge& gauge) {
  const Expr& movers = *gauge.measure->value->operands[0];
  const int named = gauge.measure->value->operands[1]->index;
  if (movers.kind == ExprKind::set) {
    const Value mover = evaluate_constant(instance, *movers.operands[0]);
    if (mover.is_none()) throw Error("the process after 'by' is none", movers.span);
    gauge.mover = mover.index();
  }
  for (const Action& action : instance.protocol().actions) {
    const auto index = static_cast<int>(gauge.counted_actions.size());
    const bool is_counted = named == any_program_action ? action.role == Role::program
                                                        : action.family.value_or(index) == named;
    gauge.counted_actions.push_back(is_counted ? 1 : 0);
    gauge.counts_idle_meetings = gauge.counts_idle_meetings || (is_counted && action.idle);
  }
}

void Observer::open_gauges() {
  open_.clear();
  for (Gauge& gauge : gauges_) {
    const Measure& measure = *gauge.measure;
    gauge.reading = {measure.kind == MeasureKind::radius || is_a_count(measure) ? 0 : no_value};
    gauge.has_met_target = gauge.is_past_end = false;
    gauge.has_met_given = gauge.given == Watchlist::nothing;
    gauge.last_growth = 0;
    open_.push_back(&gauge);
  }
}

bool Observer::look_at_configuration() {
  return close_if([&](Gauge& gauge) { return look(gauge); });
}

// Takes in the present configuration, and says whether the reading is final.
bool Observer::look(Gauge& gauge) {
  const Measure& measure = *gauge.measure;
  if (measure.kind == MeasureKind::probability) return look_for_probability(gauge);
  if (measure.kind == MeasureKind::value) return look_for_extreme(gauge);
  if (!holds(gauge.end)) return false;
  if (is_a_time(measure)) gauge.reading.value = time(measure.unit);
  return true;
}

bool Observer::look_for_probability(Gauge& gauge) {
  if (gauge.horizon && time(Unit::steps) > *gauge.horizon) return true;
  gauge.has_met_target = gauge.has_met_target || holds(gauge.target);
  gauge.has_met_given = gauge.has_met_given || holds(gauge.given);
  if (gauge.has_met_given) gauge.reading.value = gauge.has_met_target ? 1 : 0;
  return gauge.reading.value == 1 || holds(gauge.end);
}

// Unless --until has ended it, it goes on until it has some value.
bool Observer::look_for_extreme(Gauge& gauge) {
  if (holds(gauge.target)) {
    const std::int64_t value = value_of(gauge.value);
    if (gauge.is_improved_by(value)) gauge.reading.value = value;
  }
  gauge.is_past_end = gauge.is_past_end || holds(gauge.end);
  return gauge.is_past_end && (experiment_.until || gauge.reading.value != no_value);
}

bool Observer::close_for_good(std::int64_t repeats_from, bool goes_on_meeting) {
  return close_if([&](const Gauge& gauge) {
    if (!is_a_count(*gauge.measure)) return !is_a_time(*gauge.measure);
    return gauge.last_growth <= repeats_from && !(gauge.counts_idle_meetings && goes_on_meeting);
  });
}

// An extreme that has no other end is taken over as many moves as the user allows.
bool Observer::close_at_move_limit() {
  return close_if([&](const Gauge& gauge) {
    return experiment_.max_moves && gauge.measure->kind == MeasureKind::value &&
           gauge.end == Watchlist::nothing;
  });
}

}  // namespace settle::sampling
