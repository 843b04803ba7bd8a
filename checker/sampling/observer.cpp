#include "checker/sampling/observer.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "checker/sampling/runs/loop_detector.h"
#include "checker/sampling/tuning.h"
#include "core/base/supervision.h"
#include "core/semantics/actions.h"
#include "core/semantics/bound.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/search.h"

namespace settle::sampling {
namespace {

constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

bool is_a_count(const Measure& measure) {
  return measure.kind == MeasureKind::counted_moves || measure.kind == MeasureKind::messages;
}

// Whether it depends only on which configurations a run comes to.
bool is_about_configurations(const Measure& measure) {
  return measure.kind == MeasureKind::probability || measure.kind == MeasureKind::value;
}

bool improves(Optimum optimum, std::int64_t value, std::int64_t best) {
  return best == no_value || (optimum == Optimum::least ? value < best : value > best);
}

// It is false too if the test takes too much work, or meets an error that no run has met.
template <class Test>
bool is_shown(const Test& test) {
  try {
    return test();
  } catch (const Unfinished& stop) {
    if (stop.cause != Unfinished::Cause::size) throw;
    return false;
  } catch (const Error&) {
    return false;
  }
}

// Whether every enabled move leaves the configuration as it is, however its choices fall.
bool is_absorbing(const Instance& instance, const Configuration& configuration) {
  const auto keeps = [&](const auto& write) { return configuration[write.first] == write.second; };
  for (Process p = 0; p < instance.network().size(); ++p) {
    for (const bool application : {false, true}) {
      for (const Move& move : enabled_moves(instance, configuration, Actor{p, application})) {
        for (const auto& [writes, chance] : uniform_writes(instance, configuration, move)) {
          if (!std::ranges::all_of(writes, keeps)) return false;
        }
      }
    }
  }
  return true;
}

}  // namespace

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

Observer::Observer(const Experiment& experiment, const Watchlist& list, const Sampler& sampler)
    : experiment_(experiment),
      sampler_(sampler),
      instance_(sampler.program().instance()),
      runner_(sampler),
      evaluated_at_(list.expressions.size()),
      truths_(list.expressions.size()) {
  for (const Measure& measure : experiment.measures) {
    Gauge& gauge = gauges_.emplace_back(Gauge{list.entries[gauges_.size()], &measure});
    if (measure.horizon) gauge.horizon = bound_of(instance_, *measure.horizon, {});
    if (measure.kind == MeasureKind::counted_moves) choose_counted_moves(gauge);
    counts_ = counts_ || is_a_count(measure) || measure.kind == MeasureKind::radius;
  }
}

// The measure's value is count(q in MOVERS: moved(q, ACTION)), and MOVERS is V or has one element.
void Observer::choose_counted_moves(Gauge& gauge) const {
  const Expr& movers = *gauge.measure->value->operands[0];
  const int named = gauge.measure->value->operands[1]->index;
  if (movers.kind == ExprKind::set) {
    const Value mover = evaluate_constant(instance_, *movers.operands[0]);
    if (mover.is_none()) throw Error("the process after 'by' is none", movers.span);
    gauge.mover = sampler_.program().layout().rank(mover.index());
  }
  for (const Action& action : instance_.protocol().actions) {
    const auto index = static_cast<int>(gauge.counted_actions.size());
    const bool is_counted = named == any_program_action ? action.role == Role::program
                                                        : action.family.value_or(index) == named;
    gauge.counted_actions.push_back(is_counted ? 1 : 0);
    gauge.counts_idle_meetings = gauge.counts_idle_meetings || (is_counted && action.idle);
  }
}

void Observer::start(std::uint64_t seed) {
  runner_.start(seed);
  steps_ = 0;
  std::ranges::fill(evaluated_at_, -1);
  open_.clear();
  for (Gauge& gauge : gauges_) {
    const bool is_radius = gauge.measure->kind == MeasureKind::radius;
    if (is_radius) find_distances();
    gauge.reading = {is_radius || is_a_count(*gauge.measure) ? 0 : no_value};
    gauge.has_met_target = gauge.is_past_end = false;
    gauge.has_met_given = gauge.given == Watchlist::nothing;
    gauge.last_growth = 0;
    open_.push_back(&gauge);
  }
}

void Observer::find_distances() {
  const CellLayout& layout = sampler_.program().layout();
  distances_.assign(layout.size(), -1);
  std::vector<Word> queue;
  for (Word p = 0; p < layout.size(); ++p) {
    if (runner_.machine().faulty[p] == 0) continue;
    distances_[p] = 0;
    queue.push_back(p);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    Supervision::tick();
    for (const Word q : Items(layout.neighbors(queue[next])).listed()) {
      if (distances_[q] >= 0) continue;
      distances_[q] = distances_[queue[next]] + 1;
      queue.push_back(q);
    }
  }
}

bool Observer::holds(int condition) {
  if (condition == Watchlist::nothing) return false;
  if (std::exchange(evaluated_at_[condition], steps_) != steps_)
    truths_[condition] = runner_.holds(condition) ? 1 : 0;
  return truths_[condition] != 0;
}

// Takes in the present configuration, and says whether the reading is final.
bool Observer::look(Gauge& gauge) {
  const Measure& measure = *gauge.measure;
  if (measure.kind == MeasureKind::probability) return look_for_probability(gauge);
  if (measure.kind == MeasureKind::value) return look_for_extreme(gauge);
  if (!holds(gauge.end)) return false;
  if (is_a_time(measure)) gauge.reading.value = runner_.time(measure.unit);
  return true;
}

bool Observer::look_for_probability(Gauge& gauge) {
  if (gauge.horizon && runner_.time(Unit::steps) > *gauge.horizon) return true;
  gauge.has_met_target = gauge.has_met_target || holds(gauge.target);
  gauge.has_met_given = gauge.has_met_given || holds(gauge.given);
  if (gauge.has_met_given) gauge.reading.value = gauge.has_met_target ? 1 : 0;
  return gauge.reading.value == 1 || holds(gauge.end);
}

// Unless --until has ended it, it goes on until it has some value.
bool Observer::look_for_extreme(Gauge& gauge) {
  if (holds(gauge.target)) {
    const std::int64_t value = runner_.value_of(gauge.value);
    if (improves(gauge.measure->optimum, value, gauge.reading.value)) gauge.reading.value = value;
  }
  gauge.is_past_end = gauge.is_past_end || holds(gauge.end);
  return gauge.is_past_end && (experiment_.until || gauge.reading.value != no_value);
}

void Observer::count_step(Gauge& gauge) const {
  const int size = instance_.network().size();
  std::int64_t& value = gauge.reading.value;
  const std::int64_t before = value;
  if (gauge.measure->kind == MeasureKind::messages) {
    value = runner_.messages();
  } else if (gauge.measure->kind == MeasureKind::counted_moves) {
    for (const Runner::Taken& taken : runner_.taken()) {
      if (!gauge.mover || taken.actor == *gauge.mover || taken.actor == *gauge.mover + size)
        value += gauge.counted_actions[taken.action];
    }
  } else if (gauge.measure->kind == MeasureKind::radius) {
    for (const Runner::Taken& taken : runner_.taken()) {
      if (taken.actor < size) value = std::max<std::int64_t>(value, distances_[taken.actor]);
    }
  }
  if (value != before) gauge.last_growth = runner_.actions_taken();
}

// Says whether all readings are final now.
template <class Test>
bool Observer::close_if(const Test& is_final) {
  std::erase_if(open_, [&](Gauge* gauge) { return gauge->reading.is_final = is_final(*gauge); });
  return open_.empty();
}

// The run has nothing new to come: it has ended, or repeats what it did after so many actions.
bool Observer::close_for_good(std::int64_t repeats_from) {
  return close_if([&](const Gauge& gauge) {
    if (!is_a_count(*gauge.measure)) return !is_a_time(*gauge.measure);
    return gauge.last_growth <= repeats_from && !(gauge.counts_idle_meetings && runner_.can_step());
  });
}

// A run that draws at random may still be trapped among configurations that tell nothing new. The
// plain evaluator looks for that, with a share of the work that the run has taken.
bool Observer::close_what_cannot_change() {
  if (sampler_.program().layout().cells() > tuning::most_decoded_cells) return false;
  const Instance& plain = sampler_.plain();
  const Configuration now = sampler_.program().layout().decode(plain, runner_.machine().state);
  const Daemon unbounded{sampler_.daemon().kind};
  const bool is_small = unbounded.kind == DaemonKind::central
                            ? std::ssize(now) <= tuning::most_searched_cells
                            : plain.network().size() <= tuning::most_searched_nodes;
  const SearchAllowance allowance(runner_.actions_taken() / tuning::moves_per_search_step);
  const bool stays = is_shown([&] { return is_absorbing(plain, now); });
  return close_if([&](const Gauge& gauge) {
    const Measure& measure = *gauge.measure;
    if (!is_about_configurations(measure)) return false;
    if (stays || !is_small) return stays;
    for (const ExprPtr& part : {measure.target, measure.given, measure.value}) {
      if (part && sampler_.is_beyond_plain(*part)) return false;
    }
    return is_shown([&] {
      return !can_reach(plain, unbounded, now, /*with_environment=*/true,
                        [&](const Configuration& there) { return would_change(gauge, there); });
    });
  });
}

bool Observer::would_change(const Gauge& gauge, const Configuration& configuration) const {
  const Measure& measure = *gauge.measure;
  const Instance& plain = sampler_.plain();
  const auto meets = [&](const ExprPtr& condition) {
    return holds_in(plain, sampler_.daemon(), *condition, configuration);
  };
  if (measure.kind == MeasureKind::probability)
    return gauge.has_met_given ? meets(measure.target) : meets(measure.given);
  if (!meets(measure.target)) return false;
  const Value value = evaluate(plain, sampler_.daemon(), *measure.value, configuration);
  return value.is_none() || improves(measure.optimum, value.number(), gauge.reading.value);
}

std::optional<Unreached> Observer::finish() {
  const std::int64_t limit =
      experiment_.max_moves.value_or(usual_max_moves(instance_.network().size()));
  const auto may_be_trapped = [](const Gauge* gauge) {
    return is_about_configurations(*gauge->measure);
  };
  std::int64_t next_search =
      tuning::moves_before_search + tuning::moves_per_cell * std::ssize(runner_.machine().state);
  for (LoopDetector detector; !close_if([&](Gauge& gauge) { return look(gauge); });) {
    if (!runner_.can_step() || runner_.is_silent())
      return close_for_good(never) ? std::nullopt : std::optional(Unreached::deadlock);
    if (detector.is_in_a_loop(runner_))
      return close_for_good(detector.start_of_loop()) ? std::nullopt
                                                      : std::optional(Unreached::loop);
    if (runner_.actions_taken() >= limit) {
      const auto has_no_other_end = [&](const Gauge& gauge) {
        return experiment_.max_moves && gauge.measure->kind == MeasureKind::value &&
               gauge.end == Watchlist::nothing;
      };
      return close_if(has_no_other_end) ? std::nullopt : std::optional(Unreached::move_limit);
    }
    if (runner_.actions_taken() >= next_search) {
      next_search *= 2;
      if (std::ranges::any_of(open_, may_be_trapped) && close_what_cannot_change()) break;
    }
    runner_.step();
    ++steps_;
    if (!counts_) continue;
    for (Gauge* gauge : open_) count_step(*gauge);
  }
  return std::nullopt;
}

}  // namespace settle::sampling
