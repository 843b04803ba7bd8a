#include "checker/local_search/run.h"

#include <algorithm>
#include <cassert>
#include <limits>
#include <unordered_map>

#include "checker/local_search/fairness_tracker.h"
#include "checker/local_search/tuning.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/evaluation_error.h"

namespace settle::hunting {
namespace {

using Shape = Objective::Shape;

// A run that never met its trigger scores below all that did.
constexpr std::int64_t untriggered = -(std::int64_t{1} << 32);

class RunPlayer {
 public:
  RunPlayer(const Objective& objective, Start start, Simulator& simulator)
      : objective_(objective),
        simulator_(simulator),
        model_(simulator.model()),
        tracker_(simulator),
        run_{.start = std::move(start), .score = std::numeric_limits<std::int64_t>::min()} {}

  Run play(const Schedule& schedule, const Strategy* strategy, std::size_t horizon) && {
    if (strategy != nullptr) adversary_.emplace(*strategy, objective_, simulator_);
    auto taken = schedule.begin();
    for (bool going = judge_state(); going && now() < horizon && !simulator_.is_exhausted();) {
      // If no wait has begun early in the run, a new start is a better use of the time.
      if (adversary_ && objective_.shape == Shape::avoid && !waiting_since_ &&
          tuning::trigger_divisor * now() > horizon)
        break;
      Choices choices;
      while (choices.empty() && taken != schedule.end())
        choices = simulator_.closest_step(*taken++);
      if (choices.empty() && adversary_) choices = adversary_->next(guidance());
      if (choices.empty()) break;
      going = take(choices) && judge_state();
    }
    if (objective_.shape == Shape::late_state || objective_.shape == Shape::without_step)
      run_.schedule.resize(scored_at_);
    assert(!run_.meets_objective || run_.focus <= now());
    assert(!run_.loop || (run_.meets_objective && *run_.loop < now()));
    return std::move(run_);
  }

 private:
  struct Visits {
    std::size_t first = 0;
    std::size_t last = 0;
    std::int64_t time = 0;  // of the last
    int count = 0;
  };

  std::size_t now() const { return run_.schedule.size(); }

  // The adversary steers towards the trigger until that holds, and then by the target.
  Guidance guidance() const {
    const bool early = objective_.shape == Shape::leave
                           ? to_trigger_ > 0
                           : objective_.shape == Shape::avoid && !waiting_since_;
    if (early) return {&objective_.to_trigger, to_trigger_, false};
    return {&objective_.to_target, to_target_,
            objective_.shape == Shape::avoid || objective_.shape == Shape::deadlock};
  }

  void score(std::int64_t value) {
    if (value <= run_.score) return;
    run_.score = value;
    scored_at_ = now();
  }

  // This, `take` and the functions that judge return whether the run goes on.
  bool succeed(std::size_t focus) {
    run_.meets_objective = true;
    run_.focus = focus;
    return false;
  }

  bool take(const Choices& choices) {
    if (objective_.on_steps()) before_ = simulator_.digits();
    if (std::ranges::any_of(choices, [&](Choice c) { return simulator_.depends_on_coin(c); }))
      coin_free_since_ = now() + 1;
    run_.schedule.push_back(simulator_.step(choices));
    tracker_.record(run_.schedule.back());
    if (!objective_.on_steps()) return true;
    const std::int64_t distance = distance_of_step(run_.schedule.back());
    if (objective_.awaits_step) return distance > 0 || note_target();
    if (objective_.shape == Shape::without_step) return distance > 0;
    score(-distance);
    return distance > 0 || succeed(now() - 1);
  }

  // A run that is to revisit its target scores by how late it saw that. Otherwise the wait is over.
  bool note_target() {
    if (objective_.shape == Shape::revisit) {
      target_seen_ = now();
      score(static_cast<std::int64_t>(now()));
      return true;
    }
    waiting_since_.reset();
    return !objective_.from_first_state;
  }

  // An execution that ends repeats a step in which nobody moves.
  bool can_end(bool with_the_target) {
    if (!tracker_.may_end()) return false;
    if (!objective_.awaits_step) return (to_target_ == 0) == with_the_target;
    before_ = simulator_.digits();
    return (distance_of_step({}) == 0) == with_the_target;
  }

  bool judge_state() {
    const auto values = simulator_.read_after(objective_.state);
    if (values[0] != 0) throw_state_error();
    const bool was_triggered = now() > 0 && to_trigger_ == 0;
    to_trigger_ = values[1];
    to_target_ = values[2];
    assert(to_trigger_ >= 0 && to_target_ >= 0);
    score(untriggered - to_trigger_);
    switch (objective_.shape) {
      case Shape::reach:
        return to_target_ > 0 || succeed(now());
      case Shape::leave:
        if (was_triggered) score(-to_target_);
        return !was_triggered || to_target_ > 0 || succeed(now() - 1);
      case Shape::step:
        return to_trigger_ == 0;
      case Shape::avoid:
        return judge_wait();
      case Shape::deadlock:
        return judge_deadlock();
      case Shape::revisit:
        if (to_target_ == 0) note_target();
        return can_end(true) ? succeed(now()) : judge_repeat();
      default:
        if (now() > 0 && tracker_.round_complete() && (objective_.on_steps() || to_target_ == 0)) {
          score(tracker_.time(Unit::rounds) + 1);
        }
        return true;
    }
  }

