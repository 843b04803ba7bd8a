#include "core/language/walk.h"

#include <set>

namespace settle {
namespace {

void add_expressions_of(const TypeExpr& type, std::vector<ExprPtr>& all) {
  all.push_back(type.expr);
  for (const TypeExpr& part : type.parts) add_expressions_of(part, all);
}

}  // namespace

bool any_expression(const Protocol& protocol, const Expr& expr,
                    const std::function<bool(const Expr&)>& test) {
  std::set<const Expr*> seen{&expr};
  for (std::vector<const Expr*> open{&expr}; !open.empty();) {
    const Expr& next = *open.back();
    open.pop_back();
    if (test(next)) return true;
    std::vector<ExprPtr> parts = next.operands;
    if (next.kind == ExprKind::call) parts.push_back(protocol.definitions[next.index].body);
    if (next.kind == ExprKind::legitimate) parts.push_back(protocol.legitimate);
    for (const ExprPtr& part : parts) {
      if (part && seen.insert(part.get()).second) open.push_back(part.get());
    }
  }
  return false;
}

bool any_statement(const Protocol& protocol, const Block& block,
                   const std::function<bool(const Statement&)>& test) {
  std::set<int> called;
  for (std::vector<const Block*> open{&block}; !open.empty();) {
    const Block& next = *open.back();
    open.pop_back();
    for (const Statement& statement : next) {
      if (test(statement)) return true;
      open.insert(open.end(), {&statement.body, &statement.otherwise});
      if (statement.kind == StatementKind::call && called.insert(statement.index).second)
        open.push_back(&protocol.procedures[statement.index].body);
    }
  }
  return false;
}

std::vector<ExprPtr> outermost_expressions(const Protocol& protocol) {
  std::vector<ExprPtr> all;
  const auto add = [&](const std::vector<Binder>& binders, const std::vector<ExprPtr>& others) {
    for (const Binder& binder : binders) all.push_back(binder.set);
    all.insert(all.end(), others.begin(), others.end());
  };
  for (const Requirement& requirement : protocol.requirements) all.push_back(requirement.condition);
  for (const Variable& variable : protocol.variables) {
    all.push_back(variable.indices);
    add_expressions_of(variable.type, all);
  }
  for (const Action& action : protocol.actions) add(action.binders, {action.guard});
  add({}, {protocol.initial, protocol.legitimate});
  for (const Claim& claim : protocol.claims) {
    add(claim.scope.forall, {claim.scope.from, claim.p, claim.q, claim.within});
    if (!claim.explanation) continue;
    add(claim.explanation->binders, {claim.explanation->condition});
    add({}, claim.explanation->holes);
  }
  for (const Measure& measure : protocol.measures)
    add(measure.scope.forall,
        {measure.scope.from, measure.target, measure.value, measure.horizon, measure.given});
  for (const AddedExpression& added : protocol.expressions) all.push_back(added.expr);
  return all;
}

bool mentions(const Protocol& protocol, const Expr& expr, std::initializer_list<ExprKind> kinds) {
  return any_expression(protocol, expr,
                        [&](const Expr& part) { return is_among(part.kind, kinds); });
}

bool mentions_variable(const Protocol& protocol, const Expr& expr, int variable) {
  return any_expression(protocol, expr, [&](const Expr& part) {
    return part.kind == ExprKind::field && part.index == variable;
  });
}

}  // namespace settle
