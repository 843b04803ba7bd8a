// Whether a legal execution shows what is said of it.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "checker/replay/evidence.h"
#include "checker/replay/replay.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/language/walk.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/search.h"
#include "core/semantics/steps.h"

namespace settle {
namespace {

std::string name_of_state(std::size_t state) {
  return state == 0 ? "in the first state" : "after " + name_of_step(state - 1);
}

bool is_a_count(const Amount& amount) {
  return amount.kind == Amount::Kind::exact || amount.kind == Amount::Kind::at_least;
}

class Judge : private Evidence {
 public:
  using Evidence::Evidence;

  void confirm(const Claim& claim, const ClaimResult& result) const {
    const bool shows_holding = claim.form == Form::witness || claim.within;
    const bool shows_failure = claim.form != Form::witness;
    // A hunt shows the witness that it found, and leaves the verdict open.
    const bool found = claim.form == Form::witness && result.verdict == Verdict::unknown;
    if (found || (result.verdict == Verdict::holds && shows_holding)) {
      confirm_holding(claim, result);
    } else if (result.verdict == Verdict::fails && shows_failure) {
      confirm_failure(claim);
      // Another case of `forall` may be the worst, and the trace of a time without a maximum may
      // stop once it is past the bound.
      if (claim.within && result.worst_case && result.worst_case->kind == Amount::Kind::exact &&
          scope_.forall.empty())
        expect_wait(*claim.q, claim.unit, start_of_wait(claim), *result.worst_case);
    } else {
      throw Rejected(fmt::format("no trace can show the verdict `{}` of `{}`",
                                 name_of(result.verdict), claim.name));
    }
  }

  void confirm(const Measure& measure, const MeasureResult& result) const {
    const Amount& amount = result.amount;
    if (measure.kind == MeasureKind::radius || measure.kind == MeasureKind::lasting_radius)
      return confirm_radius(measure, amount);
    if (measure.kind == MeasureKind::value) return confirm_value(measure, amount);
    if (measure.kind == MeasureKind::counted_moves || measure.kind == MeasureKind::messages)
      return confirm_count(measure, amount);
    const Expr& target = *measure.target;
    const bool infinite =
        measure.kind == MeasureKind::expected && amount.kind == Amount::Kind::unbounded;
    if (infinite && result.averaging.uniform_scheduler) {
      expect_none(target, 0);
      // The trace does not have the strategy of an adversary, if there is one.
      if (!has_adversary_of_faults(instance_, measure.scope)) expect_out_of_reach(target);
    } else if (infinite && measure.optimum == Optimum::greatest) {
      expect_endless_expectation(target, measure.unit);
    } else if (measure.kind == MeasureKind::expected || measure.kind == MeasureKind::probability) {
      if (!is_finite() || last() > 0) throw Rejected("the trace should be one configuration");
    } else if (measure.kind == MeasureKind::worst_case && amount.kind == Amount::Kind::unbounded) {
      expect_endless_wait(target, measure.unit, 0);
    } else if (!is_a_count(amount)) {
      throw Rejected(fmt::format("no trace can show this value of `{}`", measure.name));
    } else if (measure.kind == MeasureKind::worst_case) {
      expect_wait(target, measure.unit, 0, amount);
    } else {
      expect_bad_rounds(measure, amount.value - 1);
    }
  }

 private:
  void confirm_holding(const Claim& claim, const ClaimResult& result) const {
    if (claim.form == Form::witness) return expect_decided(*claim.p, true);
    if (!result.worst_case || result.worst_case->kind != Amount::Kind::exact) {
      throw Rejected("a bound that holds needs its exact worst case");
    }
    expect_wait(*claim.q, claim.unit, start_of_wait(claim), *result.worst_case);
    if (result.worst_case->value > bound_of(claim)) {
      throw Rejected(fmt::format("the trace takes more than the bound of {}", bound_of(claim)));
    }
  }

  void confirm_failure(const Claim& claim) const {
    switch (claim.form) {
      case Form::always:
        return expect_decided(*claim.p, false);
      case Form::closed:
      case Form::unless:
        expect(*claim.p, last_step(), true);
        expect(*claim.p, last(), false);
        if (claim.form == Form::unless) expect_none(*claim.q, last_step());
        return;
      case Form::every_step:
        return expect_no_step(*claim.p, last_step());
      case Form::possibly:
        return expect_out_of_reach(*claim.q);
      default:
        if (claim.within) return confirm_late(claim);
        expect_whole_execution(*claim.q, claim.form == Form::eventually_always);
        if (scope_.almost_surely) expect_no_luck();
        return claim.awaits_step ? confirm_no_step(claim) : confirm_never(claim);
    }
  }

