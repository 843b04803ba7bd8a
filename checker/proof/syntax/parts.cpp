#include "checker/proof/syntax/parts.h"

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

void drop_unused(Subjects& subjects, ExprPtr& expr) {
  for (int local = subjects.size() - 1; local >= subjects.prefixes; --local) {
    const auto own = subjects.sets.begin() + (local - subjects.prefixes);
    if (uses(*expr, local) || std::any_of(own + 1, subjects.sets.end(),
                                          [&](const ExprPtr& set) { return uses(*set, local); }))
      continue;
    std::vector<ExprPtr> earlier;
    for (int i = 0; i <= local; ++i) earlier.push_back(make_local(i, {}));
    expr = with_arguments(expr, earlier, local);
    for (auto later = subjects.sets.erase(own); later != subjects.sets.end(); ++later)
      *later = with_arguments(*later, earlier, local);
  }
}

ExprPtr unfolded(const Protocol& protocol, const Subjects& subjects, const ExprPtr& expr) {
  if (expr->kind == ExprKind::legitimate)
    return with_arguments(protocol.legitimate, {}, subjects.size());
  if (expr->kind == ExprKind::terminal) {
    const ExprPtr enabled =
        make_expr(ExprKind::enabled, {}, {make_local(subjects.size(), {})}, any_program_action);
    return make_expr(ExprKind::forall, {},
                     {make_graph(GraphFunction::processes, {}), make_not(enabled)});
  }
  if (expr->kind != ExprKind::call || has_part(*expr, is_binder) ||
      protocol.definitions[expr->index].depth_limit)
    return nullptr;
  return with_arguments(protocol.definitions[expr->index].body, expr->operands, subjects.size());
}

ExprPtr fixed_superset(const Protocol& protocol, const Subjects& subjects, const ExprPtr& set) {
  if (!mentions(protocol, *set, {ExprKind::field, ExprKind::global, ExprKind::enabled})) return set;
  if (is_among(set->kind, {ExprKind::filter, ExprKind::subtract, ExprKind::multiply}))
    return fixed_superset(protocol, subjects, set->operands[0]);
  const ExprPtr body = unfolded(protocol, subjects, set);
  return body ? fixed_superset(protocol, subjects, body) : nullptr;
}

void for_each_part(const Protocol& protocol, Subjects subjects, ExprPtr expr, bool is_condition,
                   std::size_t most_subjects, const PartVisitor& visit) {
  using enum ExprKind;
  drop_unused(subjects, expr);
  if (!visit(subjects, expr, is_condition)) return;
  const auto descend = [&](const Subjects& own, const ExprPtr& part, bool part_is_condition) {
    for_each_part(protocol, own, part, part_is_condition, most_subjects, visit);
  };
  if (const ExprPtr body = unfolded(protocol, subjects, expr))
    return descend(subjects, body, is_condition);
  if (is_binder(*expr)) {
    descend(subjects, expr->operands[0], false);
    const ExprPtr set = fixed_superset(protocol, subjects, expr->operands[0]);
    if (set && subjects.sets.size() < most_subjects) {
      descend(subjects.with(set), expr->operands[1],
              is_among(expr->kind, {forall, exists, count, filter}));
    }
    return;
  }
  for (const ExprPtr& operand : expr->operands) {
    const bool is_connective = expr->kind >= logical_not && expr->kind <= implies;
    const bool passes_on = expr->kind == conditional || expr->kind == next;
    descend(subjects, operand,
            is_connective || (passes_on && is_condition) ||
                (expr->kind == conditional && &operand == expr->operands.data()));
  }
}

}  // namespace settle::logic
