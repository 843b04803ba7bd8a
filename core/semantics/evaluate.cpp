#include "core/semantics/evaluate.h"

#include <utility>

#include "core/semantics/evaluation_error.h"
#include "core/semantics/evaluator.h"

namespace settle {
namespace {

Value value_or_located_error(const Instance& instance, EvaluationContext context, const Expr& expr,
                             std::vector<Value> frame) {
  Process last_read = 0;
  context.last_read = &last_read;
  try {
    return Evaluator(instance, context, std::move(frame)).value(expr);
  } catch (const ErrorAtProcesses&) {
    throw;
  } catch (const Error& error) {
    throw ErrorAtProcesses(error, {last_read});
  }
}

}  // namespace

Value evaluate_constant(const Instance& instance, const Expr& expr, std::vector<Value> frame) {
  return Evaluator(instance, {}, std::move(frame)).value(expr);
}

Value evaluate(const Instance& instance, const Daemon& daemon, const Expr& expr,
               const Configuration& configuration, std::vector<Value> frame) {
  const EvaluationContext context{.configuration = &configuration, .daemon = &daemon};
  return value_or_located_error(instance, context, expr, std::move(frame));
}

bool holds_in(const Instance& instance, const Daemon& daemon, const Expr& condition,
              const Configuration& configuration, const std::vector<Value>& frame) {
  bool holds = false;
  in_configuration(instance, configuration, [&] {
    holds = truth_of(evaluate(instance, daemon, condition, configuration, frame), condition);
  });
  return holds;
}

Value evaluate_step(const Instance& instance, const Daemon& daemon, const Expr& expr,
                    const Configuration& before, const Step& step, const Configuration& after,
                    std::vector<Value> frame) {
  const EvaluationContext context{
      .configuration = &before, .daemon = &daemon, .step = &step, .after = &after};
  return value_or_located_error(instance, context, expr, std::move(frame));
}

bool truth_of(const Value& value, const Expr& where) {
  if (value.is_none()) throw Error("this condition is none, not true or false", where.span);
  return value.number() != 0;
}

}  // namespace settle
