#include "checker/exhaustion/answers/radius.h"

#include <memory>
#include <optional>
#include <utility>

#include "checker/exhaustion/answers/executions.h"
#include "checker/exhaustion/answers/step_liveness.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/step_condition.h"
#include "checker/exhaustion/structure/tracer.h"

namespace settle::engine {
namespace {

// A shortest execution that stays in `bad.before` until it takes the step.
std::optional<Trace> step_on_the_way(ExecutionGraph& executions, const BadStep& bad) {
  const StepFilter wanted = steps_with(executions, bad.step.value());
  const NodeSet region = executions.where(bad.before) & executions.scope();
  const NodeSet sources =
      with_edge_into(wanted.graph, region, executions.scope(), executions.context());
  if (sources.empty()) return std::nullopt;
  std::optional<Walk> walk =
      shortest_walk(confine(executions.graph(wanted.rules), region), executions.starts() & region,
                    sources, executions.context());
  if (!walk) return std::nullopt;
  const Expander expand = wanted.graph.expander(Coins::adversarial);
  walk->edges.push_back(
      with_fewest_marks(expand(walk->last()), [](std::size_t /*i*/) { return true; }).value());
  return trace_of(executions, *walk, wanted.rules);
}

}  // namespace

MeasureResult answer_radius(StateSpaces& spaces, const Question& question) {
  MeasureResult result{.amount = {Amount::Kind::exact}};
  for (const Query& query : question.cases) {
    const std::shared_ptr<ExecutionGraph> executions = executions_of(spaces.whole(), query);
    const auto* cycle = std::get_if<FairCycle>(&query.kind);
    std::optional<Trace> trace =
        cycle != nullptr ? step_liveness_counterexample(*executions, *cycle, query.coins)
                         : step_on_the_way(*executions, std::get<BadStep>(query.kind));
    if (!trace) break;
    trace->bindings = query.bindings;
    result.amount.value = query.bindings.front().number();
    result.trace = std::move(trace);
  }
  return result;
}

}  // namespace settle::engine