  void confirm_never(const Claim& claim) const {
    const Expr& target = *claim.q;
    if (claim.form == Form::eventually_always) {
      if (!recurs(target, false)) throw Rejected(text(target) + " holds for good in the end");
      return;
    }
    if (claim.form == Form::eventually) expect_none(target, 0);
    expect_not_recurring(target);
    if (claim.form != Form::leadsto || recurs(*claim.p, true)) return;
    for (std::size_t state = last() + 1; state-- > 0 && !holds(target, state);) {
      if (holds(*claim.p, state)) return;
    }
    throw Rejected(
        fmt::format("wherever {} holds in the trace, {} follows", text(*claim.p), text(target)));
  }

  void confirm_no_step(const Claim& claim) const {
    const Expr& target = *claim.q;
    const bool must_last = claim.form == Form::eventually_always;
    if (!is_globally_fair() && recurs_in_steps(target, !must_last) != must_last) {
      throw Rejected(fmt::format("in the end {} step meets {}",
                                 must_last ? "every" : "again and again a", text(target)));
    }
    if (!must_last && claim.form != Form::always_eventually)
      expect_no_step(target, start_of_wait(claim));
  }

  void confirm_value(const Measure& measure, const Amount& amount) const {
    expect_finite();
    expect(*measure.target, last(), true);
    const Value value =
        evaluate(instance_, daemon_, *measure.value, trace_.states.back(), trace_.bindings);
    if (amount.kind != Amount::Kind::exact || value != Value::integer(amount.value)) {
      throw Rejected(fmt::format("{} is {} {}", text(*measure.value), instance_.describe(value),
                                 name_of_state(last())));
    }
  }

  void confirm_count(const Measure& measure, const Amount& amount) const {
    const bool of_messages = measure.kind == MeasureKind::messages;
    std::int64_t count = 0;
    for (std::size_t step = 0; step < last(); ++step) {
      expect(*measure.target, step, false);
      if (step < trace_.loop.value_or(0)) continue;
      const Configuration& before = trace_.states[step];
      const Configuration& after = trace_.states[step + 1];
      count += of_messages ? messages_in(instance_, before, trace_.steps[step], after)
                           : evaluate_step(instance_, daemon_, *measure.value, before,
                                           trace_.steps[step], after, trace_.bindings)
                                 .number();
    }
    if (amount.kind == Amount::Kind::unbounded) {
      if (!trace_.loop || count == 0) throw Rejected("no loop of the trace has such a move");
      return;
    }
    expect_finite();
    if (amount.kind == Amount::Kind::exact && count == amount.value) return;
    throw Rejected(
        of_messages ? "the trace sends " + counted(count, "message")
                    : fmt::format("the trace has {} of that kind", quantity(count, Unit::moves)));
  }

  // The trace shows that the radius is no smaller.
  void confirm_radius(const Measure& measure, const Amount& amount) const {
    if (!is_a_count(amount) || amount.value != trace_.bindings.front().number())
      throw Rejected("the trace is about another distance");
    if (measure.kind == MeasureKind::lasting_radius) {
      expect_whole_execution(*measure.target);
      if (!recurs_in_steps(*measure.target, true))
        throw Rejected("no program that far from the faults moves for ever");
      return;
    }
    if (!holds_of_step(*measure.target, last_step()))
      throw Rejected("no program that far from the faults moves in the last step");
    const ExprPtr legitimate = make_expr(ExprKind::legitimate, measure.span);
    for (std::size_t state = 0; state < last(); ++state) {
      if (holds(*legitimate, state))
        throw Rejected("the configuration is legitimate " + name_of_state(state));
    }
  }

  void confirm_late(const Claim& claim) const {
    const std::size_t from = start_of_wait(claim);
    const auto met = first(*claim.q, from);
    const std::int64_t time = execution().time(claim.unit, from, met.value_or(last()));
    if (time > bound_of(claim)) return;
    if (met || (is_finite() && !execution().may_end() && !is_globally_fair())) {
      throw Rejected(fmt::format("the trace waits {} for {}, which is within the bound",
                                 quantity(time, claim.unit), text(*claim.q)));
    }
    expect_endless_wait(*claim.q, claim.unit, from);
  }

  std::size_t start_of_wait(const Claim& claim) const {
    if (claim.form != Form::leadsto) return 0;
    expect(*claim.p, trace_.focus, true);
    return trace_.focus;
  }

