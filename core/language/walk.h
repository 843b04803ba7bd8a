// Visits all the parts of an expression or a block, also those in the definitions and the named
// statements that it uses. Each part is visited once, however often it is used.
#pragma once

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <vector>

#include "core/language/protocol.h"

namespace settle {

// These say whether `test` is true of some part, and stop at the first.
bool any_expression(const Protocol& protocol, const Expr& expr,
                    const std::function<bool(const Expr&)>& test);
bool any_statement(const Protocol& protocol, const Block& block,
                   const std::function<bool(const Statement&)>& test);

// Whether it has a set and a body with one more local.
inline bool is_quantifier(ExprKind kind) {
  return kind >= ExprKind::forall && kind <= ExprKind::image;
}
// Whether it is {E for x in S: C} or such a list. The filter inside it has the same place.
inline bool has_own_condition(const Expr& expr) {
  if (expr.kind != ExprKind::image && expr.kind != ExprKind::listing) return false;
  const Expr& set = *expr.operands[0];
  return set.kind == ExprKind::filter && set.span.begin == expr.span.begin;
}
// Whether it is min(x in S: E else D) or the like, whose first operand is the image of S.
inline bool is_aggregate_with_default(const Expr& expr) {
  return (expr.kind == ExprKind::least || expr.kind == ExprKind::greatest) &&
         expr.operands.size() == 2 && expr.operands[0]->kind == ExprKind::image;
}
inline bool is_among(ExprKind kind, std::initializer_list<ExprKind> kinds) {
  return std::ranges::count(kinds, kind) > 0;
}

// The outermost expressions of a protocol, but for those of its parameters, definitions and
// statements. Some are empty.
std::vector<ExprPtr> outermost_expressions(const Protocol& protocol);

bool mentions(const Protocol& protocol, const Expr& expr, std::initializer_list<ExprKind> kinds);
// The variable is one that each process has.
bool mentions_variable(const Protocol& protocol, const Expr& expr, int variable);

}  // namespace settle
