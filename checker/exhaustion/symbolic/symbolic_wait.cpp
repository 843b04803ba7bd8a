#include "checker/exhaustion/symbolic/symbolic_wait.h"

#include <algorithm>

#include "checker/exhaustion/measure/longest.h"
#include "checker/exhaustion/symbolic/symbolic_times.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

SymbolicWait::SymbolicWait(const SymbolicExecutions& executions, const FairCycle& query)
    : executions_(executions),
      query_(query),
      graph_(executions.graph),
      without_target_(executions.scope),
      roots_(query.wait.begins == Wait::Begins::at_the_start
                 ? executions.starts
                 : executions.where(query.wait.trigger)),
      waiting_(executions.scope) {
  if (query.on_steps) {
    graph_ = executions.where_steps(graph_.space().model().terms().negation(query.wait.target));
  } else {
    without_target_ -= executions.where(query.wait.target);
  }
  roots_ &= without_target_;
  if (!query.target_must_last) waiting_ = graph_.reached_from(roots_, without_target_);
}

// The nodes without the target, from which it cannot be reached or cannot come to last.
DiagramSet SymbolicWait::doomed() const {
  const DiagramSet& scope = executions_.scope;
  const DiagramSet goals =
      scope -
      (query_.target_must_last ? graph_.leading_to(without_target_, scope) : without_target_);
  return (waiting_ & without_target_) - graph_.leading_to(goals, scope);
}

DiagramSet SymbolicWait::ends_without_target() const {
  return executions_.structure.select(graph_.space().model().may_end(graph_.choice().environment),
                                      waiting_ & without_target_);
}

std::optional<SymbolicHull> SymbolicWait::hull(Coins coins) const {
  graph_.space().context().begin_pass("cycles, on diagrams", 0);
  return hull_of(graph_, waiting_, Acceptance::of_daemon(graph_.layout(), coins),
                 query_.target_must_last ? std::optional(without_target_) : std::nullopt);
}

bool SymbolicWait::can_avoid_target(Coins coins) {
  if (!has_end_or_cycle()) return false;
  if (!cycles_ || coins == Coins::adversarial || !graph_.space().model().has_coins()) return true;
  if (!hull(coins)) return false;
  // The graph lacks the outcomes that meet the target, so a choice may only seem to stay.
  if (query_.on_steps) throw BeyondDiagrams{"the claim on steps depends on how the coins fall"};
  if (!cycles_->lossy_links.empty()) throw BeyondDiagrams{"both coins and lossy links matter"};
  return true;
}

bool SymbolicWait::has_end_or_cycle() {
  if (ends_) return !ends_->empty() || cycles_;
  const Model& model = graph_.space().model();
  if (model.daemon().fairness == Fairness::global) return !ends_.emplace(doomed()).empty();

  const bool environment = graph_.choice().environment;
  DiagramSet ends = ends_without_target();
  if (query_.on_steps) ends -= executions_.where(at_rest(model.terms(), query_.wait.target));
  if (!ends_.emplace(ends).empty()) return true;

  // Two claims often wait in the same nodes, such as those for `legitimate` and `terminal`.
  auto& transient = executions_.structure.transient_sets();
  const auto has_them = [&](const auto& known) {
    return known.first == environment && (waiting_ & without_target_) == waiting_ &&
           (waiting_ - known.second).empty();
  };
  if (roots_.empty() || std::ranges::any_of(transient, has_them)) return false;
  cycles_ = hull(Coins::adversarial);
  if (!cycles_ && !query_.on_steps && !query_.target_must_last) {
    if (transient.size() == tuning::cached_executions) transient.erase(transient.begin());
    transient.emplace_back(environment, waiting_);
  }
  return cycles_.has_value();
}

// Puts in front of a walk how an execution comes to wait at its first node.
SymbolicWait::Stem SymbolicWait::stem_before(SymbolicWalk walk) const {
  walk.walk_from(graph_, roots_, waiting_);
  Stem stem{executions_.walk_to(graph_.space().only(walk.states.front()))};
  stem.wait_begins = stem.walk.steps.size();
  stem.walk.append(walk);
  return stem;
}

// A short walk from a start to one of the places, on which the wait has begun and not ended.
SymbolicWait::Stem SymbolicWait::stem_to(const DiagramSet& places) const {
  if (query_.wait.begins == Wait::Begins::at_the_start)
    return {shortest_walk(graph_, roots_, places, waiting_)};
  const DiagramSet goals = places & without_target_;
  Stem stem{executions_.walk_to(query_.wait.begins == Wait::Begins::anywhere
                                    ? goals
                                    : roots_ & graph_.leading_to(goals, waiting_))};
  stem.wait_begins = stem.walk.steps.size();
  stem.walk.walk_into(graph_, goals, waiting_);
  return stem;
}

