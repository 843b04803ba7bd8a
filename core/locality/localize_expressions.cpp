// The list of what an expression may do within a view.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/supervision.h"
#include "core/language/build.h"
#include "core/locality/localizer.h"
#include "core/locality/no_proof.h"

namespace settle {

ExprPtr Localizer::centre(const Span& span) {
  return make_expr(ExprKind::graph, span, {}, static_cast<int>(GraphFunction::root));
}

ExprPtr Localizer::with_operands(const Expr& expr, std::vector<ExprPtr> operands) {
  return make_expr(expr.kind, expr.span, std::move(operands), expr.index, expr.number);
}

ExprPtr Localizer::expect_exact(const Local& local, const Expr& expr) {
  if (local.is_exact()) return local.expr;
  throw NoProof(
      fmt::format("{} is not part of the view of one process, which has only the states of that "
                  "process and its neighbours.",
                  quoted_place(local.reach == Reach::beyond ? local.obstacle : expr.span)));
}

Localizer::Local Localizer::named(Local local) {
  if (local.symbol == 0) local.symbol = ++symbols_;
  return local;
}

Localizer::Local Localizer::element_of(const Local& set) {
  return named(
      {.reach = set.reach, .shape = set.shape == Shape::processes ? Shape::process : Shape::other});
}

Localizer::Local Localizer::value(const Expr& expr, Frame& frame, bool is_condition) {
  constexpr int max_visits = 300'000;
  Supervision::tick(10);
  if (++visits_ > max_visits)
    throw NoProof("The protocol is too long with its definitions written out.");

  const bool may_be_fact =
      facts_allowed_ && place_ != Place::constant && (is_condition || is_boolean(expr));
  // The largest condition on a neighbour is taken, since its parts may rely on each other.
  if (const std::optional<int> subject =
          may_be_fact ? neighbor_subject(expr, frame) : std::nullopt) {
    if (Local plain = without_facts(expr, frame); plain.reach != Reach::beyond) return plain;
    if (std::optional<Local> defined = defined_fact(expr, frame, *subject)) return *defined;
  }
  const std::size_t facts = local_.facts.size();
  const std::size_t variables = local_.protocol.variables.size();
  Local result = rewrite(expr, frame);
  if (result.reach != Reach::beyond) return result;
  local_.facts.resize(facts);
  local_.protocol.variables.resize(variables);
  return may_be_fact ? open_fact(expr, frame).value_or(result) : result;
}

Localizer::Local Localizer::without_facts(const Expr& expr, Frame& frame) {
  const bool allowed = std::exchange(facts_allowed_, false);
  Local result = value(expr, frame);
  facts_allowed_ = allowed;
  return result;
}

Localizer::Local Localizer::rewrite(const Expr& expr, Frame& frame) {
  using enum ExprKind;
  switch (expr.kind) {
    case integer:
    case boolean:
    case none:
    case enum_constant:
    case enum_set:
      return {with_operands(expr, {})};
    case ExprKind::parameter:
    case local: {
      Local result = expr.kind == local ? frame[expr.index] : parameter_value(expr.index);
      result.expr = with_operands(expr, {});
      return result;
    }
    case ExprKind::call:
    case legitimate:
      return through_call(expr, frame,
                          [&](const Expr& body, Frame& inner) { return value(body, inner); });
    case field:
      return read(expr, frame);
    case graph:
      return graph_function(expr, frame);
    case forall:
    case exists:
    case count:
    case ExprKind::sum:
    case minimum:
    case maximum:
    case filter:
    case listing:
    case image:
      return quantifier(expr, frame);
    default:
      return operation(expr, frame);
  }
}

// Each call gets a definition of its own, since the rewriting depends on the arguments.
Localizer::Local Localizer::through_call(const Expr& expr, Frame& frame,
                                         const std::function<Local(const Expr&, Frame&)>& body) {
  Definition definition = expr.kind == ExprKind::call
                              ? protocol_.definitions[expr.index]
                              : Definition{{"legitimate", expr.span}, 0, protocol_.legitimate};
  if (definition.depth_limit) return beyond(expr);
  Frame inner;
  std::vector<ExprPtr> arguments;
  for (const ExprPtr& operand : expr.operands) {
    inner.push_back(named(value(*operand, frame)));
    if (inner.back().reach == Reach::beyond) return inner.back();
    arguments.push_back(inner.back().expr);
  }
  Local result = body(*definition.body, inner);
  if (result.reach == Reach::beyond) return result;
  definition.body = result.expr;
  std::vector<Definition>& definitions = local_.protocol.definitions;
  result.expr = make_expr(ExprKind::call, expr.span, std::move(arguments),
                          static_cast<int>(definitions.size()));
  definitions.push_back(std::move(definition));
  return result;
}

Localizer::Local Localizer::read(const Expr& expr, Frame& frame) {
  const auto own = variables_.find(expr.index);
  if (place_ == Place::constant || place_ == Place::type || own == variables_.end())
    return beyond(expr);
  Frame operands;
  std::vector<ExprPtr> rewritten;
  for (const ExprPtr& operand : expr.operands) {
    const Local& added = operands.emplace_back(value(*operand, frame));
    if (!added.is_exact()) return added.reach == Reach::beyond ? added : beyond(expr);
    rewritten.push_back(added.expr);
  }
  Local result{with_operands(expr, std::move(rewritten)), own->second.reach, own->second.shape};
  if (operands.front().reach != Reach::near) return result;

  // Of a neighbour's link registers, a view has only the one for this link.
  const ExprPtr& keys = protocol_.variables[expr.index].indices;
  if (keys && is_graph_function(*keys, GraphFunction::neighbors) &&
      operands.back().reach == Reach::near)
    return beyond(expr);
  if (result.reach == Reach::data) return result;
  result.reach = Reach::far;
  result.owner = operands.front().symbol;
  return result;
}

Localizer::Local Localizer::quantifier(const Expr& expr, Frame& frame) {
  using enum ExprKind;
  const Local domain = value(*expr.operands[0], frame);
  if (domain.reach >= Reach::far) return domain.reach == Reach::beyond ? domain : beyond(expr);
  const bool has_condition =
      expr.kind == forall || expr.kind == exists || expr.kind == count || expr.kind == filter;
  frame.push_back(element_of(domain));
  Local body = value(*expr.operands[1], frame, has_condition);
  frame.pop_back();
  if (body.reach == Reach::beyond) return body;
  if (body.reach == Reach::far || (body.reach == Reach::id && expr.kind == ExprKind::sum))
    return beyond(expr);

  const ExprPtr rewritten = with_operands(expr, {domain.expr, body.expr});
  if (expr.kind == filter) return {rewritten, domain.reach, domain.shape};
  if (has_condition || expr.kind == ExprKind::sum) return {rewritten};
  if (expr.kind == listing) return body.is_exact() ? Local{rewritten, body.reach} : beyond(expr);
  if (expr.kind != image) return {rewritten, body.reach, body.shape};
  return {rewritten, body.reach, body.shape == Shape::process ? Shape::processes : Shape::other};
}

Localizer::Local Localizer::graph_function(const Expr& expr, Frame& frame) {
  using enum GraphFunction;
  const auto function = static_cast<GraphFunction>(expr.index);
  if (function == max_degree) {
    local_.reads_max_degree = true;
    return {make_expr(ExprKind::parameter, expr.span, {},
                      static_cast<int>(protocol_.parameters.size()))};
  }
  if (expr.operands.empty()) return beyond(expr);
  std::vector<ExprPtr> arguments;
  for (const ExprPtr& operand : expr.operands) {
    Local argument = value(*operand, frame);
    if (argument.reach == Reach::beyond) return argument;
    const bool may_be_neighbor = function == id || !arguments.empty();
    if (argument.reach > (may_be_neighbor ? Reach::near : Reach::self)) return beyond(expr);
    arguments.push_back(argument.expr);
  }
  const ExprPtr rewritten = with_operands(expr, std::move(arguments));
  Reads& reads = local_.protocol.reads;
  switch (function) {
    case id:
      return {rewritten, Reach::id};
    case degree:
    case distance:
      return {rewritten};
    case neighbors:
      return {rewritten, Reach::near, Shape::processes};
    case port:
      reads.ports = true;
      return {rewritten};
    case at_port:
      reads.ports = true;
      return {rewritten, Reach::near, Shape::process};
    case pred:
    case succ:
      if (!has_topology(protocol_, Topology::ring) && !has_topology(protocol_, Topology::path))
        break;
      reads.orientation = true;
      return {rewritten, Reach::near, Shape::process};
    default:
      break;
  }
  return beyond(expr);
}

// What has no locals of its own, and reads nothing but its operands or the step.
Localizer::Local Localizer::operation(const Expr& expr, Frame& frame) {
  using enum ExprKind;
  const bool on_conditions = expr.kind == logical_not || expr.kind == logical_and ||
                             expr.kind == logical_or || expr.kind == implies;
  Frame operands;  // but for the condition of an `if`
  std::vector<ExprPtr> rewritten;
  for (const ExprPtr& operand : expr.operands) {
    const bool chooses = expr.kind == conditional && rewritten.empty();
    Local added = value(*operand, frame, on_conditions || chooses);
    if (added.reach == Reach::beyond) return added;
    if (chooses && !added.is_exact()) return beyond(expr);
    rewritten.push_back(added.expr);
    if (!chooses) operands.push_back(std::move(added));
  }
  Local result{with_operands(expr, std::move(rewritten))};
  Reach reach = Reach::data;
  Shape shape = Shape::other;
  for (const Local& operand : operands) {
    reach = std::max(reach, operand.reach);
    shape = std::max(shape, operand.shape);
  }
  const bool exact = reach <= Reach::near;
  const bool ordered = exact || std::ranges::all_of(operands, [](const Local& operand) {
                         return operand.reach == Reach::id;
                       });
  // A stand-in equals neither the centre nor the neighbour that holds it, and nor does its process.
  const auto tells_apart = [](const Local& a, const Local& b) {
    return a.reach == Reach::far &&
           (b.reach <= Reach::self || (b.symbol == a.owner && a.owner != 0));
  };
  const auto giving = [&](bool allowed, Reach its_reach = Reach::data,
                          Shape its_shape = Shape::other) {
    return allowed ? Local{result.expr, its_reach, its_shape} : beyond(expr);
  };
  switch (expr.kind) {
    case equal:
    case not_equal:
    case member:
      return giving(ordered || tells_apart(operands[0], operands[1]) ||
                    tells_apart(operands[1], operands[0]));
    case less:
    case less_equal:
    case greater:
    case greater_equal:
    case size:
      return giving(ordered);
    case logical_not:
    case logical_and:
    case logical_or:
    case implies:
    case starts_at:
    case must_fit:
    case negate:
    case absolute:
    case decimal:
    case divide:
    case modulo:
    case round_down:
    case round_up:
    case range:
    case moved:
      return giving(exact);
    case enabled:
      for (Fact& each : local_.facts) each.read_by_claim |= reach <= Reach::self;
      return giving(reach <= Reach::self);
    case conditional:
    case smaller:
    case larger:
      return giving(ordered, reach, shape);
    case add:
    case subtract:
    case multiply:
      return giving(exact, reach, shape);
    case set:
      return giving(ordered, reach, shape == Shape::process ? Shape::processes : Shape::other);
    case least:
    case greatest:
      return giving(ordered, reach, shape == Shape::processes ? Shape::process : Shape::other);
    case sequence:
    case item:
    case take:
    case drop:
    case sorted:
    case reversed:
    case subsets:
      return giving(exact, reach);
    case next:
      return {result.expr, reach, shape, 0, operands[0].owner};
    default:
      return beyond(expr);
  }
}

}  // namespace settle