  bool judge_deadlock() {
    if (to_target_ == 0) return true;
    int enabled = 0;
    for (int actor = 0; actor < simulator_.actors(); ++actor)
      enabled += simulator_.enabled(actor) ? 1 : 0;
    score(-enabled);
    return enabled > 0 || succeed(now());
  }

  bool judge_wait() {
    if (!waiting_since_ && to_trigger_ == 0) {
      waiting_since_ = now();
      tracker_.restart_clock();
      visits_.clear();
    }
    if (!waiting_since_) return !objective_.from_first_state;
    const std::int64_t time = tracker_.time(objective_.unit.value_or(Unit::steps));
    score(time);
    if (objective_.bound && time > *objective_.bound) return succeed(*waiting_since_);
    if (to_target_ == 0) return note_target();
    return can_end(false) ? succeed(*waiting_since_) : judge_repeat();
  }

  // If this configuration was visited before, tries to close a fair loop: back to the last visit,
  // which is shortest, and then back to the first, which serves the most fairness constraints.
  bool judge_repeat() {
    const std::int64_t time = tracker_.time(objective_.unit.value_or(Unit::steps));
    Visits& visits =
        visits_.try_emplace(simulator_.fingerprint(), Visits{.first = now()}).first->second;
    const Visits earlier = std::exchange(visits, {visits.first, now(), time, visits.count + 1});
    if (earlier.count == 0) return true;
    // A globally fair execution would also take the steps that this loop leaves out.
    if (objective_.awaits_step && objective_.shape == Shape::avoid &&
        model_.daemon().fairness == Fairness::global)
      return earlier.count <= tracker_.constraints();
    for (const std::size_t state : {earlier.last, earlier.first}) {
      if (objective_.query.coins == Coins::random && state < coin_free_since_) continue;
      if (objective_.shape == Shape::revisit && target_seen_ <= state) continue;
      const std::vector<int> neglected = tracker_.neglected_since(state);
      const bool takes_time = objective_.unit == Unit::rounds
                                  ? tracker_.ends_rounds_since(state)
                                  : objective_.unit && time > earlier.time;
      if (neglected.empty() || takes_time) {
        run_.loop = state;
        run_.pumped = !neglected.empty();
        return succeed(objective_.shape == Shape::revisit ? *target_seen_ : *waiting_since_);
      }
      if (adversary_ && state == earlier.first) adversary_->prioritize(neglected);
    }
    return !adversary_ || earlier.count <= tracker_.constraints();
  }

  std::int64_t distance_of_step(const RecordedStep& taken) {
    inputs_.clear();
    for (const Input& input : objective_.step_inputs) {
      const auto is_it = [&](const RecordedMove& recorded) {
        if (input.action == any_program_action)
          return recorded.actor == model_.position_of({input.index});
        return recorded.action == input.action &&
               model_.actors()[recorded.actor].process == input.index;
      };
      inputs_.push_back(input.kind == Input::Kind::cell ? before_[input.index]
                        : input.kind == Input::Kind::next_cell
                            ? simulator_.digits()[input.index]
                            : std::count_if(taken.begin(), taken.end(), is_it));
    }
    const auto values = simulator_.read(objective_.step, inputs_);
    if (values[0] == 0) return values[1];
    const Configuration before = model_.decode(before_);
    const Expr& condition = *objective_.query.conditions.back().expr;
    report_evaluation_error(model_.instance(), before, [&] {
      truth_of(evaluate_step(model_.instance(), model_.daemon(), condition, before,
                             simulator_.step_of(taken), model_.decode(simulator_.digits()),
                             objective_.query.bindings),
               condition);
    });
  }

  [[noreturn]] void throw_state_error() const {
    const Configuration here = model_.decode(simulator_.digits());
    report_evaluation_error(model_.instance(), here, [&] {
      std::vector<Condition> conditions = objective_.query.conditions;
      conditions.insert(conditions.begin(), objective_.query.from);
      for (const Condition& condition : conditions) {
        if (!condition.expr || condition.on_steps) continue;
        holds_in(model_.instance(), model_.daemon(), *condition.expr, here,
                 objective_.query.bindings);
      }
    });
  }

  const Objective& objective_;
  Simulator& simulator_;
  const Model& model_;
  FairnessTracker tracker_;
  std::optional<Adversary> adversary_;
  Run run_;
  std::size_t scored_at_ = 0;
  std::int64_t to_trigger_ = 0;
  std::int64_t to_target_ = 0;
  std::optional<std::size_t> waiting_since_;
  std::optional<std::size_t> target_seen_;
  std::size_t coin_free_since_ = 0;                   // no later step needed a coin to fall its way
  std::unordered_map<std::uint64_t, Visits> visits_;  // by fingerprint
  Digits before_;
  Digits inputs_;
};

}  // namespace

Run play(const Objective& objective, Start start, const Schedule& schedule,
         const Strategy* strategy, std::size_t horizon, Simulator& simulator) {
  simulator.start(start.first, objective.query.environment);
  return RunPlayer(objective, std::move(start), simulator).play(schedule, strategy, horizon);
}

}  // namespace settle::hunting
