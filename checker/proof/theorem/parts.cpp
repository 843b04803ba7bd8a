#include "checker/proof/theorem/parts.h"

#include <algorithm>
#include <utility>

#include "core/language/build.h"
#include "core/language/walk.h"

namespace settle::logic {

bool is_binder(const Expr& expr) {
  return expr.kind >= ExprKind::forall && expr.kind <= ExprKind::image;
}

bool is_all_processes(const Expr& expr) {
  return expr.kind == ExprKind::graph && expr.index == static_cast<int>(GraphFunction::processes);
}

bool has_part(const Expr& expr, const std::function<bool(const Expr&)>& test) {
  return test(expr) ||
         std::ranges::any_of(expr.operands, [&](const ExprPtr& e) { return has_part(*e, test); });
}

bool uses(const Expr& expr, int local) {
  return has_part(
      expr, [&](const Expr& part) { return part.kind == ExprKind::local && part.index == local; });
}

bool is_about_all(const Protocol& protocol, const Expr& expr) {
  return any_expression(protocol, expr, [](const Expr& part) {
    return part.kind == ExprKind::terminal ||
           (is_binder(part) && has_part(*part.operands[0], is_all_processes));
  });
}

ExprPtr with_arguments(const ExprPtr& expr, const std::vector<ExprPtr>& arguments, int frame) {
  if (expr->kind == ExprKind::local) {
    const auto given = static_cast<int>(arguments.size());
    return expr->index < given ? arguments[expr->index]
                               : make_local(expr->index - given + frame, {});
  }
  Expr copy = *expr;
  for (ExprPtr& operand : copy.operands) operand = with_arguments(operand, arguments, frame);
  return std::make_shared<const Expr>(std::move(copy));
}

}  // namespace settle::logic
