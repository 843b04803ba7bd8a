// All values are integers, except in the arithmetic of a bound or a probability and of the
// definitions that it calls, and in that of `floor` and `ceil`. A decimal anywhere else would have
// to be rounded, so it is refused.
#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include "core/language/build.h"
#include "core/language/checks/checks.h"
#include "core/language/rounding.h"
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
  enum class Use {
    bound,
    probability,
    inside_bound,
    inside_probability,
    inside_rounding,
    parameter,
    other
  };

  static bool is_for_bounds(ExprKind kind) {
    return kind == ExprKind::power || kind == ExprKind::logarithm;
  }
  static bool is_rounding(ExprKind kind) {
    return kind == ExprKind::round_down || kind == ExprKind::round_up;
  }

  // Whether the operator computes exactly with this operand.
  static bool is_exact(ExprKind kind, std::size_t operand, Use use) {
    using enum ExprKind;
    if (is_among(kind, {negate, add, subtract, multiply, divide})) return true;
    if (kind == conditional) return operand > 0;
    if (use != Use::bound) return false;
    if (is_among(kind, {sum, minimum, maximum})) return operand > 0;
    return is_among(kind, {absolute, smaller, larger}) || is_for_bounds(kind) || is_rounding(kind);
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
      case Use::inside_rounding:
        return "floor and ceil are exact through + - * /, 'if', abs, min(a, b) and max(a, b), and "
               "take a definition that is one decimal, as in 'def rate = 0.25'";
      default:
        return "only a bound after 'within', a probability, floor and ceil can have decimals. "
               "Elsewhere, "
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
                                 : "powers and log2 are for the bound after 'within'",
                      part.span, hint));
  }

  void check(const ExprPtr& expr, Use use = Use::other) {
    if (!expr) return;
    if (expr->kind == ExprKind::decimal && use != Use::bound && use != Use::probability) {
      return refuse(*expr, use);
    }
    if (is_for_bounds(expr->kind) && use != Use::bound) return refuse(*expr, use);
    if (is_rounding(expr->kind) && use != Use::bound)
      return check_rounded(expr->operands[0], *expr);
    if (use == Use::bound && is_aggregate_with_default(*expr)) {
      check(expr->operands[0]->operands[0], Use::inside_bound);
      check(expr->operands[0]->operands[1], use);
      return check(expr->operands[1], use);
    }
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

  // A part of the exact arithmetic of a `floor` or a `ceil` outside a bound.
  void check_rounded(const ExprPtr& part, const Expr& rounding) {
    if (decimal_in(protocol_, *part) != nullptr) return;
    if (keeps_fractions(part->kind, 1)) {
      for (std::size_t i = 0; i < part->operands.size(); ++i) {
        if (keeps_fractions(part->kind, i)) {
          check_rounded(part->operands[i], rounding);
        } else {
          check(part->operands[i], Use::inside_rounding);
        }
      }
      return;
    }
    check(part, Use::inside_rounding);
    const Expr* division = accepts_rounding(rounding) ? nullptr : division_in(*part);
    if (division == nullptr) return;
    const char* word = rounding.kind == ExprKind::round_up ? "ceil" : "floor";
    const bool is_named = is_among(part->kind, {ExprKind::call, ExprKind::parameter});
    log_.report(Error(
        fmt::format("'{}' is rounded down before '{}' gets it", text_of(division->span), word),
        part->span,
        fmt::format("divide in '{}' itself, outside definitions, parameters and aggregates; or "
                    "write floor({}) to say that it is meant to round",
                    word, text_of(is_named ? part->span : division->span))));
  }

  // A division that rounds here, and that the arithmetic of a bound would follow.
  const Expr* division_in(const Expr& expr) {
    using enum ExprKind;
    if (expr.kind == divide) return &expr;
    if (expr.kind == call || expr.kind == ExprKind::parameter) {
      const Expr& body = expr.kind == call ? *protocol_.definitions[expr.index].body
                                           : *protocol_.parameters[expr.index].value;
      const auto [known, is_new] = divisions_.try_emplace(&body);
      if (is_new) known->second = division_in(body);
      return known->second;
    }
    if (is_aggregate_with_default(expr)) {
      const Expr* found = division_in(*expr.operands[0]->operands[1]);
      return found != nullptr ? found : division_in(*expr.operands[1]);
    }
    for (std::size_t i = 0; i < expr.operands.size() && !is_rounding(expr.kind); ++i) {
      const Expr* found =
          is_exact(expr.kind, i, Use::bound) ? division_in(*expr.operands[i]) : nullptr;
      if (found != nullptr) return found;
    }
    return nullptr;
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
  std::map<const Expr*, const Expr*> divisions_;    // by the body of a definition or a parameter
};

}  // namespace

void check_decimals(const Protocol& protocol, ErrorLog& log) { DecimalCheck(protocol, log).run(); }

}  // namespace settle
