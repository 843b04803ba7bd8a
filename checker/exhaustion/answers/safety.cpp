#include "checker/exhaustion/answers/safety.h"

#include <functional>
#include <numeric>

#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/reachability.h"
#include "checker/exhaustion/structure/step_condition.h"
#include "checker/exhaustion/structure/tracer.h"
#include "checker/exhaustion/tuning.h"
#include "core/base/supervision.h"

namespace settle::engine {
namespace {

// The bad steps are the edges of the graph from a source to a target.
struct BadEdges {
  NodeSet nodes_with_one(Context& context) const {
    return with_edge_into(graph, sources, targets, context);
  }

  StepRules rules;  // under which the marks are made, and without the reduction
  Graph graph;
  NodeSet sources;
  NodeSet targets;
};

BadEdges bad_edges(ExecutionGraph& executions, const BadStep& bad, const StepReduction& reduction) {
  const StepFilter filter = bad.step
                                ? steps_with(executions, *bad.step)
                                : StepFilter{executions.rules(), executions.reduced(reduction)};
  return {filter.rules, filter.graph, executions.where(bad.before) & executions.scope(),
          executions.where(bad.after)};
}

// Among the first few nodes, the one with the fewest enabled programs, which is easiest to read.
std::optional<Node> with_fewest_enabled(const Graph& graph, const NodeSet& nodes) {
  const Expander expand = graph.expander(Coins::adversarial);
  std::optional<std::pair<int, Node>> best;
  std::size_t work = 0;
  for (Node node = 0;
       work < tuning::edges_for_a_start && (node = nodes.next(node, graph.size)) < graph.size;
       ++node) {
    const Steps& steps = expand(node);
    work += steps.size + 1;
    const std::pair found((steps.enabled & graph.programs).count(), node);
    best = std::min(best.value_or(found), found);
  }
  return best ? std::optional(best->second) : std::nullopt;
}

// Makes the walk longer by the execution that decides a nested claim, and so on inwards. It stops
// where the walk's own rules, which may lack the applications or have used up the daemon's bound,
// do not allow one.
void show_nested_causes(ExecutionGraph& executions, Walk& walk, Term condition) {
  const Model& model = executions.model();
  const auto holds = [&](Term term) {
    const Node here = executions.configuration_of(walk.last());
    return !executions.structure()
                .select(term, NodeSet::only(here, executions.space().size()))
                .empty();
  };
  while (const auto claim = nested_cause(model.terms(), condition, holds)) {
    condition = claim->possibly ? claim->body : model.terms().negation(claim->body);
    StepRules rules = executions.rules();
    rules.environment = rules.environment && !claim->without_environment;
    const Graph graph = executions.graph(rules);
    const NodeSet start = NodeSet::only(walk.last(), graph.size);
    const NodeSet goals = executions.lift(executions.structure().select(
        condition, executions.project(reach(graph, start, executions.context()))));
    const std::optional<Walk> further = shortest_walk(graph, start, goals, executions.context());
    if (!further) return;
    walk.append(*further);
  }
}

Trace trace_with_nested_causes(ExecutionGraph& executions, Walk walk, Term condition) {
  if (!executions.keeps_the_bound()) {
    // The counters were left out because the walk has no step. The steps to come need them.
    const auto start =
        std::make_shared<NodeSet>(NodeSet::only(walk.start, executions.graph().size));
    const auto bounded = executions.structure().executions(start, executions.environment());
    return trace_with_nested_causes(*bounded, {bounded->starts().least().value()}, condition);
  }
  const std::size_t focus = walk.edges.size();
  show_nested_causes(executions, walk, condition);
  Trace trace = trace_of(executions, walk, executions.rules());
  trace.focus = focus;
  return trace;
}

// The bad edge with the fewest marks. Applications have no marks, so ties go to the edge that
// changes the fewest cells.
Walk::Edge simplest_bad_edge(ExecutionGraph& executions, const BadEdges& bad, Node source) {
  const Expander expand = bad.graph.expander(Coins::adversarial);
  const Steps& steps = expand(source);
  const auto is_bad = [&](std::size_t i) { return bad.targets.test(steps.target[i]); };
  Walk::Edge best = with_fewest_marks(steps, is_bad).value();
  const Digits before = executions.digits_of(source);
  const auto rank = [&](Node target) {
    Digits after = executions.digits_of(target);
    const int changes = std::inner_product(before.begin(), before.end(), after.begin(), 0,
                                           std::plus(), std::not_equal_to());
    return std::pair(changes, std::move(after));
  };
  auto least = rank(best.target);
  for (std::size_t i = 0; i < steps.size; ++i) {
    if (steps.moved[i] != best.moved || !is_bad(i)) continue;
    Supervision::tick();
    if (auto found = rank(steps.target[i]); found < least) {
      least = std::move(found);
      best.target = steps.target[i];
    }
  }
  return best;
}

Trace trace_with_bad_step(ExecutionGraph& executions, const Query& whole_query) {
  const auto& query = std::get<BadStep>(whole_query.kind);
  const BadEdges bad =
      bad_edges(executions, query,
                executions.planner().steps_in_cone_of_influence(query, executions.search_scope()));
  // In a large graph, a bad step from a start is already shortest, so the reduced search looks
  // there.
  std::optional<Node> start;
  if (!query.step && bad.sources.count() > tuning_of(executions.context()).small_region)
    start = (deciding_nodes(executions, whole_query) & executions.starts()).least();
  Walk walk = start ? Walk{*start}
                    : shortest_walk(executions.graph(bad.rules), executions.starts(),
                                    bad.nodes_with_one(executions.context()), executions.context())
                          .value();
  walk.edges.push_back(simplest_bad_edge(executions, bad, walk.last()));
  Trace trace = trace_of(executions, walk, bad.rules);
  trace.focus = walk.edges.size() - 1;
  return trace;
}

}  // namespace

std::optional<NestedClaim> nested_cause(Terms& terms, Term condition,
                                        const std::function<bool(Term)>& holds) {
  for (const Term input : terms.inputs({&condition, 1})) {
    if (terms.input_of(input).kind != Input::Kind::nested) continue;
    const NestedClaim claim = terms.nested_of(terms.input_of(input));
    const Term opposite = claim.possibly ? false_term : true_term;
    const Term without =
        terms.substitute(condition, [&](Term t) { return t == input ? opposite : t; });
    // The value is asked for last, since a nested claim that does not matter may have none.
    if (holds(without)) {
      condition = without;
    } else if (holds(input) == claim.possibly) {
      return claim;
    }
  }
  return std::nullopt;
}

NodeSet deciding_nodes(ExecutionGraph& executions, const Query& query) {
  if (const auto* step = std::get_if<BadStep>(&query.kind)) {
    if (step->step) return bad_edges(executions, *step, {}).nodes_with_one(executions.context());
    return with_step_into(
        executions, executions.where(step->before) & executions.scope(),
        executions.where(step->after),
        executions.planner().steps_for_bad_step(*step, executions.search_scope()));
  }
  if (const auto* configuration = std::get_if<BadConfiguration>(&query.kind))
    return executions.where(configuration->bad) & executions.scope();
  const NodeSet& all = executions.scope();
  const NodeSet targets = executions.where(std::get<CanReach>(query.kind).target);
  if (targets.empty()) return all;
  return all - able_to_reach(executions, all, targets);
}

Trace shortest_decision(ExecutionGraph& executions, const Query& query) {
  if (std::holds_alternative<BadStep>(query.kind)) return trace_with_bad_step(executions, query);
  const NodeSet deciding = deciding_nodes(executions, query);
  const std::optional<Node> start =
      with_fewest_enabled(executions.graph(), deciding & executions.starts());
  const Walk walk = start ? Walk{*start} : executions.walk_to(deciding);
  const auto* configuration = std::get_if<BadConfiguration>(&query.kind);
  if (configuration != nullptr && !executions.structure().is_plain(configuration->bad))
    return trace_with_nested_causes(executions, walk, configuration->bad);
  return trace_of(executions, walk, executions.rules());
}

std::optional<Trace> step_on_the_way(ExecutionGraph& executions, const BadStep& step) {
  const BadEdges bad = bad_edges(executions, step, {});
  const NodeSet last = bad.nodes_with_one(executions.context());
  if (last.empty()) return std::nullopt;
  std::optional<Walk> walk =
      shortest_walk(confine(executions.graph(bad.rules), bad.sources),
                    executions.starts() & bad.sources, last, executions.context());
  if (!walk) return std::nullopt;
  const Expander expand = bad.graph.expander(Coins::adversarial);
  walk->edges.push_back(*with_fewest_marks(expand(walk->last()), [](std::size_t) { return true; }));
  return trace_of(executions, *walk, bad.rules);
}

}  // namespace settle::engine
