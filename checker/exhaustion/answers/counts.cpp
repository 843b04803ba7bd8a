#include "checker/exhaustion/answers/counts.h"

#include "checker/exhaustion/answers/liveness.h"
#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/measure/longest.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/tracer.h"

namespace settle::engine {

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
  const Walk walk =
      shortest_walk(executions.graph(), executions.starts(), attaining, context).value();
  Measurement measurement;
  measurement.amount = {Amount::Kind::exact, *best};
  measurement.trace = trace_of(executions, walk, executions.rules());
  measurement.trace->focus = walk.edges.size();
  return measurement;
}

StepFilter counting_graph(ExecutionGraph& executions, const Cost& cost) {
  const StepRules rules = rules_observing(executions, cost.value);
  Graph graph = executions.graph(rules);
  const MarkLayout layout = executions.layout(rules);
  graph.programs = {};
  for (const Move move : rules.observed) graph.programs |= layout.observation(move);
  return {rules, graph};
}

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
    if (!worst) return {{Amount::Kind::exact}};
    const Walk walk = times.walk(*worst, [](Node /*node*/) { return true; });
    return {{Amount::Kind::exact, times.from(*worst)}, trace_of(executions, walk, rules)};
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

}  // namespace settle::engine
