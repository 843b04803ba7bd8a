// Answers a claim or a measure from the answers to its cases.
//
// A reduced structure gives the verdict. A counterexample is then looked for in the whole one: in
// all of it if it is small, and else only where the verdict was found.
#include "checker/exhaustion/answers/answer.h"

#include <limits>

#include "checker/exhaustion/answers/cost.h"
#include "checker/exhaustion/answers/liveness.h"
#include "checker/exhaustion/answers/safety.h"

namespace settle::engine {
namespace {

Trace with_bindings(Trace trace, const Query& query) {
  trace.bindings = query.bindings;
  return trace;
}

// The planner may prefer blocks to a quotient. Whether a worst case can use blocks is known only
// once its target has been searched, and if it cannot, the quotient is taken after all.
KripkeStructure& structure_for(StateSpaces& spaces, const std::vector<Query>& cases) {
  Planner& planner = spaces.planner();
  const auto [quotient, prefers_blocks] = planner.quotient_for(cases);
  KripkeStructure& structure = spaces.structure_of(quotient);
  const Cost* cost = prefers_blocks ? std::get_if<Cost>(&cases.front().kind) : nullptr;
  if (cost == nullptr || !target_prevents_blocks(*executions_of(structure, cases.front()), *cost))
    return structure;
  return spaces.structure_of(planner.quotient_for(cases, false).quotient);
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

ClaimResult answer_safety(StateSpaces& spaces, const Question& question,
                          KripkeStructure& structure) {
  const bool counts = question.asks<BadConfiguration>();
  BestTrace best;
  NodeSet counted(counts ? structure.space().size() : 0);
  bool each_found = true;
  for (const Query& query :
       counts ? question.cases : spaces.planner().distinct_cases(question.cases)) {
    if (best.is_final() && !counts) break;
    const std::shared_ptr<ExecutionGraph> executions = executions_of(structure, query);
    NodeSet deciding = deciding_nodes(*executions, query);
    if (deciding.empty()) {
      each_found = false;
      continue;
    }
    if (counts) counted |= executions->project(std::move(deciding));
    if (!best.is_final())
      best.offer(shortest_decision(*executions_of(spaces.for_finite_trace(structure, query), query),
                                   query),
                 query);
  }
  const bool holds = question.wants_witness ? each_found : !best.trace;
  ClaimResult result{.verdict = holds ? Verdict::holds : Verdict::fails};
  if (counts) result.count = structure.space().count(counted);
  if (!question.wants_witness || holds) result.trace = std::move(best.trace);
  return result;
}

// The strongest certainty, up to `at_most`, with which the target is reached.
Certainty certainty_of(const LivenessSearch& search, Certainty at_most) {
  if (at_most == Certainty::certain && !search.can_avoid_target(Coins::adversarial)) return at_most;
  if (at_most >= Certainty::almost_sure && !search.can_avoid_target(Coins::random))
    return Certainty::almost_sure;
  return at_most >= Certainty::possible && search.target_stays_reachable() ? Certainty::possible
                                                                           : Certainty::impossible;
}

ClaimResult answer_step_liveness(const Question& question, KripkeStructure& structure) {
  for (const Query& query : structure.planner().distinct_cases(question.cases)) {
    std::optional<Trace> trace = step_liveness_counterexample(
        *executions_of(structure, query), std::get<FairCycle>(query.kind), query.coins);
    if (trace) return {.verdict = Verdict::fails, .trace = with_bindings(*std::move(trace), query)};
  }
  return {.verdict = Verdict::holds};
}

ClaimResult answer_liveness(StateSpaces& spaces, const Question& question,
                            KripkeStructure& structure) {
  if (std::ranges::any_of(question.cases, &Query::has_step_condition))
    return answer_step_liveness(question, structure);
  const bool graded = has_coins(structure.model().instance().protocol());
  Certainty certainty = Certainty::certain;
  BestTrace best;
  for (const Query& query : spaces.planner().distinct_cases(question.cases)) {
    if (best.is_final() && !graded) break;
    const auto& cycle = std::get<FairCycle>(query.kind);
    const std::shared_ptr<ExecutionGraph> executions = executions_of(structure, query);
    const LivenessSearch search(*executions, cycle);
    bool misses = false;
    if (graded) {
      const Certainty needed =
          query.coins == Coins::random ? Certainty::almost_sure : Certainty::certain;
      const Certainty found =
          certainty_of(search, best.is_final() ? certainty : std::max(certainty, needed));
      certainty = std::min(certainty, found);
      misses = found < needed;
    } else {
      misses = search.can_avoid_target(query.coins);
    }
    if (!misses || best.is_final()) continue;
    KripkeStructure& traced =
        executions->is_globally_fair() ? spaces.for_finite_trace(structure, query) : spaces.whole();
    best.offer(&traced == &structure ? search.counterexample(query.coins)
                                     : LivenessSearch(*executions_of(traced, query), cycle)
                                           .counterexample_from_quotient(search, query.coins),
               query);
  }
  ClaimResult result{.verdict = best.trace ? Verdict::fails : Verdict::holds};
  if (graded) result.certainty = certainty;
  result.trace = std::move(best.trace);
  return result;
}

Measurement measure_case(StateSpaces& spaces, KripkeStructure& structure, const Query& query,
                         double precision) {
  Measurement found = measure(*executions_of(structure, query), query, precision);
  const Cost::Kind kind = std::get<Cost>(query.kind).kind;
  try {
    if (found.unbounded() && (kind == Cost::Kind::longest || kind == Cost::Kind::expected))
      found.trace = why_unbounded(*executions_of(spaces.whole(), query), query);
  } catch (const Unfinished&) {
    // If a limit stops the search for a strategy, the remark explains the result instead.
    if (found.remark.empty()) throw;
  }
  if (found.trace) found.trace->bindings = query.bindings;
  return found;
}

ClaimResult answer_bound(StateSpaces& spaces, const Question& question,
                         KripkeStructure& structure) {
  ClaimResult result{.verdict = Verdict::holds};
  Amount worst{Amount::Kind::exact};
  for (const Query& query : spaces.planner().distinct_cases(question.cases)) {
    Measurement found = measure_case(spaces, structure, query, 0);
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
MeasureResult answer_chance(StateSpaces& spaces, KripkeStructure& structure,
                            const std::vector<Query>& cases, const Cost& pattern, double precision,
                            std::optional<Unfinished>& stopped) {
  const bool is_probability = pattern.kind == Cost::Kind::probability;
  const Optimum optimum = pattern.averaging.extreme(is_probability, pattern.optimum);
  const bool least = optimum == Optimum::least;
  MeasureResult result{.amount = Amount::exact_mean(least ? 1 : 0), .averaging = pattern.averaging};
  if (least && !is_probability) {
    result.amount = {Amount::Kind::none};
    result.explanation = "No configuration is a start of this measure.";
  }
  for (const Query& query : cases) {
    const bool first = &query == cases.data();
    // A case that a limit stops keeps this trivial enclosure.
    Measurement found{{Amount::Kind::enclosure, 0, 0,
                       is_probability ? 1 : std::numeric_limits<double>::infinity(), "", true}};
    try {
      if (!stopped) found = measure_case(spaces, structure, query, precision);
    } catch (const Unfinished& stop) {
      if (first) throw;
      found.stopped = stop;
    }
    if (found.stopped) stopped = found.stopped;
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
MeasureResult answer_exactly(StateSpaces& spaces, KripkeStructure& structure,
                             const std::vector<Query>& cases, const Cost& pattern) {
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
    Measurement found = measure_case(spaces, structure, query, 0);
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

// How far from the faulty processes a program can move.
MeasureResult answer_radius(StateSpaces& spaces, const Question& question) {
  MeasureResult result{.amount = {Amount::Kind::exact}};
  for (const Query& query : question.cases) {
    const std::shared_ptr<ExecutionGraph> executions = executions_of(spaces.whole(), query);
    const auto* cycle = std::get_if<FairCycle>(&query.kind);
    std::optional<Trace> trace =
        cycle != nullptr ? step_liveness_counterexample(*executions, *cycle, query.coins)
                         : step_on_the_way(*executions, std::get<BadStep>(query.kind));
    if (!trace) break;
    result.amount.value = query.bindings.front().number();
    result.trace = with_bindings(*std::move(trace), query);
  }
  return result;
}

}  // namespace

ClaimResult answer_claim(StateSpaces& spaces, const Question& question,
                         std::vector<Warning>& warnings) {
  KripkeStructure& structure = structure_for(spaces, question.cases);
  // This also raises the evaluation errors of every case, before any of them gets a verdict.
  if (std::optional<Warning> warning = vacuity(structure, question))
    warnings.push_back(*std::move(warning));
  if (question.asks<FairCycle>()) return answer_liveness(spaces, question, structure);
  if (question.asks<Cost>()) return answer_bound(spaces, question, structure);
  return answer_safety(spaces, question, structure);
}

MeasureResult answer_measure(StateSpaces& spaces, const Question& question, double precision,
                             std::optional<Unfinished>& stopped) {
  if (question.is_radius) return answer_radius(spaces, question);
  const std::vector<Query> cases = spaces.planner().distinct_cases(question.cases);
  KripkeStructure& structure = structure_for(spaces, cases);
  for (const Query& query : cases) executions_of(structure, query);  // raises their errors

  const auto& pattern = std::get<Cost>(question.pattern);
  if (pattern.is_of_chance())
    return answer_chance(spaces, structure, cases, pattern, precision, stopped);
  return answer_exactly(spaces, structure, cases, pattern);
}

}  // namespace settle::engine