  void expect_wait(const Expr& target, Unit unit, std::size_t from, const Amount& amount) const {
    expect_finite();
    const bool exact = amount.kind == Amount::Kind::exact;
    const std::size_t end = first(target, from).value_or(last());
    if (exact) {
      expect(target, last(), true);
      if (end != last()) expect(target, end, false);
    }
    const std::int64_t time = execution().time(unit, from, end);
    if (exact ? time != amount.value : time < amount.value) {
      throw Rejected(fmt::format("the trace waits {} for {}, not {}", quantity(time, unit),
                                 text(target), amount.value));
    }
  }

  void expect_endless_wait(const Expr& target, Unit unit, std::size_t from) const {
    expect_none(target, from);
    expect_not_recurring(target);
    // A loop that takes time shows that there is no maximum, however unlikely it is.
    if (trace_.loop && execution().time_grows(unit, from, *trace_.loop)) return;
    if (trace_.pumped) {
      if (!trace_.loop) throw Rejected("the trace has no loop to repeat");
      throw Rejected(fmt::format("repeating the loop from {} adds {}", name_of_step(*trace_.loop),
                                 quantity(0, unit)));
    }
    expect_whole_execution(target);
    if (scope_.almost_surely) expect_no_luck();
  }

  void expect_out_of_reach(const Expr& target) const {
    expect_finite();
    if (can_reach(
            instance_, daemon_, trace_.states.back(), rules().with_environment,
            [&](const Configuration& c) { return holds(target, c); },
            execution().final_counters())) {
      throw Rejected(
          fmt::format("{} can still be reached {}", text(target), name_of_state(last())));
    }
  }

  // With a positive probability the target is missed for good, or time passes without end.
  void expect_endless_expectation(const Expr& target, Unit unit) const {
    if (trace_.loop) throw Rejected("the trace should end, or lead into a trap");
    expect_none(target, 0);
    expect_not_recurring(target);
    if (!trace_.pumped) return expect_whole_execution(target);
    Recurrence recurrence;
    for (const TrapState& place : trace_.trap) {
      const Constraints enabled =
          constraints_of(protocol(), rules().enabled_in(place.configuration));
      for (const TrapState::Choice& choice : place.choices)
        recurrence.add(enabled, constraints_of(protocol(), choice.step));
    }
    // Rounds end again and again in exactly the weakly fair traps.
    if (unit == Unit::rounds &&
        (trace_.trap.empty() || !recurrence.neglected(Fairness::weak).empty()))
      throw Rejected("a round in the trap may wait for good, so it takes no rounds");
    if (unit != Unit::rounds && cost_of(Unit::steps, recurrence.moved(), {}) == 0)
      throw Rejected("no program moves in the trap, so it takes no steps");
  }

  void expect_decided(const Expr& predicate, bool value) const {
    expect_finite();
    if (deciding_state(predicate, value) == last()) expect(predicate, last(), value);
  }

  void expect_bad_rounds(const Measure& measure, std::int64_t rounds) const {
    expect_finite();
    if (!execution().ends_with_a_round() || execution().time(Unit::rounds, 0, last()) != rounds) {
      throw Rejected(fmt::format("the trace does not end where round {} does", rounds));
    }
    if (measure.kind == MeasureKind::rounds_to_state) return expect(*measure.target, last(), false);
    expect_no_step(*measure.target, 0);
  }

  void expect_finite() const {
    if (!is_finite()) throw Rejected("the trace should be finite");
  }

  std::size_t last_step() const {
    expect_finite();
    if (last() == 0) throw Rejected("the trace should end with a step");
    return last() - 1;
  }

  // Under global fairness the trace may stop once every execution that goes on from it misses the
  // target.
  void expect_whole_execution(const Expr& target, bool must_last = false) const {
    if (trace_.pumped) throw Rejected("a loop that need not be fair refutes no such claim");
    if (is_globally_fair()) {
      if (is_past_return(target, must_last)) return;
      throw Rejected(
          fmt::format("{} can still come to hold {}", text(target), name_of_state(last())));
    }
    if (is_finite() && !execution().may_end()) {
      throw Rejected(fmt::format("the execution may not end {}: something is still enabled",
                                 name_of_state(last())));
    }
  }

