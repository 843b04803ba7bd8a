// Checks what each statement assigns or calls, once the names are resolved.
#include <fmt/core.h>

#include <utility>

#include "core/language/build.h"
#include "core/language/linker/linker.h"

namespace settle {
namespace {

void check_transfer(const Statement& statement, const Variable& variable) {
  const bool is_channel = variable.purpose == Purpose::channel;
  if (is_channel && statement.transfer == Transfer::none) {
    throw Error(fmt::format("'{}' is a channel, and cannot be assigned", variable.name),
                statement.target->span, "write 'send MESSAGE on CHANNEL to RECEIVER'");
  }
  if (!is_channel && statement.transfer != Transfer::none)
    throw Error(fmt::format("'{}' is not a channel", variable.name), statement.target->span);
}

void check_target(const Statement& statement, const Protocol& protocol) {
  const Expr& target = *statement.target;
  if (statement.transfer != Transfer::none && target.kind == ExprKind::item)
    check_transfer(statement, protocol.variables[target.operands[0]->index]);
  if (target.kind != ExprKind::field && target.kind != ExprKind::global) {
    throw Error("only a variable such as p.x, or a global, can be assigned", target.span,
                target.kind == ExprKind::item ? "assign a tuple or a list as a whole" : "");
  }
  check_transfer(statement, protocol.variables[target.index]);
  if (const Variable& variable = protocol.variables[target.index]; variable.constant)
    throw Error(fmt::format("'{}' is a const, and cannot be assigned", variable.name), target.span);
}

// What takes the place of a wrong call or assignment: `if true { let _ = VALUE }`. So its value is
// still checked, and the locals after it keep their positions.
Statement without_effect(const Statement& wrong) {
  Statement made{.span = wrong.span, .value = make_boolean(true, wrong.span)};
  if (wrong.value) made.body = {{StatementKind::let, wrong.span, nullptr, wrong.pick, wrong.value}};
  return made;
}

// Moves the procedure of each call from its expression node into the statement, and checks that the
// target of each assignment is a variable.
void finish_block(Block& block, const Protocol& protocol, ErrorLog& log) {
  for (Statement& statement : block) {
    if (statement.kind == StatementKind::call) {
      const ExprPtr call = std::exchange(statement.target, nullptr);
      statement.index = call->index;
      statement.arguments = call->operands;
      if (call->kind == ExprKind::none) statement = without_effect(statement);
    } else if (statement.kind == StatementKind::assign) {
      if (!log.attempt([&] { check_target(statement, protocol); }))
        statement = without_effect(statement);
    }
    finish_block(statement.body, protocol, log);
    finish_block(statement.otherwise, protocol, log);
  }
}

}  // namespace

void finish_statements(Protocol& protocol, ErrorLog& log) {
  for (Procedure& procedure : protocol.procedures) finish_block(procedure.body, protocol, log);
  for (Action& action : protocol.actions) finish_block(action.body, protocol, log);
}

}  // namespace settle
