// Parameters, variables, requirements and actions within a view.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/language/build.h"
#include "core/locality/localizer.h"
#include "core/locality/no_proof.h"
#include "core/locality/totality.h"
#include "core/semantics/instance.h"

namespace settle {
namespace {

// There is one graph of two processes, so a requirement that reads only the bare graph can be
// asked.
bool may_admit_two(const Protocol& protocol) {
  using enum GraphFunction;
  const std::set bare{size, links, processes, neighbors, degree, max_degree, diameter, distance};
  const auto copy = std::make_shared<Protocol>(protocol);
  std::erase_if(copy->requirements, [&](const Requirement& requirement) {
    const Footprint footprint = footprint_of(protocol, *requirement.condition, 0);
    return !footprint.is_constant() || !std::ranges::includes(bare, footprint.functions);
  });
  try {
    const Instance two(copy, Network({.size = 2,
                                      .links = {{0, 1}},
                                      .ring_of_two = has_topology(protocol, Topology::ring)}));
  } catch (const Unsuitable&) {
    return false;
  } catch (const Error&) {
    return true;  // the views meet the same error, or it is about the attributes of nodes
  }
  return true;
}

// `process` or `process?`.
bool names_any_process(const TypeExpr& type) {
  if (type.kind == TypeExpr::Kind::optional) return names_any_process(type.parts.front());
  return type.kind == TypeExpr::Kind::values &&
         is_graph_function(*type.expr, GraphFunction::processes);
}

[[noreturn]] void refuse_possible_error(const Span& span) {
  throw NoProof(
      fmt::format("{} is not part of the view of one process, and may be an "
                  "evaluation error on some network.",
                  quoted_place(span)));
}

}  // namespace

LocalProtocol localize(const Protocol& protocol) { return Localizer(protocol).finish(); }

Localizer::Localizer(const Protocol& protocol) : protocol_(protocol) {
  Protocol& result = local_.protocol;
  result.name = protocol.name;
  result.topologies = protocol.topologies;
  result.enums = protocol.enums;
  result.variables = protocol.variables;
  result.reads.ids = protocol.reads.ids;
  result.parameters = protocol.parameters;
  result.parameters.push_back({{"max_degree"}});
  for (int i = 0; i < std::ssize(protocol.parameters); ++i) parameter_value(i);

  local_.admits_two_processes = may_admit_two(protocol);
  for (const Requirement& requirement : protocol.requirements)
    add_requirement(*requirement.condition);

  place_ = Place::type;
  for (int i = 0; i < std::ssize(protocol.variables); ++i) add_variable(i);

  place_ = Place::action;
  for (Action action : protocol.actions) {
    Frame frame{named({.reach = Reach::self, .shape = Shape::process})};
    actor_symbol_ = frame.front().symbol;
    in_program_ = action.role == Role::program;
    action.guard = expect_exact(value(*action.guard, frame, true), *action.guard);
    action.body = block(action.body, frame);
    written_.clear();
    result.actions.push_back(std::move(action));
  }
  place_ = Place::claim;
}

const Localizer::Local& Localizer::parameter_value(int index) {
  const Expr& expr = *protocol_.parameters[index].value;
  const auto [found, added] = parameters_.emplace(index, beyond(expr));
  if (!added) return found->second;
  Frame frame;
  found->second = value(expr, frame);
  ExprPtr& rewritten = local_.protocol.parameters[index].value;
  if (found->second.is_exact()) {
    rewritten = found->second.expr;
  } else if (limits_if_total(protocol_, expr, 0, 0, false)) {
    rewritten = make_expr(ExprKind::none, expr.span);
  } else {
    refuse_possible_error(expr.span);
  }
  return found->second;
}

// A requirement that speaks of each process alone rules out some stars. Leaving out any other only
// adds networks to those that a proof covers.
void Localizer::add_requirement(const Expr& expr) {
  if (expr.kind == ExprKind::logical_and) {
    for (const ExprPtr& operand : expr.operands) add_requirement(*operand);
    return;
  }
  Frame frame;
  const Local each = conjunction(expr, frame, true);
  if (each.is_exact()) local_.protocol.requirements.push_back({expr.span, each.expr});
}

void Localizer::add_variable(int index) {
  Variable variable = protocol_.variables[index];
  variable.from_graph = false;  // so each value of its type is covered
  Frame frame;
  if (variable.global) {
    local_.globals.push_back(index);
    variable.global = false;
    if (!variable.indices) local_.contested_globals.push_back(index);
    if (variable.indices && !is_graph_function(*variable.indices, GraphFunction::processes)) {
      throw NoProof(fmt::format("{} is a global array that is not indexed by the processes.",
                                quoted_place(variable.span)));
    }
    variable.indices = nullptr;
    if (!names_any_process(variable.type)) {
      place_ = Place::constant;
      type_of(variable.type, frame);
      place_ = Place::type;
      without_frame(variable.type);
    }
  } else {
    frame.push_back(named({.reach = Reach::self, .shape = Shape::process}));
    variables_[index] = type_of(variable.type, frame);
  }
  if (const ExprPtr keys = variable.indices) {
    // Both ends of a link must agree on the entries: one for each link, or the same for all.
    const bool by_link = is_graph_function(*keys, GraphFunction::neighbors) &&
                         keys->operands.front()->kind == ExprKind::local;
    if (!by_link && !footprint_of(protocol_, *keys, 1).locals.empty())
      expect_exact(beyond(*keys), *keys);
    variable.indices = expect_exact(without_facts(*keys, frame), *keys);
  }
  local_.protocol.variables[index] = std::move(variable);
}

// The type of a global has no `p` in its frame. A call makes it fit a variable that has.
void Localizer::without_frame(TypeExpr& type) {
  for (TypeExpr& part : type.parts) without_frame(part);
  if (!type.expr) return;
  std::vector<Definition>& definitions = local_.protocol.definitions;
  definitions.push_back({{"a type", type.span}, 0, type.expr});
  type.expr = make_expr(ExprKind::call, type.span, {}, static_cast<int>(definitions.size()) - 1);
}

// Rewrites a type, and returns what holds of its values.
Localizer::Local Localizer::type_of(TypeExpr& type, Frame& frame) {
  Local values;
  for (TypeExpr& part : type.parts) {
    const Local of_part = type_of(part, frame);
    values.reach = std::max(values.reach, of_part.reach);
    if (type.kind == TypeExpr::Kind::optional) values.shape = of_part.shape;
    if (type.kind == TypeExpr::Kind::set_of && of_part.shape == Shape::process)
      values.shape = Shape::processes;
  }
  if (!type.expr) return values;
  const Local set = value(*type.expr, frame);
  type.expr = expect_exact(set, *type.expr);
  return type.kind == TypeExpr::Kind::values ? Local{nullptr, set.reach, element_of(set).shape}
                                             : values;
}

Block Localizer::block(const Block& statements, Frame& frame) {
  const std::size_t outer = frame.size();
  Block result;
  for (const Statement& each : statements) result.push_back(statement(each, frame));
  frame.resize(outer);
  return result;
}

Statement Localizer::statement(const Statement& original, Frame& frame) {
  Statement result = original;
  const auto exact = [&](const ExprPtr& expr, bool is_condition = false) {
    Local local = value(*expr, frame, is_condition);
    expect_exact(local, *expr);
    return local;
  };
  switch (original.kind) {
    case StatementKind::assign: {
      const Expr& target = *original.target;
      if (target.kind == ExprKind::global) {
        assign_global(result, frame);
      } else {
        if (exact(target.operands.front()).reach != Reach::self)
          throw NoProof(
              fmt::format("{} may belong to another process.", quoted_place(target.span)));
        result.value = exact(original.value).expr;
        result.target = exact(original.target).expr;
      }
      written_.insert(target.index);
      return result;
    }
    case StatementKind::let: {
      const Local bound = value(*original.value, frame);
      if (original.pick != Pick::value || bound.reach == Reach::beyond)
        expect_exact(bound, *original.value);
      result.value = bound.expr;
      frame.push_back(original.pick == Pick::value ? named(bound) : element_of(bound));
      return result;
    }
    case StatementKind::branch:
    case StatementKind::chance: {
      result.value = exact(original.value, original.kind == StatementKind::branch).expr;
      std::set<int> before = written_;
      result.body = block(original.body, frame);
      written_.swap(before);
      result.otherwise = block(original.otherwise, frame);
      written_.merge(before);
      return result;
    }
    case StatementKind::loop: {
      const Local set = exact(original.value);
      result.value = set.expr;
      frame.push_back(element_of(set));
      // Until a turn sees the assignments of all earlier turns.
      for (std::size_t known = written_.size() + 1; known != written_.size();) {
        known = written_.size();
        result.body = block(original.body, frame);
      }
      frame.pop_back();
      return result;
    }
    case StatementKind::blocked:
      break;
    case StatementKind::call: {
      Frame inner;
      for (ExprPtr& argument : result.arguments) {
        const Local& passed = inner.emplace_back(named(value(*argument, frame)));
        if (passed.reach == Reach::beyond) expect_exact(passed, *argument);
        argument = passed.expr;
      }
      Procedure procedure = protocol_.procedures[original.index];
      procedure.body = block(procedure.body, inner);
      result.index = static_cast<int>(local_.protocol.procedures.size());
      local_.protocol.procedures.push_back(std::move(procedure));
      return result;
    }
  }
  throw NoProof(fmt::format("{} is not known to be local.", quoted_place(original.span)));
}

// Nothing reads the value, so it is enough that it fits the type, and that the write can be seen.
void Localizer::assign_global(Statement& assignment, Frame& frame) {
  const Expr& target = *assignment.target;
  const Expr& expr = *assignment.value;
  if (global_written_by_program_.emplace(target.index, in_program_).first->second != in_program_) {
    throw NoProof(
        fmt::format("Both programs and applications write the global {}, and they may disagree.",
                    quoted_place(target.span)));
  }
  if (!target.operands.empty() && value(*target.operands.front(), frame).symbol != actor_symbol_)
    throw NoProof(
        fmt::format("{} may be the entry of another process.", quoted_place(target.span)));
  const Local assigned = value(expr, frame);
  ExprPtr rewritten = assigned.expr;
  if (!assigned.is_exact()) {
    const Footprint footprint = footprint_of(protocol_, expr, frame.size());
    const bool only_actor = std::ranges::all_of(
        footprint.locals, [&](int local) { return frame[local].symbol == actor_symbol_; });
    const std::optional<ValueLimits> limits =
        limits_if_total(protocol_, expr, frame.size(), 0, true);
    const bool picks_a_process =
        assignment.pick == Pick::value || is_graph_function(expr, GraphFunction::processes);
    if (!names_any_process(protocol_.variables[target.index].type) || !only_actor || !limits ||
        limits->may_be_none || !picks_a_process)
      refuse_possible_error(expr.span);
    assignment.pick = Pick::value;
    rewritten = centre(expr.span);
  }
  assignment.value = rewritten;
  assignment.target = make_expr(ExprKind::field, target.span, {centre(target.span)}, target.index);
}

}  // namespace settle