Trace SymbolicWait::lasso(SymbolicHull hull, bool focuses_on_the_wait) const {
  keep_one_component(hull);
  auto [walk, wait_begins] = stem_to(hull.nodes);
  const std::size_t entry = walk.steps.size();
  walk.append(accepted_loop(hull, walk.states.back()));
  Trace trace = executions_.trace_of(walk);
  trace.loop = entry;
  trace.focus = focuses_on_the_wait ? wait_begins : entry;
  return trace;
}

Trace SymbolicWait::counterexample(Coins coins) {
  if (cycles_ && coins == Coins::random)
    throw BeyondDiagrams{"a trap has to list each of its configurations"};
  graph_.space().context().begin_pass("a trace, on diagrams", 0);
  const bool focuses_on_the_wait =
      query_.on_steps || query_.wait.begins == Wait::Begins::at_the_trigger;
  if (cycles_) return lasso(*cycles_, focuses_on_the_wait);
  const Stem stem = stem_to(ends_.value());
  Trace trace = executions_.trace_of(stem.walk);
  if (focuses_on_the_wait) trace.focus = stem.wait_begins;
  return trace;
}

// Goes around a cycle that takes time. If the cost has a small limit, it is a finite trace that
// goes around until it is past that limit.
Trace SymbolicWait::pump(const SymbolicGraph& graph, const Cost& cost, MarkSet counted) const {
  Trace trace = lasso(
      hull_of(graph, waiting_, LongestTimes::pumping(cost.unit, counted), std::nullopt).value(),
      cost.kind == Cost::Kind::longest);
  trace.pumped = !cost.limit || *cost.limit > tuning::longest_unrolled_bound;
  if (trace.pumped) return trace;

  const Model& model = graph.space().model();
  const std::size_t entry = *std::exchange(trace.loop, std::nullopt);
  const std::size_t period = trace.steps.size() - entry;
  const auto marks_at = [&](std::size_t i) {
    if (i == trace.steps.size()) {
      trace.steps.push_back(Step(trace.steps[i - period]));
      trace.states.push_back(Configuration(trace.states[i + 1 - period]));
    }
    StepMarks marks{.moved = graph.marks_of(trace.steps[i])};
    Moves moves;
    for (const int actor : graph.layout().actors()) {
      model.find_moves(actor, model.encode(trace.states[i]), moves);
      for (const Moves::Outcome& outcome : moves.outcomes)
        marks.enabled |= graph.layout().marks_of(actor, outcome.action);
    }
    marks.enabled &= graph.layout().constraints();
    return marks;
  };
  trace.steps.resize(steps_past_bound(trace.focus, marks_at, cost.unit, counted, *cost.limit));
  trace.states.resize(trace.steps.size() + 1);
  return trace;
}

Measurement SymbolicWait::worst_case(const Cost& cost) {
  SymbolicSpace& space = graph_.space();
  space.context().begin_pass("longest paths, on diagrams", 0);
  const bool counts_moves = cost.kind == Cost::Kind::counted_moves;
  const std::vector<Move> observed =
      counts_moves ? moves_read(space.model().terms(), cost.value) : std::vector<Move>();
  const SymbolicGraph graph = executions_.structure.graph(graph_.choice().environment, observed);
  MarkSet counted = counts_moves ? MarkSet() : graph.layout().programs();
  for (const Move move : observed) counted |= graph.layout().observation(move);

  if (waiting_.empty()) {
    if (cost.wait.begins != Wait::Begins::at_the_start || executions_.starts.empty())
      return {exactly(0)};
    return {exactly(0), executions_.trace_of(SymbolicWalk(space.least(executions_.starts)))};
  }
  std::optional<LongestWalk> longest = longest_walk(graph, waiting_, cost.unit, counted);
  if (!longest) return Measurement::shown_infinite(pump(graph, cost, counted));
  if (!counts_moves)
    longest->walk.walk_into(graph_, executions_.scope - without_target_, executions_.scope);
  const Stem stem = stem_before(std::move(longest->walk));
  Trace trace = executions_.trace_of(stem.walk);
  if (!counts_moves) trace.focus = stem.wait_begins;
  return {exactly(longest->time), std::move(trace)};
}

}  // namespace settle::engine
