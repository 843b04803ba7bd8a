#include "checker/sampling/process_observer.h"

#include <algorithm>
#include <utility>

#include "checker/sampling/runs/loop_detector.h"
#include "checker/sampling/tuning.h"
#include "core/base/supervision.h"
#include "core/semantics/actions.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/search.h"

namespace settle::sampling {
namespace {

// Whether it depends only on which configurations a run comes to.
bool is_about_configurations(const Measure& measure) {
  return measure.kind == MeasureKind::probability || measure.kind == MeasureKind::value;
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

ProcessObserver::ProcessObserver(const Experiment& experiment, const Watchlist& list,
                                 const Sampler& sampler)
    : Observer(experiment, list, sampler.program().instance()),
      sampler_(sampler),
      instance_(sampler.program().instance()),
      runner_(sampler),
      counts_(std::ranges::any_of(experiment.measures,
                                  [](const Measure& measure) {
                                    return is_a_count(measure) ||
                                           measure.kind == MeasureKind::radius;
                                  })),
      evaluated_at_(list.expressions.size()),
      values_(list.expressions.size()) {}

void ProcessObserver::start(std::uint64_t seed) {
  runner_.start(seed);
  steps_ = 0;
  std::ranges::fill(evaluated_at_, -1);
  open_gauges();
  if (std::ranges::count(experiment_.measures, MeasureKind::radius, &Measure::kind) > 0)
    find_distances();
}

void ProcessObserver::find_distances() {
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

std::int64_t ProcessObserver::value_of(int expression) {
  if (std::exchange(evaluated_at_[expression], steps_) != steps_)
    values_[expression] = runner_.value_of(expression);
  return values_[expression];
}

void ProcessObserver::count_step(Gauge& gauge) const {
  const int size = instance_.network().size();
  std::int64_t& value = gauge.reading.value;
  const std::int64_t before = value;
  if (gauge.measure->kind == MeasureKind::messages) {
    value = runner_.messages();
  } else if (gauge.measure->kind == MeasureKind::counted_moves) {
    for (const Runner::Taken& taken : runner_.taken()) {
      if (!gauge.mover || sampler_.program().layout().index(taken.actor % size) == *gauge.mover)
        value += gauge.counted_actions[taken.action];
    }
  } else if (gauge.measure->kind == MeasureKind::radius) {
    for (const Runner::Taken& taken : runner_.taken()) {
      if (taken.actor < size) value = std::max<std::int64_t>(value, distances_[taken.actor]);
    }
  }
  if (value != before) gauge.last_growth = runner_.actions_taken();
}

// A run that draws at random may still be trapped among configurations that tell nothing new. The
// plain evaluator looks for that, with a share of the work that the run has taken.
bool ProcessObserver::close_what_cannot_change() {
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

bool ProcessObserver::would_change(const Gauge& gauge, const Configuration& configuration) const {
  const Measure& measure = *gauge.measure;
  const Instance& plain = sampler_.plain();
  const auto meets = [&](const ExprPtr& condition) {
    return holds_in(plain, sampler_.daemon(), *condition, configuration);
  };
  if (measure.kind == MeasureKind::probability)
    return gauge.has_met_given ? meets(measure.target) : meets(measure.given);
  if (!meets(measure.target)) return false;
  const Value value = evaluate(plain, sampler_.daemon(), *measure.value, configuration);
  return value.is_none() || gauge.is_improved_by(value.number());
}

std::optional<Unreached> ProcessObserver::finish() {
  const std::int64_t limit =
      experiment_.max_moves.value_or(usual_max_moves(instance_.network().size()));
  const auto may_be_trapped = [](const Gauge* gauge) {
    return is_about_configurations(*gauge->measure);
  };
  std::int64_t next_search =
      tuning::moves_before_search + tuning::moves_per_cell * std::ssize(runner_.machine().state);
  for (LoopDetector detector; !look_at_configuration();) {
    if (!runner_.can_step() || runner_.is_silent())
      return close_for_good(never, runner_.can_step()) ? std::nullopt
                                                       : std::optional(Unreached::deadlock);
    if (detector.is_in_a_loop(runner_))
      return close_for_good(detector.start_of_loop(), true) ? std::nullopt
                                                            : std::optional(Unreached::loop);
    if (runner_.actions_taken() >= limit)
      return close_at_move_limit() ? std::nullopt : std::optional(Unreached::move_limit);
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
