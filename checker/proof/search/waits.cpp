#include "checker/proof/search/waits.h"

#include <algorithm>
#include <cassert>
#include <deque>

#include "checker/proof/search/fairness.h"
#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

class WaitFinder {
 public:
  WaitFinder(Unrolling& unrolling, const std::vector<WaitCase>& cases, const WaitSearch& search)
      : unrolling_(unrolling),
        circuit_(unrolling.circuit()),
        model_(unrolling.model()),
        cases_(cases),
        search_(search),
        end_(model_.may_end(search.environment)),
        promises_(promises_of(model_, search.environment)),
        waited_for_(constraints_on_steps(model_, search.environment)) {
    for (const WaitCase& one : cases) {
      paths_.emplace_back(unrolling, one.stages);
      if (!starts_everywhere(one.stages)) needs_stem_ = true;
    }
  }

  std::optional<LongWait> run() {
    for (steps_ = 0; steps_ <= search_.depth; ++steps_) {
      // If a wait can begin anywhere, an end without the target is already found with no steps.
      if (search_.for_ends && (steps_ == 0 || needs_stem_) && solve(&WaitFinder::ends))
        return endless(steps_);
      if (steps_ == 0) continue;
      if (search_.for_loops && solve(&WaitFinder::loops)) return found_loop();
      if (search_.unit && solve(&WaitFinder::exceeds_limit)) return found_slow_path();
    }
    return std::nullopt;
  }

 private:
  // Whether some case has such a path of the present length. Then `which_` is that case.
  bool solve(Literal (WaitFinder::*goal)(std::size_t)) {
    Literals goals;
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      const Literal own = (this->*goal)(i);
      goals.push_back(own == false_literal ? own
                                           : circuit_.all({own, paths_[i].is_from_the_start(),
                                                           paths_[i].bound().allows(steps_)}));
    }
    const Literals question{circuit_.any(goals)};
    if (circuit_.solve(question, circuit_.budget().left() / proof_tuning::lasso_parts) !=
        Answer::satisfiable)
      return false;
    unrolling_.prefer_few_movers(question, steps_);
    which_ =
        std::ranges::find_if(goals, [&](Literal g) { return circuit_.value(g); }) - goals.begin();
    return true;
  }

  Literal ends(std::size_t i) {
    const Term needed = model_.terms().both(cases_[i].recurring, cases_[i].in_the_loop);
    return circuit_.all({paths_[i].lasts(steps_), paths_[i].in_last_stage(steps_),
                         unrolling_.holds(end_, steps_),
                         unrolling_.holds(at_rest(model_.terms(), needed), steps_)});
  }

  // Whether the step that leaves this time is part of the loop.
  Literal in_loop(int time) {
    if (!needs_stem_ && model_.concurrency().bound == 0) return true_literal;
    while (std::ssize(in_loop_) <= time) {
      in_loop_.push_back(circuit_.fresh());
      if (in_loop_.size() > 1) circuit_.add({!in_loop_[in_loop_.size() - 2], in_loop_.back()});
    }
    return in_loop_[time];
  }

  template <class Condition>
  Literal somewhere_in_loop(const Condition& condition) {
    Literals times;
    for (int time = 0; time < steps_; ++time) {
      const Literal met = condition(time);
      times.push_back(circuit_.both(in_loop(time), met));
    }
    return circuit_.any(std::move(times));
  }

  Literal loop_moves_a_program() {
    return somewhere_in_loop([&](int time) { return unrolling_.a_program_moves(time); });
  }

  Literal loop_is_fair() {
    const auto recurs = [&](Term term) {
      return somewhere_in_loop([&](int time) { return unrolling_.holds(term, time); });
    };
    Literals kept;
    for (const Promise& promise : promises_) {
      const Literal is_owed = recurs(promise.trigger);
      kept.push_back(circuit_.implies(is_owed, recurs(promise.response)));
    }
    // Global fairness promises more.
    return model_.daemon().fairness == Fairness::global ? false_literal
                                                        : circuit_.all(std::move(kept));
  }

  // A time in steps or moves has no maximum if a loop adds to it, even an unfair one.
  Literal loop_counts() {
    fair_ = loop_is_fair();
    const bool may_pump = search_.unit && search_.unit != Unit::rounds;
    const Literal counts = may_pump ? circuit_.either(fair_, loop_moves_a_program()) : fair_;
    if (search_.coins == Coins::adversarial) return counts;
    return circuit_.both(
        counts, !somewhere_in_loop([&](int time) { return unrolling_.depends_on_a_coin(time); }));
  }

  Literal loops(std::size_t i) {
    if (i == 0) loop_counts_ = loop_counts();
    StagedPath& path = paths_[i];
    Literals needs{path.lasts(steps_), in_loop(steps_ - 1), loop_counts_};
    needs.push_back(
        somewhere_in_loop([&](int time) { return unrolling_.holds(cases_[i].recurring, time); }));
    needs.push_back(!somewhere_in_loop(
        [&](int time) { return !unrolling_.holds(cases_[i].in_the_loop, time); }));
    for (int time = 0; time < steps_; ++time) {
      const Literal first =
          time == 0 ? in_loop(0) : circuit_.both(in_loop(time), !in_loop(time - 1));
      if (first == false_literal) continue;
      const Literal closes =
          circuit_.all({path.in_last_stage(time), unrolling_.same_configuration(time, steps_),
                        path.bound().same_counters(time, steps_)});
      needs.push_back(circuit_.implies(first, closes));
    }
    return circuit_.all(std::move(needs));
  }

  // Each of these adds one to the time of the wait, if it is true.
  Literals ticks(std::size_t i) {
    Literals found;
    Literals pending(waited_for_.size(), false_literal);  // what the round under way waits for
    for (int time = 0; time < steps_; ++time) {
      const Literal waits = paths_[i].in_last_stage(time);
      if (search_.unit == Unit::steps) {
        found.push_back(circuit_.both(waits, unrolling_.a_program_moves(time)));
      } else if (search_.unit == Unit::moves) {
        for (int program = 0; program < model_.program_count(); ++program)
          found.push_back(circuit_.both(waits, unrolling_.moves(program, time)));
      } else {
        const Literal begins = found.emplace_back(circuit_.both(waits, !circuit_.any(pending)));
        for (std::size_t c = 0; c < waited_for_.size(); ++c) {
          const auto& [name, enabled, taken] = waited_for_[c];
          pending[c] =
              circuit_.all({circuit_.choose(begins, unrolling_.holds(enabled, time), pending[c]),
                            !unrolling_.holds(taken, time), unrolling_.holds(enabled, time + 1)});
        }
      }
    }
    return found;
  }

  // The last step may lead to the target.
  Literal exceeds_limit(std::size_t i) {
    const std::int64_t limit = cases_[i].limit.value();
    if (limit >= most_time(model_, search_.unit.value(), steps_)) return false_literal;
    std::vector<Number> summands;
    for (const Literal tick : ticks_[i] = ticks(i)) summands.push_back(Number::flag(tick));
    return circuit_.all({paths_[i].lasts(steps_ - 1), paths_[i].steps_on(steps_ - 1),
                         sum_is_at_least(unrolling_.arithmetic(), summands, limit + 1)});
  }

  LongWait found(int focus, Amount time) const {
    const StagedPath& path = paths_[which_];
    LongWait wait{which_, path.trace(steps_), std::move(time)};
    if (cases_[which_].focus_on_its_beginning) focus = path.start_of_last_stage();
    wait.trace.focus = focus - path.end_of_approach();
    return wait;
  }

  LongWait endless(int focus) const { return found(focus, {Amount::Kind::unbounded}); }

  LongWait found_loop() {
    int first = 0;
    while (!circuit_.value(in_loop(first))) ++first;
    int focus = first;
    while (!circuit_.value(unrolling_.holds(cases_[which_].recurring, focus))) ++focus;
    LongWait wait = endless(focus);
    wait.trace.loop = first - paths_[which_].end_of_approach();
    assert(focus < steps_ && wait.trace.states[*wait.trace.loop] == wait.trace.states.back());
    wait.trace.pumped = !circuit_.value(fair_);
    return wait;
  }

  LongWait found_slow_path() {
    const auto time =
        std::ranges::count_if(ticks_[which_], [&](Literal t) { return circuit_.value(t); });
    assert(time > cases_[which_].limit);
    return found(0, {Amount::Kind::at_least, time});
  }

  Unrolling& unrolling_;
  Circuit& circuit_;
  const Model& model_;
  const std::vector<WaitCase>& cases_;
  WaitSearch search_;
  Term end_;
  std::vector<Promise> promises_;
  std::vector<Promise> waited_for_;  // by a round
  std::deque<StagedPath> paths_;     // by case
  bool needs_stem_ = false;
  Literals in_loop_;
  // These are for the present length.
  int steps_ = 0;
  Literal fair_{};
  Literal loop_counts_{};
  std::map<std::size_t, Literals> ticks_;  // by case
  std::size_t which_ = 0;
};

}  // namespace

