// Answers a claim or a measure from the answers to its cases.
#include "checker/exhaustion/answers/answer.h"

#include <fmt/core.h>

#include <limits>

namespace settle::engine {
namespace {

Trace with_bindings(Trace trace, const Query& query) {
  trace.bindings = query.bindings;
  return trace;
}

// Keeps the best counterexample of several cases: a finite one before a lasso, and the shortest.
class BestTrace {
 public:
  // Whether no later case can give a better one.
  bool is_final() const { return trace && (!is_finite(*trace) || length(*trace) <= least_); }
  void offer(Trace other, const Query& query) {
    // Of a finite trace with a nested claim, only the part up to its focus counts.
    ends_at_focus_ = std::holds_alternative<BadConfiguration>(query.kind);
    least_ = std::holds_alternative<BadStep>(query.kind) ? 1 : 0;
    if (!trace || (is_finite(other) && length(other) < length(*trace)))
      trace = with_bindings(std::move(other), query);
  }

  std::optional<Trace> trace;

 private:
  static bool is_finite(const Trace& trace) { return !trace.loop && trace.trap.empty(); }
  std::size_t length(const Trace& of) const { return ends_at_focus_ ? of.focus : of.steps.size(); }

  bool ends_at_focus_ = false;
  std::size_t least_ = 0;
};

// Also raises the evaluation errors of every case, before any of them gets a verdict.
std::optional<Warning> vacuity(Solver& solver, const Question& question) {
  const char* reason = "its `forall` has no case";
  for (const Query& query : question.cases) {
    const std::unique_ptr<Case> executions = solver.open(query);
    if (reason == nullptr) continue;
    if (!executions->has_start()) {
      reason = "no reachable configuration meets its `from`";
    } else {
      const bool is_met = query.premise == true_term || executions->comes_to(query.premise);
      reason = is_met ? nullptr : question.vacuity;
    }
  }
  if (reason == nullptr || (question.wants_witness && !question.cases.empty())) return std::nullopt;
  return Warning{fmt::format("'{}' holds vacuously: {}", question.name, reason), question.span};
}

ClaimResult answer_safety(Solver& solver, Planner& planner, const Question& question) {
  const bool counts = question.asks<BadConfiguration>();
  BestTrace best;
  bool each_found = true;
  for (const Query& query : counts ? question.cases : planner.distinct_cases(question.cases)) {
    if (best.is_final() && !counts) break;
    const std::unique_ptr<Case> executions = solver.open(query);
    if (!executions->is_decided()) {
      each_found = false;
    } else if (!best.is_final()) {
      best.offer(executions->shortest_decision(), query);
    }
  }
  const bool holds = question.wants_witness ? each_found : !best.trace;
  ClaimResult result{.verdict = holds ? Verdict::holds : Verdict::fails};
  if (counts) result.count = solver.bad_configurations();
  if (!question.wants_witness || holds) result.trace = std::move(best.trace);
  return result;
}

// The strongest certainty, up to `at_most`, with which the target is reached.
Certainty certainty_of(Case& search, Certainty at_most) {
  if (at_most == Certainty::certain && !search.can_avoid_target(Coins::adversarial)) return at_most;
  if (at_most >= Certainty::almost_sure && !search.can_avoid_target(Coins::random))
    return Certainty::almost_sure;
  return at_most >= Certainty::possible && search.target_stays_reachable() ? Certainty::possible
                                                                           : Certainty::impossible;
}

ClaimResult answer_liveness(Solver& solver, Planner& planner, const Question& question) {
  const bool on_steps = std::ranges::any_of(question.cases, &Query::has_step_condition);
  const bool graded = !on_steps && has_coins(planner.model().instance().protocol());
  Certainty certainty = Certainty::certain;
  BestTrace best;
  for (const Query& query : planner.distinct_cases(question.cases)) {
    if (on_steps ? best.trace.has_value() : best.is_final() && !graded) break;
    const std::unique_ptr<Case> search = solver.open(query);
    if (!on_steps && planner.every_walk_ends(query.environment) && !search->may_end_waiting())
      continue;
    bool misses = false;
    if (graded) {
      const Certainty needed =
          query.coins == Coins::random ? Certainty::almost_sure : Certainty::certain;
      const Certainty found =
          certainty_of(*search, best.is_final() ? certainty : std::max(certainty, needed));
      certainty = std::min(certainty, found);
      misses = found < needed;
    } else {
      misses = search->can_avoid_target(query.coins);
    }
    if (misses && !best.is_final()) best.offer(search->counterexample(), query);
  }
  ClaimResult result{.verdict = best.trace ? Verdict::fails : Verdict::holds};
  if (graded) result.certainty = certainty;
  result.trace = std::move(best.trace);
  return result;
}

Measurement measure_case(Solver& solver, const Query& query, double precision) {
  Measurement found = solver.open(query)->measure(precision);
  if (found.trace) found.trace->bindings = query.bindings;
  return found;
}

ClaimResult answer_bound(Solver& solver, Planner& planner, const Question& question) {
  ClaimResult result{.verdict = Verdict::holds};
  Amount worst{Amount::Kind::exact};
  for (const Query& query : planner.distinct_cases(question.cases)) {
    Measurement found = measure_case(solver, query, 0);
    const bool fails = found.unbounded() || found.amount.value > std::get<Cost>(query.kind).limit;
    const bool worse = found.unbounded() || found.amount.value > worst.value;
    if (worse) worst = found.amount;
    const bool holds_so_far = result.verdict == Verdict::holds;
    if (found.trace && (fails ? holds_so_far || worse : holds_so_far && (worse || !result.trace)))
      result.trace = std::move(found.trace);
    if (fails) result.verdict = Verdict::fails;
    if (found.unbounded()) break;
  }
  result.worst_case = worst;
  return result;
}

// Takes the same minimum or maximum over the cases as over the starts. A minimum is unbounded only
// if it is so in every case that has a start.
MeasureResult answer_chance(Solver& solver, const std::vector<Query>& cases, const Cost& pattern,
                            double precision, std::optional<Unfinished>& stopped) {
  const bool is_probability = pattern.kind == Cost::Kind::probability;
  const Optimum optimum = pattern.averaging.extreme(is_probability, pattern.optimum);
  const bool least = optimum == Optimum::least;
  MeasureResult result{.amount = Amount::exact_mean(least ? 1 : 0), .averaging = pattern.averaging};
  if ((least && !is_probability) || pattern.given) {
    result.amount = {Amount::Kind::none};
    result.explanation = pattern.given ? "No execution meets the condition after `given`."
                                       : "No configuration is a start of this measure.";
  }
  for (const Query& query : cases) {
    const bool first = &query == cases.data();
    // A case that a limit stops keeps this trivial enclosure.
    Measurement found{{Amount::Kind::enclosure, 0, 0,
                       is_probability ? 1 : std::numeric_limits<double>::infinity(), "", true}};
    try {
      if (!stopped) found = measure_case(solver, query, precision);
    } catch (const Unfinished& stop) {
      if (first) throw;
      found.stopped = stop;
    }
    if (found.stopped) stopped = found.stopped;
    if (found.amount.kind == Amount::Kind::unknown)
      return {.explanation = found.remark, .averaging = pattern.averaging};
    const bool replaces = first || result.amount.kind != Amount::Kind::enclosure;
    if (found.amount.kind == Amount::Kind::none || (least && found.unbounded() && !replaces))
      continue;
    const bool worse =
        replaces || found.unbounded() ||
        (least ? found.amount.high < result.amount.high : found.amount.low > result.amount.low);
    if (worse || !result.trace) result.trace = std::move(found.trace);
    result.explanation = found.remark;
    result.amount = replaces || found.unbounded()
                        ? found.amount
                        : extreme_of(result.amount, found.amount, optimum);
    if (found.unbounded() && !least) return result;
  }
  if (stopped) result.trace.reset();
  if (result.amount.partial) result.explanation = stopped.value().what();
  return result;
}

// The worst case over the cases or, for a value, its optimum.
MeasureResult answer_exactly(Solver& solver, const std::vector<Query>& cases, const Cost& pattern) {
  using enum Cost::Kind;
  const bool seeks_least = pattern.kind == value && pattern.optimum == Optimum::least;
  const bool counts_from_one =
      pattern.kind == rounds_until_stable || pattern.kind == rounds_until_a_step;
  MeasureResult result{.amount = {Amount::Kind::exact, counts_from_one ? 1 : 0}};
  if (pattern.kind == value) {
    result.amount.kind = Amount::Kind::none;
    result.explanation = "No configuration meets its condition.";
  }
  for (const Query& query : cases) {
    Measurement found = measure_case(solver, query, 0);
    if (found.amount.kind == Amount::Kind::none) continue;
    const std::int64_t own = found.amount.value;
    const std::int64_t old = result.amount.value;
    const bool is_first = result.amount.kind == Amount::Kind::none;
    const bool is_better = seeks_least ? own < old : own > old;
    if (is_first || is_better || found.unbounded() || (own == old && !result.trace))
      result = {result.measure, found.amount, std::move(found.trace), found.remark};
    if (found.unbounded()) break;
  }
  return result;
}

}  // namespace

ClaimResult answer_claim(Solver& solver, Planner& planner, const Question& question,
                         std::vector<Warning>& warnings) {
  if (std::optional<Warning> warning = vacuity(solver, question))
    warnings.push_back(*std::move(warning));
  if (question.asks<FairCycle>()) return answer_liveness(solver, planner, question);
  if (question.asks<Cost>()) return answer_bound(solver, planner, question);
  return answer_safety(solver, planner, question);
}

MeasureResult answer_measure(Solver& solver, const Question& question, double precision,
                             std::optional<Unfinished>& stopped) {
  for (const Query& query : question.cases) solver.open(query);  // raises their errors
  const auto& pattern = std::get<Cost>(question.pattern);
  if (pattern.is_of_chance())
    return answer_chance(solver, question.cases, pattern, precision, stopped);
  return answer_exactly(solver, question.cases, pattern);
}

}  // namespace settle::engine
