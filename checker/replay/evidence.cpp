#include "checker/replay/evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "checker/replay/replay.h"
#include "core/base/words.h"
#include "core/language/build.h"
#include "core/semantics/bound.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/steps.h"

namespace settle {

Evidence::Evidence(const Instance& instance, const Daemon& daemon, const Scope& scope,
                   const Trace& trace)
    : TraceReader(instance, daemon, scope, trace), execution_(from_checked_start()) {
  if (trace.focus > last()) throw Rejected("the trace's focus is past its last state");
  if (trace.pumped && is_finite()) throw Rejected("the trace has no loop to repeat");
  if (trace.loop) check_loop(*trace.loop);
  if (trace.trap.empty()) return;
  if (trace.loop) throw Rejected("the trace has both a loop and a trap");
  if (trace.trap[0].configuration != trace.states.back()) {
    throw Rejected("the trap does not begin in the last state");
  }
  rules().check_trap(trace.trap, execution_.final_counters(), !trace.pumped);
}

void Evidence::check_bindings() const {
  if (trace_.bindings.size() != scope_.forall.size()) {
    throw Rejected(fmt::format("the trace gives {} values for {} `forall` prefixes",
                               trace_.bindings.size(), scope_.forall.size()));
  }
  std::vector<Value> frame;
  for (const Binder& binder : scope_.forall) {
    const Value set = evaluate_constant(instance_, *binder.set, frame);
    const Value& value = trace_.bindings[frame.size()];
    if (std::find(set.items().begin(), set.items().end(), value) == set.items().end()) {
      throw Rejected(fmt::format("the trace's value of `{}` is not in its set", binder.name));
    }
    frame.push_back(value);
  }
}

// The start comes first: an error in the model counts only in a configuration that is reachable.
Execution Evidence::from_checked_start() const {
  check_bindings();
  const Path& beginning = trace_.approach ? *trace_.approach : trace_;
  if (beginning.states.empty() || trace_.states.empty()) throw Rejected("the trace has no state");
  if (trace_.approach && !scope_.from && !scope_.without_environment) {
    throw Rejected("the trace has an approach, but the claim starts in initial configurations");
  }
  const std::string suffix = trace_.approach ? " of the approach" : "";
  rules().check_configuration(beginning.states[0], "the first state" + suffix);
  if (protocol().initial &&
      !holds_in(instance_, daemon_, *protocol().initial, beginning.states[0])) {
    throw Rejected(fmt::format("the first state{} is not initial", suffix));
  }
  if (trace_.approach) {
    const Execution approach({instance_, daemon_}, beginning, suffix);
    if (beginning.states[approach.last()] != trace_.states[0]) {
      throw Rejected("the approach does not end in the first state");
    }
  }
  if (scope_.from && !holds(*scope_.from, 0)) {
    throw Rejected(fmt::format("the first state does not meet {}", text(*scope_.from)));
  }
  return {rules(), trace_};
}

void Evidence::check_loop(std::size_t loop) const {
  if (loop >= last()) throw Rejected("the loop has no step");
  if (trace_.states[loop] != trace_.states.back()) {
    throw Rejected(fmt::format("{} does not lead back to the state before {}",
                               name_of_step(last() - 1), name_of_step(loop)));
  }
  execution_.check_bound_for_ever(loop);
  if (!trace_.pumped) {
    rules().check_fairness(execution_.recurrence(trace_, loop),
                           "the loop from " + name_of_step(loop));
  }
}

bool TraceReader::holds(const Expr& predicate, const Configuration& configuration) const {
  return holds_in(instance_, daemon_, predicate, configuration, trace_.bindings);
}

bool TraceReader::holds(const Expr& predicate, std::size_t state) const {
  return holds(predicate, trace_.states[state]);
}

bool TraceReader::holds_of_step(const Expr& predicate, std::size_t step) const {
  return holds_of_step(predicate, trace_.states[step], trace_.steps[step], trace_.states[step + 1]);
}

bool TraceReader::holds_of_step(const Expr& predicate, const Configuration& before,
                                const Step& step, const Configuration& after) const {
  return truth_of(
      evaluate_step(instance_, daemon_, predicate, before, step, after, trace_.bindings),
      predicate);
}

std::int64_t TraceReader::bound_of(const Claim& claim) const {
  return settle::bound_of(instance_, *claim.within, trace_.bindings);
}

std::size_t TraceReader::deciding_state(const Expr& predicate, bool value) const {
  const bool goes_on = trace_.focus < last() && has_nested_claim(protocol(), predicate) &&
                       holds(predicate, trace_.focus) == value;
  return goes_on ? trace_.focus : last();
}

std::optional<std::size_t> TraceReader::lucky_step() const {
  for (std::size_t step = loop_start(); step < last(); ++step) {
    if (!can_lead_to(instance_, trace_.states[step], trace_.steps[step], trace_.states[step + 1],
                     /*surely=*/true))
      return step;
  }
  return std::nullopt;
}

std::string TraceReader::text(const Expr& expr) const {
  constexpr std::size_t max_length = 100;
  if (expr.kind == ExprKind::legitimate || &expr == protocol().legitimate.get()) {
    return "`legitimate`";
  }
  if (!expr.span.source) return "the condition";
  std::string shown;
  for (const std::string_view line : words::split(text_of(expr.span), "\r\n")) {
    for (const std::string_view word : words::split(line.substr(0, line.find('#')), " \t")) {
      if (word.empty()) continue;
      if (shown.size() > max_length) return fmt::format("`{} ...`", shown);
      shown += fmt::format("{}{}", shown.empty() ? "" : " ", word);
    }
  }
  return fmt::format("`{}`", shown);
}

}  // namespace settle
