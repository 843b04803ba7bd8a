#include "checker/exhaustion/answers/cost.h"

#include "checker/exhaustion/answers/liveness.h"
#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/measure/block_times.h"
#include "checker/exhaustion/measure/first_round.h"
#include "checker/exhaustion/measure/longest.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/reachability.h"
#include "checker/exhaustion/structure/step_condition.h"
#include "checker/exhaustion/structure/tracer.h"

namespace settle::engine {
namespace {

// The least number of rounds after which the target is sure to hold. That depends on exactly where
// each round ends, so it is computed on the product with the round monitor.
Measurement rounds_to_ensure(ExecutionGraph& executions, const Cost& cost) {
  Context& context = executions.context();
  const bool on_steps = cost.kind == Cost::Kind::rounds_until_a_step;
  const Term missing = executions.model().terms().negation(cost.wait.target);
  const StepFilter base = on_steps ? steps_with(executions, missing)
                                   : StepFilter{executions.rules(), executions.graph()};
  const int marks_end = executions.layout(executions.rules()).constraint_marks_end();
  const Product rounds(base.graph, round_monitor(marks_end), executions.starts(), context);
  const NodeSet between = rounds.at_zero(NodeSet::all(base.graph.size));
  const NodeSet late = on_steps ? between : rounds.at_zero(executions.where(missing));
  const NodeSet region = able_to_reach(rounds.graph(base.graph), rounds.nodes(), late, context);

  const Graph counted = confine(rounds.graph(base.graph), region);
  const NodeSet starts = rounds.at_zero(executions.starts()) & region;
  const LongestTimes times(counted, starts, region, {.arrivals = &between}, {}, context);
  if (times.pumps())
    return Measurement::infinite(
        "After any number of rounds, some execution still lacks the target.");
  const std::optional<Node> worst = times.worst(starts);
  if (!worst || times.from(*worst) == 0) return {exactly(1)};
  Walk walk = times.walk(*worst, [&](Node node) { return late.test(node); });
  walk.renumber([&](Node node) { return rounds.base_of(node); });
  return {exactly(std::int64_t{times.from(*worst)} + 1), trace_of(executions, walk, base.rules)};
}

// Null if blocks cannot be used, or do not pay.
std::unique_ptr<LongestTimes> times_by_blocks(ExecutionGraph& executions,
                                              const LivenessSearch& search, const Graph& graph,
                                              const StepReduction& reduction, Unit unit) {
  if (!executions.planner().times_in_blocks(unit, executions.search_scope())) return nullptr;
  Context& context = executions.context();
  const NodeSet region = search.without_target() & executions.scope();
  const auto blocks = blocks_for(executions, reduction, region.count());
  if (!blocks) return nullptr;
  const NodeSet waiting = reached_from(executions, search.roots(), reduction, &region);
  if (unit != Unit::rounds) {
    auto bits = times_in_blocks(*blocks, waiting, unit, graph.programs, reduction.loses_last_moves);
    return bits ? std::make_unique<LongestTimes>(graph, *std::move(bits), unit, context) : nullptr;
  }
  auto times = std::make_unique<LongestTimes>(
      graph, Clock{unit}, executions.fairness(Coins::adversarial).weakened(), context);
  add_nodes_of_worst_rounds(*times, *blocks, search.roots(), waiting);
  return times;
}

// `graph` has the steps that a walk may take.
std::unique_ptr<LongestTimes> longest_times(ExecutionGraph& executions,
                                            const LivenessSearch& search, const Graph& graph,
                                            const StepReduction& reduction, Unit unit) {
  if (auto times = times_by_blocks(executions, search, graph, reduction, unit)) return times;
  auto times = std::make_unique<LongestTimes>(
      graph, Clock{.unit = unit, .all_may_move = reduction.loses_last_moves},
      executions.fairness(Coins::adversarial).weakened(), executions.context());
  NodeSet open = search.without_target();
  times->add(reduction.loses_last_moves ? executions.reduced(reduction) : graph, search.roots(),
             open);
  return times;
}

// Its trace leads to a nearest configuration with that value.
Measurement extreme_value(ExecutionGraph& executions, const Cost& cost) {
  Context& context = executions.context();
  KripkeStructure& structure = executions.structure();
  const NodeSet among = structure.select(cost.wait.target, *executions.configurations());
  const NodeFunction function = structure.space().function_of(cost.value);
  PerWorker<NodeFunction> values(context, [&] { return NodeFunction(function); });
  using Best = std::optional<std::int64_t>;
  const auto improve = [&](Best& best, const Best& value) {
    if (value && (!best || (cost.optimum == Optimum::least ? value < best : value > best)))
      best = value;
  };
  PerWorker<Best> bests(context);
  for_each_node(among, "values", context,
                [&](Node node, int worker) { improve(bests[worker], values[worker](node)); });
  Best best;
  bests.for_each([&](const Best& own) { improve(best, own); });
  if (!best) return {{Amount::Kind::none}};

  const NodeSet attaining =
      executions.lift(keep_if(among, "values", context,
                              [&](Node node, int worker) { return values[worker](node) == best; }));
  return {exactly(*best), trace_of(executions, executions.walk_to(attaining), executions.rules())};
}

// Its trace ends with the last move or message that counts, or goes around a loop that has one.
// Fairness does not matter here: every path extends to a fair execution, and the count does not
// require the target to be reached.
Measurement most_counted_moves(ExecutionGraph& executions, const Cost& cost) {
  Context& context = executions.context();
  const LivenessSearch search(executions, {cost.wait});
  const auto [rules, graph] = counting_graph(executions, cost);
  const NodeSet& region = search.without_target();
  const LongestTimes times(graph, search.roots(), region, {Unit::moves}, {}, context);
  if (!times.pumps()) {
    const std::optional<Node> worst = times.worst(executions.starts());
    if (!worst) return {exactly(0)};
    const Walk walk = times.walk(*worst, [](Node /*node*/) { return true; });
    return {exactly(times.from(*worst)), trace_of(executions, walk, rules)};
  }
  const Acceptance counting = LongestTimes::pumping(Unit::moves, graph.programs);
  const NodeSet cycles = find_accepted(graph, search.roots(), region, counting, context).cycles;
  Walk walk = shortest_walk(confine(graph, region), search.roots(), cycles, context).value();
  const std::size_t entry = walk.edges.size();
  walk.append(accepted_loop(graph, cycles, walk.last(), counting, context));
  Trace trace = trace_of(executions, walk, rules);
  trace.loop = entry;
  trace.pumped = true;
  return {{Amount::Kind::unbounded}, std::move(trace)};
}

}  // namespace

StepFilter counting_graph(ExecutionGraph& executions, const Cost& cost) {
  const bool counts_messages = cost.kind == Cost::Kind::messages;
  StepRules rules = counts_messages ? executions.rules() : rules_observing(executions, cost.value);
  rules.counts_messages = counts_messages;
  Graph graph = executions.graph(rules);
  const MarkLayout layout = executions.layout(rules);
  graph.programs = layout.messages();
  for (const Move move : rules.observed) graph.programs |= layout.observation(move);
  return {rules, graph};
}

Measurement worst_case(ExecutionGraph& executions, const Cost& cost, Coins coins) {
  const LivenessSearch search(executions, {cost.wait});
  const StepReduction reduction = executions.planner().steps_for_longest_path(
      cost.unit, executions.search_scope(), search.target());
  const Graph graph = reduction.serialized && !reduction.loses_last_moves
                          ? executions.reduced(reduction)
                          : executions.graph();
  const auto times = longest_times(executions, search, graph, reduction, cost.unit);
  if (times->pumps() || (times->may_avoid_target() && search.can_avoid_target(coins)))
    return Measurement::infinite();

  if (!times->may_avoid_target()) search.record_emptiness(executions.fairness(Coins::adversarial));
  const std::optional<Node> worst = times->worst(
      cost.wait.begins == Wait::Begins::at_the_start ? executions.starts() : search.roots());
  if (!worst) return {exactly(0)};
  Walk walk{*worst};
  if (!executions.starts().test(*worst))
    walk = executions.walk_to(NodeSet::only(*worst, graph.size));
  const std::size_t focus = walk.edges.size();
  walk.append(times->walk(*worst, [&](Node node) { return !search.without_target().test(node); }));
  Measurement measurement{exactly(times->from(*worst)),
                          trace_of(executions, walk, executions.rules())};
  measurement.trace->focus = focus;
  return measurement;
}

bool target_prevents_blocks(ExecutionGraph& executions, const Cost& cost) {
  if (executions.model().concurrency().one_at_a_time) return false;
  Planner& planner = executions.planner();
  const LivenessSearch search(executions, {cost.wait});
  const Node waiting = (search.without_target() & executions.scope()).count();
  if (!planner.suits_blocks(waiting, executions.space().size())) return false;
  const StepReduction reduction =
      planner.steps_for_longest_path(cost.unit, executions.search_scope(), search.target());
  return blocks_for(executions, reduction, waiting) == nullptr;
}

Measurement measure(ExecutionGraph& executions, const Query& query, double precision) {
  const auto& cost = std::get<Cost>(query.kind);
  switch (cost.kind) {
    case Cost::Kind::longest:
      return worst_case(executions, cost, query.coins);
    case Cost::Kind::expected:
      return expected_time(executions, cost, precision);
    case Cost::Kind::probability:
      return cost.given ? conditional_probability(executions, cost, precision)
                        : probability(executions, cost, precision);
    case Cost::Kind::counted_moves:
    case Cost::Kind::messages:
      return most_counted_moves(executions, cost);
    case Cost::Kind::value:
      return extreme_value(executions, cost);
    case Cost::Kind::rounds_until_stable:
    case Cost::Kind::rounds_until_a_step:
      break;
  }
  return rounds_to_ensure(executions, cost);
}

Trace why_unbounded(ExecutionGraph& executions, const Query& query) {
  const auto& cost = std::get<Cost>(query.kind);
  if (cost.kind == Cost::Kind::expected) return why_infinite(executions, cost);
  const LivenessSearch search(executions, {cost.wait});
  return search.can_avoid_target(query.coins) ? search.counterexample(query.coins)
                                              : search.pump(cost);
}

}  // namespace settle::engine
