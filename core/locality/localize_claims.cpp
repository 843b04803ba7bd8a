// Conditions and sums over the whole network, taken apart into one piece for each process. On a
// star, V becomes the set of the centre alone.

#include "core/language/build.h"
#include "core/locality/localizer.h"
#include "core/locality/totality.h"

namespace settle {
namespace {

bool ranges_over_processes(const Expr& quantifier) {
  return is_graph_function(*quantifier.operands[0], GraphFunction::processes);
}

// The same number, with an overflow unless it is below 2^31 in size. If no process has an overflow
// in such a part of its term, then the sum of that part over a network has none either.
ExprPtr kept_small(const ExprPtr& part) {
  const ExprPtr scale = make_integer(std::int64_t{1} << 32, part->span);
  return make_expr(ExprKind::divide, part->span,
                   {make_expr(ExprKind::multiply, part->span, {part, scale}), scale});
}

// `0` or `{}`.
bool is_nothing(const Expr& expr) {
  return (expr.kind == ExprKind::integer && expr.number == 0) ||
         (expr.kind == ExprKind::set && expr.operands.empty());
}

}  // namespace

ExprPtr Localizer::bind(const Binder& binder) {
  if (!has_centre_ && is_graph_function(*binder.set, GraphFunction::processes)) {
    has_centre_ = true;
    claim_frame_.push_back(named({.reach = Reach::self, .shape = Shape::process}));
    return make_expr(ExprKind::set, binder.span, {centre(binder.span)});
  }
  place_ = Place::constant;
  const Local set = value(*binder.set, claim_frame_);
  place_ = Place::claim;
  claim_frame_.push_back(element_of(set));
  return expect_exact(set, *binder.set);
}

ExprPtr Localizer::condition(const Expr& expr) {
  return expect_exact(value(expr, claim_frame_, true), expr);
}

ExprPtr Localizer::everywhere(const Expr& expr) {
  return expect_exact(conjunction(expr, claim_frame_, true), expr);
}

ExprPtr Localizer::summand(const Expr& expr) {
  return expect_exact(share_of_sum(expr, claim_frame_), expr);
}

// A quantifier over V, for the centre alone.
Localizer::Local Localizer::over_processes(const Expr& expr, Frame& frame) {
  frame.push_back(named({.reach = Reach::self, .shape = Shape::process}));
  const Local body = value(*expr.operands[1], frame, expr.kind != ExprKind::sum);
  frame.pop_back();
  if (!body.is_exact()) return body.reach == Reach::beyond ? body : beyond(expr);
  return {
      with_operands(expr, {make_expr(ExprKind::set, expr.span, {centre(expr.span)}), body.expr})};
}

// `expr` has the value `positive` exactly if the result has it at every process. Where `expr` skips
// an operand, the result may not, which can only add errors.
Localizer::Local Localizer::conjunction(const Expr& expr, Frame& frame, bool positive) {
  using enum ExprKind;
  const auto of_operands = [&](const std::vector<bool>& polarities) {
    std::vector<ExprPtr> operands;
    for (const bool polarity : polarities) {
      Local operand = conjunction(*expr.operands[operands.size()], frame, polarity);
      if (!operand.is_exact()) return operand;
      operands.push_back(operand.expr);
    }
    return Local{with_operands(expr, std::move(operands))};
  };
  if (expr.kind == logical_not) return of_operands({!positive});
  if (expr.kind == (positive ? logical_and : logical_or)) return of_operands({positive, positive});
  if (expr.kind == implies && !positive) return of_operands({true, false});
  if (expr.kind == (positive ? forall : exists) && ranges_over_processes(expr))
    return over_processes(expr, frame);
  if (expr.kind == (positive ? equal : not_equal) && is_nothing(*expr.operands[1])) {
    const Expr& some = *expr.operands[0];
    const Local own = some.kind == count && ranges_over_processes(some)
                          ? over_processes(some, frame)
                          : members(some, frame);
    if (own.is_exact()) return {with_operands(expr, {own.expr, expr.operands[1]})};
  }
  if (expr.kind == ExprKind::call || expr.kind == legitimate) {
    return through_call(expr, frame, [&](const Expr& body, Frame& inner) {
      return conjunction(body, inner, positive);
    });
  }
  if (expr.kind == terminal && positive) {
    for (Fact& each : local_.facts) each.read_by_claim = true;
    return {make_expr(logical_not, expr.span,
                      {make_expr(enabled, expr.span, {centre(expr.span)}, any_program_action)})};
  }
  return value(expr, frame, true);
}

Localizer::Local Localizer::share_of_sum(const Expr& expr, Frame& frame) {
  using enum ExprKind;
  const auto is_constant = [&](const Expr& part) {
    const Footprint footprint = footprint_of(protocol_, part, frame.size());
    return footprint.is_constant() && footprint.locals.empty();
  };
  if (is_constant(expr)) {
    constexpr int most_bits = 32;  // so that the whole cannot overflow
    const std::optional<ValueLimits> limits =
        limits_if_total(protocol_, expr, frame.size(), 0, false);
    if (!limits || limits->may_be_none || limits->bits > most_bits) return beyond(expr);
    return {make_integer(0, expr.span)};
  }
  if ((expr.kind == ExprKind::sum || expr.kind == count) && ranges_over_processes(expr))
    return over_processes(expr, frame);
  if (expr.kind == ExprKind::call)
    return through_call(expr, frame,
                        [&](const Expr& body, Frame& inner) { return share_of_sum(body, inner); });
  const bool scales =
      expr.kind == multiply && (is_constant(*expr.operands[0]) || is_constant(*expr.operands[1]));
  if (!scales && expr.kind != add && expr.kind != subtract && expr.kind != negate &&
      expr.kind != size)
    return beyond(expr);
  std::vector<ExprPtr> operands;
  for (const ExprPtr& operand : expr.operands) {
    Local part = expr.kind == size                 ? members(*operand, frame)
                 : scales && is_constant(*operand) ? without_facts(*operand, frame)
                                                   : share_of_sum(*operand, frame);
    if (!part.is_exact()) return part;
    operands.push_back(expr.kind == size ? part.expr : kept_small(part.expr));
  }
  return {with_operands(expr, std::move(operands))};
}

// Of a set of processes, the centre if it belongs.
Localizer::Local Localizer::members(const Expr& expr, Frame& frame) {
  if (expr.kind == ExprKind::call)
    return through_call(expr, frame,
                        [&](const Expr& body, Frame& inner) { return members(body, inner); });
  if (expr.kind == ExprKind::filter && ranges_over_processes(expr))
    return over_processes(expr, frame);
  return beyond(expr);
}

}  // namespace settle