  // Whether no step that can follow the trace has the target. With `must_last`, whether a step
  // without it can still follow, wherever the execution goes. Where nothing is enabled, an empty
  // step repeats. Throws Unfinished if too much can follow.
  bool is_past_return(const Expr& target, bool must_last) const {
    const Configuration& start = trace_.states.back();
    std::map<Configuration, std::set<const Configuration*>> predecessors{{start, {}}};
    std::vector<const Configuration*> missing;  // those with a step that lacks the target
    const auto has_the_target = [&](const Configuration& here) {
      const Configuration& stored = predecessors.find(here)->first;
      std::vector<Decision> choices =
          decisions(instance_, daemon_.kind, here, rules().enabled_in(here));
      SearchAllowance::spend(4 * choices.size());  // each is made again, stored and judged here
      if (choices.empty()) choices.push_back({{}, {{here, 1}}});
      for (const Decision& choice : choices) {
        for (const auto& [after, probability] : choice.outcomes) {
          predecessors[after].insert(&stored);
          if (!holds_of_step(target, here, choice.step, after)) {
            missing.push_back(&stored);
          } else if (!must_last) {
            return true;
          }
        }
      }
      return false;
    };
    if (can_reach(instance_, daemon_, start, rules().with_environment, has_the_target))
      return false;

    std::set<const Configuration*> able;
    while (!missing.empty()) {
      const Configuration* next = missing.back();
      missing.pop_back();
      if (!able.insert(next).second) continue;
      const std::set<const Configuration*>& earlier = predecessors.at(*next);
      missing.insert(missing.end(), earlier.begin(), earlier.end());
    }
    return able.size() == predecessors.size();
  }

  // A loop that needs the coins to fall its way every time has probability 0.
  void expect_no_luck() const {
    if (const auto step = lucky_step())
      throw Rejected(name_of_step(*step) + " depends on a coin, so the loop has probability 0");
  }

  void expect(const Expr& predicate, std::size_t state, bool value) const {
    if (holds(predicate, state) == value) return;
    throw Rejected(fmt::format("{} {} {}", text(predicate), value ? "does not hold" : "holds",
                               name_of_state(state)));
  }

  void expect_none(const Expr& predicate, std::size_t from) const {
    for (std::size_t state = from; state <= last(); ++state) expect(predicate, state, false);
  }

  void expect_not_recurring(const Expr& predicate) const {
    expect_none(predicate, loop_start());
    if (recurs(predicate, true)) throw Rejected(text(predicate) + " holds inside the trap");
  }

  void expect_no_step(const Expr& predicate, std::size_t from) const {
    for (std::size_t step = from; step < last(); ++step) {
      if (holds_of_step(predicate, step))
        throw Rejected(fmt::format("{} meets {}", name_of_step(step), text(predicate)));
    }
  }

  // The first state from `from` on in which the predicate holds.
  std::optional<std::size_t> first(const Expr& predicate, std::size_t from) const {
    for (std::size_t state = from; state <= last(); ++state) {
      if (holds(predicate, state)) return state;
    }
    return std::nullopt;
  }

  // Whether the predicate has this value in some configuration that recurs for ever: one of the
  // loop or of the trap, or else the last.
  bool recurs(const Expr& predicate, bool value) const {
    for (std::size_t state = loop_start(); state <= last(); ++state) {
      if (holds(predicate, state) == value) return true;
    }
    return std::ranges::any_of(trace_.trap, [&](const TrapState& place) {
      return holds(predicate, place.configuration) == value;
    });
  }

  // The same for a predicate on steps. A finite execution repeats a step in which nobody moves.
  bool recurs_in_steps(const Expr& predicate, bool value) const {
    if (is_finite())
      return holds_of_step(predicate, trace_.states.back(), {}, trace_.states.back()) == value;
    for (std::size_t step = loop_start(); step < last(); ++step) {
      if (holds_of_step(predicate, step) == value) return true;
    }
    for (const auto& [here, choices] : trace_.trap) {
      for (const auto& [step, outcomes] : choices) {
        for (const std::size_t next : outcomes) {
          if (holds_of_step(predicate, here, step, trace_.trap[next].configuration) == value)
            return true;
        }
      }
    }
    return false;
  }
};

}  // namespace

bool has_nested_claim(const Protocol& protocol, const Expr& expr) {
  return mentions(protocol, expr, {ExprKind::always, ExprKind::possibly});
}

bool has_adversary_of_faults(const Instance& instance, const Scope& scope) {
  return !scope.without_environment &&
         std::ranges::any_of(instance.protocol().actions, &Action::is_fault);
}

void confirm(const Instance& instance, const Daemon& daemon, const ClaimResult& result) {
  const Claim& claim = instance.protocol().claims.at(result.claim);
  Judge(instance, daemon, claim.scope, result.trace.value()).confirm(claim, result);
}

void confirm(const Instance& instance, const Daemon& daemon, const MeasureResult& result) {
  const Measure& measure = instance.protocol().measures.at(result.measure);
  Judge(instance, daemon, measure.scope, result.trace.value()).confirm(measure, result);
}

}  // namespace settle
