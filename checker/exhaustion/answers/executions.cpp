// The executions that a query speaks of, and the errors of its conditions in them.
#include "checker/exhaustion/answers/answer.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/step_condition.h"
#include "checker/exhaustion/structure/tracer.h"
#include "core/semantics/evaluate.h"

namespace settle::engine {
namespace {

void refuse_erroneous_steps(ExecutionGraph& executions, const Condition& condition,
                            const std::vector<Value>& bindings) {
  const StepFilter erroneous = steps_with(executions, condition.predicate.erroneous);
  const std::optional<Node> source =
      with_edge_into(erroneous.graph, executions.scope(), executions.scope(), executions.context())
          .least();
  if (!source) return;
  const Expander expand = erroneous.graph.expander(Coins::adversarial);
  const Walk::Edge edge =
      with_fewest_marks(expand(*source), [](std::size_t /*i*/) { return true; }).value();
  report_error_in_step(executions.model(), condition, bindings,
                       path_of(executions, {*source, {edge}}, erroneous.rules));
}

}  // namespace

void report_error_in_step(const Model& model, const Condition& condition,
                          const std::vector<Value>& bindings, const Path& step) {
  report_evaluation_error(model, model.encode(step.states[0]), [&](const Configuration& before) {
    truth_of(evaluate_step(model.instance(), model.daemon(), *condition.expr, before, step.steps[0],
                           step.states[1], bindings),
             *condition.expr);
  });
}

std::shared_ptr<ExecutionGraph> executions_of(KripkeStructure& structure, const Query& query) {
  SharedSet starts = query.starts_anywhere() ? structure.reachable() : structure.initial();
  if (query.from.expr) {
    if (query.from.predicate.erroneous != false_term)
      structure.refuse(structure.select(query.from.predicate.erroneous, *starts), *query.from.expr,
                       query.bindings);
    starts = structure.starts_with(query.from.predicate.holds, starts);
  }
  std::shared_ptr<ExecutionGraph> executions =
      structure.executions(starts, query.environment, structure.planner().needs_counters(query));
  for (const Condition& condition : query.conditions) {
    if (condition.predicate.erroneous == false_term) continue;
    if (condition.on_steps) {
      refuse_erroneous_steps(*executions, condition, query.bindings);
    } else {
      structure.refuse(executions->erroneous_configurations(condition.predicate.erroneous),
                       *condition.expr, query.bindings);
    }
  }
  return executions;
}

}  // namespace settle::engine
