// Division is exact only in the text of a probability and of the definitions that it calls. A
// fraction that comes there through a parameter, a local, an argument, a set or a list has been
// rounded down on its way, which would quietly make a coin that always falls on one side.
#include <fmt/core.h>

#include <map>
#include <set>

#include "core/language/build.h"
#include "core/language/checks/checks.h"
#include "core/language/checks/summaries.h"
#include "core/language/walk.h"

namespace settle {
namespace {

bool is_proper_fraction(const Expr& division) {
  const Expr& top = *division.operands[0];
  const Expr& bottom = *division.operands[1];
  if (top.kind != ExprKind::integer) return false;
  return bottom.kind == ExprKind::integer ? 0 < top.number && top.number < bottom.number
                                          : top.number == 1;
}

class RoundingCheck {
 public:
  RoundingCheck(const Protocol& protocol, ErrorLog& log) : protocol_(protocol), log_(log) {}

  // For each local, the division that rounded its value, if one did.
  using Frame = std::vector<const Expr*>;

  void check(const Block& block, Frame frame) {
    for (const Statement& statement : block) {
      const WalkLimit::Visit visit(limit_, statement.span);
      if (statement.kind == StatementKind::call) {
        check(protocol_.procedures[statement.index].body, frame_for(statement.arguments, frame));
      } else if (statement.kind == StatementKind::let) {
        frame.push_back(trace(*statement.value, frame, false).rounded);
      } else if (statement.kind != StatementKind::assign) {
        if (statement.kind == StatementKind::chance) check_probability(*statement.value, frame);
        Frame inner = frame;
        if (statement.kind == StatementKind::loop)
          inner.push_back(trace(*statement.value, frame, false).rounded);
        check(statement.body, inner);
        check(statement.otherwise, inner);
      }
    }
  }

 private:
  // The divisions that a number comes from.
  struct Divisions {
    bool exact = false;
    const Expr* rounded = nullptr;
  };

  // A rounded value is allowed in a probability that also divides exactly: in `1 / half`, the user
  // means the integer `half` = n / 2. A proper fraction such as 1/2 is never meant to round.
  void check_probability(const Expr& probability, const Frame& frame) {
    const auto [exact, rounded] = trace(probability, frame, true);
    if (rounded == nullptr || (exact && !is_proper_fraction(*rounded))) return;
    log_.report(
        Error(fmt::format("'{}' is rounded down to an integer before it becomes this probability",
                          text_of(rounded->span)),
              probability.span,
              "parameters, locals, arguments, and what min, max, sum, sets and lists hold are "
              "integers. Divide in the probability itself, "
              "as in 'with probability a / b' or '1 / max(q in N(p): E)', or name the fraction "
              "with 'def'"));
  }

  Frame frame_for(const std::vector<ExprPtr>& arguments, const Frame& frame) {
    Frame inner;
    for (const ExprPtr& argument : arguments) {
      inner.push_back(trace(*argument, frame, false).rounded);
    }
    return inner;
  }

  Divisions trace(const Expr& expr, const Frame& frame, bool exactly) {
    const WalkLimit::Visit visit(limit_, expr.span);
    using enum ExprKind;
    if (expr.kind == decimal) return {true, nullptr};
    if (expr.kind == local) return {false, frame[expr.index]};
    if (expr.kind == call) return trace_call(expr, frame, exactly);
    if (expr.kind == parameter) {
      if (!parameters_.contains(expr.index))
        parameters_[expr.index] = trace(*protocol_.parameters[expr.index].value, {}, false);
      return parameters_[expr.index];
    }
    if (expr.kind == divide)
      return {exactly, exactly ? trace_operands(expr, 0, frame, true).rounded : &expr};
    if (is_among(expr.kind, {conditional, negate, add, subtract, multiply}))
      return trace_operands(expr, expr.kind == conditional ? 1 : 0, frame, exactly);
    if (is_among(expr.kind, {absolute, smaller, larger, set, sequence, least, greatest}))
      return trace_operands(expr, 0, frame, false);
    if (expr.kind == item && expr.operands.size() > 2) {
      const Divisions otherwise = trace(*expr.operands[2], frame, false);
      if (otherwise.rounded != nullptr) return otherwise;
    }
    if (is_among(expr.kind, {item, take, drop, sorted, reversed, filter}))
      return trace(*expr.operands[0], frame, false);
    if (!is_among(expr.kind, {sum, minimum, maximum, listing, image})) return {};
    Frame inner = frame;
    inner.push_back(trace(*expr.operands[0], frame, false).rounded);
    return trace(*expr.operands[1], inner, false);
  }

  Divisions trace_call(const Expr& call, const Frame& frame, bool exactly) {
    const Frame inner = frame_for(call.operands, frame);
    const std::pair use(call.index, std::vector<bool>(inner.begin(), inner.end()));
    // A recursive call adds nothing, unless it rounds another argument.
    if (!open_.insert(use).second) return {};
    const Divisions found = trace(*protocol_.definitions[call.index].body, inner, exactly);
    open_.erase(use);
    return found;
  }

  Divisions trace_operands(const Expr& expr, std::size_t first, const Frame& frame, bool exactly) {
    Divisions all;
    for (std::size_t i = first; i < expr.operands.size(); ++i) {
      const Divisions part = trace(*expr.operands[i], frame, exactly);
      all = {all.exact || part.exact, all.rounded != nullptr ? all.rounded : part.rounded};
    }
    return all;
  }

  const Protocol& protocol_;
  ErrorLog& log_;
  std::map<int, Divisions> parameters_;
  // The definitions that are being traced, each with which of its arguments are rounded.
  std::set<std::pair<int, std::vector<bool>>> open_;
  WalkLimit limit_;
};

}  // namespace

void check_probabilities(const Protocol& protocol, ErrorLog& log) {
  const auto is_chance = [](const Statement& each) { return each.kind == StatementKind::chance; };
  RoundingCheck rounding(protocol, log);
  for (const Action& action : protocol.actions) {
    if (any_statement(protocol, action.body, is_chance))
      rounding.check(action.body, RoundingCheck::Frame(1 + action.binders.size()));
  }
}

}  // namespace settle
