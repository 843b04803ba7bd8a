// All values are integers, except in the arithmetic of a bound or a probability and of the
// definitions that it calls. A decimal anywhere else would have to be rounded, so it is refused.
#include <fmt/core.h>

#include <set>
#include <utility>

#include "core/language/build.h"
#include "core/language/checks/checks.h"
#include "core/language/walk.h"

namespace settle {
namespace {

class DecimalCheck {
 public:
  DecimalCheck(const Protocol& protocol, ErrorLog& log) : protocol_(protocol), log_(log) {}

  void run() {
    for (const Parameter& parameter : protocol_.parameters) check(parameter.value, Use::parameter);
    for (const Definition& definition : protocol_.definitions) check(definition.depth_limit);
    for (const Procedure& procedure : protocol_.procedures) check(procedure.body);
    for (const Action& action : protocol_.actions) check(action.body);
    std::set<ExprPtr> bounds;
    for (const Claim& claim : protocol_.claims) bounds.insert(claim.within);
    for (const Measure& measure : protocol_.measures) bounds.insert(measure.horizon);
    for (const ExprPtr& expr : outermost_expressions(protocol_))
      check(expr, bounds.contains(expr) ? Use::bound : Use::other);
    while (!calls_.empty()) {
      const auto [call, use] = calls_.back();
      calls_.pop_back();
      caller_ = call;
      check(protocol_.definitions[call->index].body, use);
    }
  }

 private:
  // What an expression is a part of. Only the first two allow a decimal.
  enum class Use { bound, probability, inside_bound, inside_probability, parameter, other };

  static bool is_for_bounds(ExprKind kind) {
    return kind >= ExprKind::power && kind <= ExprKind::round_up;
  }

  // Whether the operator computes exactly with this operand.
  static bool is_exact(ExprKind kind, std::size_t operand, Use use) {
    using enum ExprKind;
    if (is_among(kind, {negate, add, subtract, multiply, divide})) return true;
    if (kind == conditional) return operand > 0;
    if (use != Use::bound) return false;
    if (is_among(kind, {sum, minimum, maximum})) return operand > 0;
    return is_among(kind, {absolute, smaller, larger}) || is_for_bounds(kind);
  }

  static const char* advice(Use use) {
    switch (use) {
      case Use::parameter:
        return "a parameter is an integer. Name a decimal with 'def', as in 'def rate = 0.25', or "
               "keep an integer parameter and scale it where it is used, as in '0.01 * percent'";
      case Use::inside_bound:
        return "a bound is exact through + - * /, 'if', abs, min, max, sum and definitions, but "
               "not in arguments, conditions, 'mod', sets or lists";
      case Use::inside_probability:
        return "a probability is exact through + - * /, 'if' and definitions, but not in "
               "arguments, conditions, min, max, sum, sets or lists";
      default:
        return "only a bound after 'within' and a probability can have decimals. Elsewhere, "
               "multiply to keep integers: write 2 * a < 3 * b for a < 1.5 * b";
    }
  }

  void refuse(const Expr& part, Use use) const {
    const bool is_decimal = part.kind == ExprKind::decimal;
    std::string hint = is_decimal || use == Use::inside_bound
                           ? advice(use)
                           : "elsewhere, write a power as a product or as a recursive definition";
    if (caller_ != nullptr && caller_->span.source) {
      hint += fmt::format("\nin the use of {} on line {} of {}", text_of(caller_->span),
                          line_number(caller_->span), caller_->span.source->name);
    }
    log_.report(Error(is_decimal ? "this is a decimal, where an integer is needed"
                                 : "powers, log2, floor and ceil are for the bound after 'within'",
                      part.span, hint));
  }

  void check(const ExprPtr& expr, Use use = Use::other) {
    if (!expr) return;
    if (expr->kind == ExprKind::decimal && use != Use::bound && use != Use::probability) {
      return refuse(*expr, use);
    }
    if (is_for_bounds(expr->kind) && use != Use::bound) return refuse(*expr, use);
    if (expr->kind == ExprKind::call && seen_.emplace(expr->index, use).second) {
      calls_.emplace_back(expr.get(), use);
    }
    const Use inexact = use == Use::bound         ? Use::inside_bound
                        : use == Use::probability ? Use::inside_probability
                                                  : use;
    for (std::size_t i = 0; i < expr->operands.size(); ++i) {
      check(expr->operands[i], is_exact(expr->kind, i, use) ? use : inexact);
    }
  }

  void check(const Block& block) {
    for (const Statement& statement : block) {
      check(statement.target);
      check(statement.value,
            statement.kind == StatementKind::chance ? Use::probability : Use::other);
      for (const ExprPtr& argument : statement.arguments) check(argument);
      check(statement.body);
      check(statement.otherwise);
    }
  }

  const Protocol& protocol_;
  ErrorLog& log_;
  std::set<std::pair<int, Use>> seen_;              // by definition
  std::vector<std::pair<const Expr*, Use>> calls_;  // whose definitions are still to be checked
  const Expr* caller_ = nullptr;                    // of the definition that is being checked
};

}  // namespace

void check_decimals(const Protocol& protocol, ErrorLog& log) { DecimalCheck(protocol, log).run(); }

}  // namespace settle
