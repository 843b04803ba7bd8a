#include "core/language/walk.h"

#include <algorithm>
#include <set>
#include <vector>

namespace settle {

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

bool mentions(const Protocol& protocol, const Expr& expr, std::initializer_list<ExprKind> kinds) {
  return any_expression(protocol, expr,
                        [&](const Expr& part) { return std::ranges::count(kinds, part.kind) > 0; });
}

bool mentions_variable(const Protocol& protocol, const Expr& expr, int variable) {
  return any_expression(protocol, expr, [&](const Expr& part) {
    return part.kind == ExprKind::field && part.index == variable;
  });
}

}  // namespace settle
