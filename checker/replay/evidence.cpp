#include "checker/replay/evidence.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/replay/phrases.h"
#include "checker/replay/replay.h"
#include "checker/replay/trap.h"
#include "core/semantics/evaluate.h"

namespace settle {

Evidence::Evidence(const Instance& instance, const Daemon& daemon, const Scope& scope,
                   const Trace& trace)
    : rules_{instance, daemon, !scope.without_environment},
      trace_(trace),
      execution_(from_checked_start(scope)) {
  if (trace.focus > last()) throw Rejected("the trace's focus is past its last state");
  if (trace.pumped && is_finite()) throw Rejected("the trace has no loop to repeat");
  if (trace.loop) check_loop(*trace.loop);
  if (trace.trap.empty()) return;
  if (trace.loop) throw Rejected("the trace has both a loop and a trap");
  if (trace.trap[0].configuration != trace.states.back()) {
    throw Rejected("the trap does not begin in the last state");
  }
  confirm_trap(rules_, trace.trap, execution_.final_counters(), !trace.pumped);
}

void Evidence::check_bindings(const Scope& scope) const {
  if (trace_.bindings.size() != scope.forall.size()) {
    throw Rejected(fmt::format("the trace gives {} values for {} `forall` prefixes",
                               trace_.bindings.size(), scope.forall.size()));
  }
  std::vector<Value> frame;
  for (const Binder& binder : scope.forall) {
    const Value set = evaluate_constant(rules_.instance, *binder.set, frame);
    const Value& value = trace_.bindings[frame.size()];
    if (std::find(set.items().begin(), set.items().end(), value) == set.items().end()) {
      throw Rejected(fmt::format("the trace's value of `{}` is not in its set", binder.name));
    }
    frame.push_back(value);
  }
}

// The start comes first: an error in the model counts only in a configuration that is reachable.
Execution Evidence::from_checked_start(const Scope& scope) const {
  check_bindings(scope);
  const Protocol& protocol = rules_.instance.protocol();
  const Path& beginning = trace_.approach ? *trace_.approach : trace_;
  if (beginning.states.empty() || trace_.states.empty()) throw Rejected("the trace has no state");
  if (trace_.approach && !scope.from && !scope.without_environment) {
    throw Rejected("the trace has an approach, but the claim starts in initial configurations");
  }
  const std::string suffix = trace_.approach ? " of the approach" : "";
  rules_.check_configuration(beginning.states[0], "the first state" + suffix);
  if (protocol.initial &&
      !holds_in(rules_.instance, rules_.daemon, *protocol.initial, beginning.states[0])) {
    throw Rejected(fmt::format("the first state{} is not initial", suffix));
  }
  if (trace_.approach) {
    const Execution approach({rules_.instance, rules_.daemon}, beginning, suffix);
    if (beginning.states[approach.last()] != trace_.states[0]) {
      throw Rejected("the approach does not end in the first state");
    }
  }
  if (scope.from && !holds(*scope.from, 0)) {
    throw Rejected(fmt::format("the first state does not meet {}", quote(protocol, *scope.from)));
  }
  return {rules_, trace_};
}

void Evidence::check_loop(std::size_t loop) const {
  if (loop >= last()) throw Rejected("the loop has no step");
  if (trace_.states[loop] != trace_.states.back()) {
    throw Rejected(fmt::format("{} does not lead back to the state before {}",
                               name_of_step(last() - 1), name_of_step(loop)));
  }
  execution_.check_bound_for_ever(loop);
  if (!trace_.pumped) {
    rules_.check_fairness(execution_.recurrence(trace_, loop),
                          "the loop from " + name_of_step(loop));
  }
}

bool Evidence::holds(const Expr& predicate, const Configuration& configuration) const {
  return holds_in(rules_.instance, rules_.daemon, predicate, configuration, trace_.bindings);
}

bool Evidence::holds(const Expr& predicate, std::size_t state) const {
  return holds(predicate, trace_.states[state]);
}

bool Evidence::holds_of_step(const Expr& predicate, std::size_t step) const {
  return holds_of_step(predicate, trace_.states[step], trace_.steps[step], trace_.states[step + 1]);
}

bool Evidence::holds_of_step(const Expr& predicate, const Configuration& before, const Step& step,
                             const Configuration& after) const {
  return truth_of(evaluate_step(rules_.instance, rules_.daemon, predicate, before, step, after,
                                trace_.bindings),
                  predicate);
}

bool Evidence::recurs_in_steps(const Expr& predicate, bool value) const {
  if (is_finite())
    return holds_of_step(predicate, trace_.states.back(), {}, trace_.states.back()) == value;
  for (std::size_t step = trace_.loop.value_or(last()); step < last(); ++step) {
    if (holds_of_step(predicate, step) == value) return true;
  }
  for (const TrapState& place : trace_.trap) {
    for (const TrapState::Choice& choice : place.choices) {
      for (const std::size_t next : choice.outcomes) {
        if (holds_of_step(predicate, place.configuration, choice.step,
                          trace_.trap[next].configuration) == value)
          return true;
      }
    }
  }
  return false;
}

std::optional<std::size_t> Evidence::first(const Expr& predicate, std::size_t from) const {
  for (std::size_t state = from; state <= last(); ++state) {
    if (holds(predicate, state)) return state;
  }
  return std::nullopt;
}

bool Evidence::recurs(const Expr& predicate, bool value) const {
  for (std::size_t state = trace_.loop.value_or(last()); state <= last(); ++state) {
    if (holds(predicate, state) == value) return true;
  }
  return std::any_of(trace_.trap.begin(), trace_.trap.end(), [&](const TrapState& place) {
    return holds(predicate, place.configuration) == value;
  });
}

}  // namespace settle
