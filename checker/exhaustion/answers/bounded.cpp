#include "checker/exhaustion/answers/bounded.h"

#include "checker/exhaustion/answers/liveness.h"
#include "checker/exhaustion/answers/safety.h"
#include "checker/exhaustion/measure/longest.h"
#include "checker/exhaustion/monitor/least_counters.h"
#include "checker/exhaustion/monitor/sure_fairness.h"
#include "checker/exhaustion/structure/tracer.h"

namespace settle::engine {
namespace {

FairCycle cycle_of(const Query& query) {
  const Cost* cost = std::get_if<Cost>(&query.kind);
  return cost != nullptr ? FairCycle{cost->wait} : std::get<FairCycle>(query.kind);
}

// It is null if they say nothing of the query.
std::shared_ptr<ExecutionGraph> without_bound(ExecutionGraph& executions, const Query& query) {
  if (!executions.planner().may_drop_the_bound(query)) return nullptr;
  return executions.structure().executions(executions.sources(), executions.environment(), false);
}

bool may_avoid_target_without_bound(ExecutionGraph& executions, const Query& query, Coins coins) {
  const std::shared_ptr<ExecutionGraph> loose = without_bound(executions, query);
  if (!loose) return true;
  const FairCycle cycle = cycle_of(query);
  if (query.has_step_condition())
    return step_liveness_counterexample(*loose, cycle, coins).has_value();
  const LivenessSearch search(*loose, cycle);
  if (!search.can_avoid_target(coins)) return false;
  if (coins == Coins::adversarial) return true;
  Acceptance acceptance = loose->fairness(coins);
  if (cycle.target_must_last) acceptance.recurrent = &search.without_target();
  const AcceptedNodes accepted =
      find_accepted(loose->graph(), search.roots(),
                    cycle.target_must_last ? loose->scope() : search.without_target(), acceptance,
                    loose->context());
  return !accepted.ends.empty() ||
         may_be_surely_fair(loose->graph(), accepted.cycles, loose->context());
}

// The first result that search(executions) has under a tighter daemon, or else under the given one.
template <class Search>
auto from_the_tightest(ExecutionGraph& executions, const Search& search) {
  for (const int bound : executions.planner().tighter_bounds(executions.sources()->count())) {
    ExecutionGraph tighter(executions.structure(), executions.sources(), executions.environment(),
                           bound);
    if (auto found = search(tighter)) return found;
  }
  return search(executions);
}

struct TimedWalk {
  Walk walk;
  std::int64_t time = 0;
};

// The times without the bound say how far each edge falls short of the worst case. There is no
// result if those times are unbounded. Each execution must leave the region.
std::optional<TimedWalk> longest_wait(ExecutionGraph& loose, const Graph& graph,
                                      const NodeSet& roots, const NodeSet& region, Clock clock) {
  const LongestTimes times(graph, roots, region, clock, {}, loose.context());
  if (times.pumps()) return std::nullopt;
  const std::uint32_t most = times.from(times.worst(roots).value());
  const auto of_start = [&](Node node) { return most - times.from(node); };
  const auto of_edge = [&](Node node, Walk::Edge edge) {
    const int time = clock.arrivals != nullptr
                         ? static_cast<int>(clock.arrivals->test(edge.target))
                         : time_of_step(clock.unit, edge.moved & graph.programs);
    return times.from(node) - time - times.from(edge.target);
  };
  auto found = longest_walk_within_bound(graph, loose.model().concurrency().bound, roots, region,
                                         {of_start, of_edge}, loose.context());
  if (!found) return std::nullopt;
  return TimedWalk{std::move(found->first), most - found->second};
}

// One round begins at the root, and another wherever one ends before the target.
std::optional<TimedWalk> longest_wait_in_rounds(ExecutionGraph& loose,
                                                const LivenessSearch& search) {
  const Graph until_target = with_steps_from(loose.graph(), search.without_target());
  const Product rounds(until_target,
                       round_monitor(loose.layout(loose.rules()).constraint_marks_end()),
                       search.roots(), loose.context());
  const NodeSet between = rounds.at_zero(search.without_target());
  std::optional<TimedWalk> found =
      longest_wait(loose, rounds.graph(until_target), rounds.at_zero(search.roots()),
                   rounds.lift(search.without_target()), {.arrivals = &between});
  if (!found) return std::nullopt;
  found->walk.renumber([&](Node node) { return rounds.base_of(node); });
  ++found->time;
  return found;
}

}  // namespace

bool may_find_without_bound(ExecutionGraph& executions, const Query& query) {
  const std::shared_ptr<ExecutionGraph> loose = without_bound(executions, query);
  return !loose || !deciding_nodes(*loose, query).empty();
}

bool can_avoid_target_within_bound(ExecutionGraph& executions, const Query& query, Coins coins) {
  return may_avoid_target_without_bound(executions, query, coins) &&
         from_the_tightest(executions, [&](ExecutionGraph& allowed) {
           return LivenessSearch(allowed, cycle_of(query)).can_avoid_target(coins);
         });
}

std::optional<Trace> counterexample_within_bound(ExecutionGraph& executions, const Query& query) {
  if (!may_avoid_target_without_bound(executions, query, query.coins)) return std::nullopt;
  const FairCycle cycle = cycle_of(query);
  return from_the_tightest(executions, [&](ExecutionGraph& allowed) -> std::optional<Trace> {
    if (query.has_step_condition())
      return step_liveness_counterexample(allowed, cycle, query.coins);
    const LivenessSearch search(allowed, cycle);
    if (!search.can_avoid_target(query.coins)) return std::nullopt;
    return search.counterexample(query.coins);
  });
}

// A wait that begins at a start is longest with the counters at zero.
std::optional<Measurement> worst_case_within_bound(ExecutionGraph& executions, const Query& query) {
  if (executions.planner().takes_all_counters(executions.sources()->count())) return std::nullopt;
  const std::shared_ptr<ExecutionGraph> loose = without_bound(executions, query);
  if (!loose) return std::nullopt;
  if (can_avoid_target_within_bound(executions, query, query.coins)) return Measurement::infinite();
  const LivenessSearch search(*loose, cycle_of(query));
  if (search.roots().empty() || !(search.roots() - loose->starts()).empty()) return std::nullopt;
  const Unit unit = std::get<Cost>(query.kind).unit;
  const std::optional<TimedWalk> found =
      unit == Unit::rounds
          ? longest_wait_in_rounds(*loose, search)
          : longest_wait(*loose, loose->graph(), search.roots(), search.without_target(), {unit});
  if (!found) return std::nullopt;
  Trace trace = trace_of(*loose, found->walk, loose->rules());
  trace.focus = 0;
  return Measurement{{Amount::Kind::exact, found->time}, std::move(trace)};
}

}  // namespace settle::engine
