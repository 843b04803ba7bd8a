// Visits all the parts of an expression or a block, also those in the definitions and the named
// statements that it uses. Each part is visited once, however often it is used.
#pragma once

#include <functional>
#include <initializer_list>

#include "core/language/protocol.h"

namespace settle {

// These say whether `test` is true of some part, and stop at the first.
bool any_expression(const Protocol& protocol, const Expr& expr,
                    const std::function<bool(const Expr&)>& test);
bool any_statement(const Protocol& protocol, const Block& block,
                   const std::function<bool(const Statement&)>& test);

bool mentions(const Protocol& protocol, const Expr& expr, std::initializer_list<ExprKind> kinds);
// The variable is one that each process has.
bool mentions_variable(const Protocol& protocol, const Expr& expr, int variable);

}  // namespace settle