WaitCase wait_case_of(const Model& model, const Query& query) {
  WaitCase one{stages_of_wait(model, query)};
  if (const auto* cost = std::get_if<Cost>(&query.kind)) one.limit = cost->limit;
  if (target_must_last(query)) one.recurring = model.terms().negation(wait_of(query).target);
  if (const auto* cycle = std::get_if<FairCycle>(&query.kind);
      cycle != nullptr && cycle->on_steps && !cycle->target_must_last)
    one.in_the_loop = model.terms().negation(cycle->wait.target);
  one.focus_on_its_beginning = one.limit || wait_of(query).begins == Wait::Begins::at_the_trigger;
  return one;
}

std::int64_t most_time(const Model& model, Unit unit, int steps) {
  const bool several = unit == Unit::moves && !model.concurrency().one_at_a_time;
  return std::int64_t{steps} * (several ? model.program_count() : 1);
}

std::optional<LongWait> find_long_wait(Unrolling& unrolling, const std::vector<WaitCase>& cases,
                                       const WaitSearch& search) {
  try {
    return WaitFinder(unrolling, cases, search).run();
  } catch (const OutOfEffort&) {
    return std::nullopt;
  }
}

std::optional<int> longest_wait(Unrolling& unrolling, const Stages& stages, int depth) {
  StagedPath path(unrolling, stages);
  for (int steps = 0; steps <= depth; ++steps) {
    const Literals question{path.in_last_stage(0), path.lasts(steps)};
    if (unrolling.circuit().solve(question) == Answer::unsatisfiable) return steps;
  }
  return std::nullopt;
}

}  // namespace settle::sat
