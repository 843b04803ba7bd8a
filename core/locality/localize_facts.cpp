// Conditions that look beyond a view become facts.

#include <algorithm>
#include <utility>

#include "core/language/build.h"
#include "core/locality/localizer.h"
#include "core/locality/no_proof.h"
#include "core/locality/totality.h"

namespace settle {
namespace {

// Whether it says that a process is the one which the root, or a global, names.
bool singles_out(const Expr& equality) {
  const auto in_order = [](const Expr& process, const Expr& named) {
    return process.kind == ExprKind::local && named.operands.empty() &&
           (named.kind == ExprKind::global || is_graph_function(named, GraphFunction::root));
  };
  return equality.kind == ExprKind::equal &&
         (in_order(*equality.operands[0], *equality.operands[1]) ||
          in_order(*equality.operands[1], *equality.operands[0]));
}

}  // namespace

bool Localizer::is_boolean(const Expr& expr) const {
  using enum ExprKind;
  switch (expr.kind) {
    case logical_not:
    case logical_and:
    case logical_or:
    case implies:
    case equal:
    case not_equal:
    case less:
    case less_equal:
    case greater:
    case greater_equal:
    case member:
    case forall:
    case exists:
    case enabled:
    case terminal:
    case legitimate:
      return true;
    case ExprKind::call: {
      const Definition& definition = protocol_.definitions[expr.index];
      return !definition.depth_limit && is_boolean(*definition.body);
    }
    case global: {
      const TypeExpr& type = protocol_.variables[expr.index].type;
      return type.kind == TypeExpr::Kind::values && type.expr->kind == set &&
             !type.expr->operands.empty() && type.expr->operands.front()->kind == boolean;
    }
    default:
      return false;
  }
}

// The only local that the expression reads, if that may be a neighbour.
std::optional<int> Localizer::neighbor_subject(const Expr& expr, const Frame& frame) const {
  const Footprint footprint = footprint_of(protocol_, expr, frame.size());
  if (footprint.locals.size() != 1 || footprint.reads_other_times) return std::nullopt;
  const int subject = *footprint.locals.begin();
  if (frame[subject].reach != Reach::near || frame[subject].shape != Shape::process)
    return std::nullopt;
  return subject;
}

// For a condition that lies within the view of the neighbour, such as `Married(q)`.
std::optional<Localizer::Local> Localizer::defined_fact(const Expr& expr, const Frame& frame,
                                                        int subject) {
  const Footprint footprint = footprint_of(protocol_, expr, frame.size());
  // An action that reads a variable through a neighbour's view breaks locality.
  if (place_ == Place::type || (place_ == Place::action && !footprint.is_constant()))
    return std::nullopt;
  Frame own = frame;
  own[subject].reach = Reach::self;
  const Local definition = without_facts(expr, own);
  if (!definition.is_exact()) return std::nullopt;
  return fact(expr, frame, footprint, definition.expr);
}

std::optional<Localizer::Local> Localizer::open_fact(const Expr& expr, const Frame& frame) {
  const Footprint footprint = footprint_of(protocol_, expr, frame.size());
  if (footprint.locals.size() > 1 || footprint.reads_other_times) return std::nullopt;
  const Local* subject = footprint.locals.empty() ? nullptr : &frame[*footprint.locals.begin()];
  if (subject != nullptr && (subject->shape != Shape::process || !subject->is_exact()))
    return std::nullopt;
  const bool of_neighbor = subject != nullptr && subject->reach == Reach::near;
  if (place_ == Place::type && (of_neighbor || !footprint.is_constant())) return std::nullopt;
  // A fact has its value from before the step, but an action sees its own earlier assignments.
  if (std::ranges::any_of(footprint.variables, [&](int read) { return written_.contains(read); }))
    return std::nullopt;
  const std::optional<ValueLimits> limits =
      limits_if_total(protocol_, expr, frame.size(), of_neighbor ? 1 : 0, place_ == Place::action);
  if (!limits || limits->may_be_none) return std::nullopt;
  return fact(expr, frame, footprint, nullptr);
}

// Reads the fact for a condition, which is added if it is new.
Localizer::Local Localizer::fact(const Expr& expr, const Frame& frame, const Footprint& footprint,
                                 ExprPtr definition) {
  const bool negated = expr.kind == ExprKind::not_equal;
  Expr positive = expr;
  if (negated) positive.kind = ExprKind::equal;
  const std::string fingerprint = fingerprint_of(positive, frame.size());
  const bool has_subject = !footprint.locals.empty();

  std::vector<Variable>& variables = local_.protocol.variables;
  auto found = std::ranges::find(local_.facts, fingerprint, &Fact::fingerprint);
  if (found == local_.facts.end()) {
    const bool fixed =
        !footprint.reads_guards && std::ranges::all_of(footprint.variables, [&](int read) {
          return protocol_.variables[read].constant;
        });
    found = local_.facts.insert(found, {.variable = static_cast<int>(variables.size()),
                                        .fingerprint = fingerprint,
                                        .negated = negated,
                                        .fixed = fixed,
                                        .exclusive = singles_out(positive),
                                        // A potential may need it at both ends of a link.
                                        .seen_by_neighbors = fixed && has_subject,
                                        .definition = std::move(definition),
                                        .frame_size = frame.size()});
    std::string name = quoted_text(expr.span);
    while (std::ranges::count(variables, name, &Variable::name) > 0) name += "'";
    const ExprPtr booleans = make_expr(
        ExprKind::set, expr.span, {make_boolean(false, expr.span), make_boolean(true, expr.span)});
    variables.push_back({{name, expr.span}, {.span = expr.span, .expr = booleans}});
  }
  const int subject = has_subject ? *footprint.locals.begin() : 0;
  found->seen_by_neighbors |= has_subject && frame[subject].reach == Reach::near;
  found->read_by_claim |= place_ == Place::claim;
  variables[found->variable].from_graph |= place_ == Place::type;

  const ExprPtr owner = has_subject ? make_local(subject, expr.span) : centre(expr.span);
  const ExprPtr reading = make_expr(ExprKind::field, expr.span, {owner}, found->variable);
  return {negated == found->negated ? reading
                                    : make_expr(ExprKind::logical_not, expr.span, {reading})};
}

}  // namespace settle
