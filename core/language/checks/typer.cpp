#include "core/language/checks/typer.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/language/checks/checks.h"
#include "core/language/walk.h"

namespace settle {
namespace {

using Kind = Type::Kind;

Type set_of(Type element) { return {Kind::set, 0, {std::move(element)}}; }
Type list_of(Type element) { return {Kind::list, 0, {std::move(element)}}; }

Typer::Frame frame_of(const Variable& variable) {
  return Typer::Frame(variable.global ? 0 : 1, {Kind::process});
}

}  // namespace

Type Typer::refuse(const Error& error) {
  has_failed_ = true;
  log_.report(error);
  return {};
}

Type Typer::mismatch(const Span& span, const std::string& wanted, const Type& found) {
  if (found.kind == Kind::open && log_.has_gaps()) return {};
  std::string hint;
  if (found.kind == Kind::process && wanted == "an integer") {
    hint = "a process is not a number, but it has id(p) and index(p)";
  } else if (found.kind == Kind::integer && wanted == "a process") {
    hint = "the process with index i is V[i]";
  } else if (found.kind == Kind::integer && wanted == "a Boolean") {
    hint = "numbers are not truth values: compare them, or use the type bool";
  } else if (found.kind == Kind::tuple && wanted.starts_with("a set")) {
    hint = "a set is written in braces";
  } else if (!found.names.empty() && wanted == "a process") {
    hint = fmt::format("its fields are {}; a tuple is assigned as a whole", joined(found.names));
  } else if (!found.names.empty() && wanted.starts_with("a tuple (")) {
    hint = "fields must have the same names and types, in the same order";
  } else if (found.kind == Kind::list && wanted == "a set") {
    hint = "the set of the items of a list is {x for x in L}";
  } else if (found.kind == Kind::set && wanted == "a list") {
    hint = "the list of the elements of a set is sorted(S)";
  } else if (describe(set_of(found), protocol_) == wanted) {
    hint = "{x} is the set of x alone; a range is a set already, and takes no braces";
  } else if (found.kind == Kind::set && describe(found.element(), protocol_) == wanted) {
    hint = "take one element with 'any', 'random', min or max";
  }
  return refuse(Error(
      fmt::format("expected {}, but this is {}", wanted, describe(found, protocol_)), span, hint));
}

Type Typer::agree(const Type& wanted, const Type& found, const Span& span) {
  std::optional<Type> common = common_type(wanted, found);
  if (!common) return mismatch(span, describe(wanted, protocol_), found);
  return std::move(*common);
}

void Typer::expect(const Expr& expr, Frame& frame, Kind kind) {
  agree({kind}, type_of(expr, frame), expr.span);
}

Type Typer::element_of(const Expr& set, Frame& frame) {
  return agree(set_of({}), type_of(set, frame), set.span).element();
}

Type Typer::member_of(const Expr& collection, Frame& frame) {
  const Type type = type_of(collection, frame);
  if (type.is(Kind::set) || type.is(Kind::list)) return type.element();
  return mismatch(collection.span, "a set or a list", type);
}

Type Typer::walked(const Expr& collection, Frame& frame) {
  const Type type = type_of(collection, frame);
  return type.kind == Kind::list ? type : agree(set_of({}), type, collection.span);
}

// The type of a value for which that operand stands in, if the expression has it.
Type Typer::with_default(const Type& type, const Expr& expr, std::size_t operand, Frame& frame) {
  if (operand >= expr.operands.size()) return type;
  return agree(type, type_of(*expr.operands[operand], frame), expr.operands[operand]->span);
}

// Checks that values of this type have a total order, and notes if that order is by ids.
Type Typer::ordered(Type type, const Span& span) {
  if (type.kind == Kind::set) return refuse(Error("sets have no least or greatest", span));
  reads_.ids |= type.has_process();
  return type;
}

std::vector<Type> Typer::types_of(const std::vector<ExprPtr>& expressions, Frame& frame) {
  std::vector<Type> types;
  for (const ExprPtr& expr : expressions) types.push_back(type_of(*expr, frame));
  return types;
}

// Types a definition or a statement for these arguments. An error inside names the call.
template <typename Compute>
Type Typer::instantiate(const Named& callee, const std::vector<ExprPtr>& arguments,
                        const Span& call, Frame& frame, Compute compute) {
  Frame inner = types_of(arguments, frame);
  const auto name_the_call = [&](Error& error) {
    if (!arguments.empty() && call.source && text_of(call).starts_with(callee.name) &&
        error.hint.find("in the call") == std::string::npos) {
      error.hint += fmt::format("{}in the call {} on line {} of {}", error.hint.empty() ? "" : "\n",
                                text_of(call), line_number(call), call.source->name);
    }
  };
  try {
    const std::size_t known = log_.errors().size();
    Type type = summaries_.get({&callee, inner}, [&] { return compute(inner); });
    std::ranges::for_each(std::span(log_.errors()).subspan(known), name_the_call);
    return type;
  } catch (Error& error) {
    name_the_call(error);
    throw;
  }
}

Type Typer::type_of(const Expr& expr, Frame& frame) {
  const WalkLimit::Visit visit(limit_, expr.span);
  Type type = infer(expr, frame);
  if (type.size() > language_limits::type_size) {
    throw Error(fmt::format("the type of this has more parts than the limit of {}",
                            language_limits::type_size),
                expr.span);
  }
  return type;
}

Type Typer::infer(const Expr& expr, Frame& frame) {
  using enum ExprKind;
  if (positions_ != nullptr && expr.kind != sequence && !expr.names.empty())
    return find_field(expr, frame);
  switch (expr.kind) {
    case integer:
    case decimal:  // check_decimals allows it only where it is computed exactly
      return {Kind::integer};
    case none:
      return {};
    case enum_constant:
      return {Kind::enumerator, expr.index};
    case enum_set:
      return set_of({Kind::enumerator, expr.index});
    case local:
      return frame[expr.index];
    case parameter:
    case call:
      return call_type(expr, frame);
    case field:
    case global:
      return variable(expr, frame);
    case boolean:
    case logical_not:
    case logical_and:
    case logical_or:
    case implies:
    case terminal:
    case legitimate:
    case always:
    case possibly:
      for (const ExprPtr& operand : expr.operands) expect(*operand, frame, Kind::boolean);
      return {Kind::boolean};
    case conditional: {
      expect(*expr.operands[0], frame, Kind::boolean);
      const Type yes = type_of(*expr.operands[1], frame);
      return agree(yes, type_of(*expr.operands[2], frame), expr.operands[2]->span);
    }
    case equal:
    case not_equal:
    case less:
    case less_equal:
    case greater:
    case greater_equal:
    case member:
    case starts_at:
    case must_fit:
    case smaller:
    case larger:
      return comparison(expr, frame);
    case negate:
    case divide:
    case modulo:
    case absolute:
    case power:
    case logarithm:
    case round_down:
    case round_up:
    case range:
      for (const ExprPtr& operand : expr.operands) expect(*operand, frame, Kind::integer);
      return expr.kind == range ? set_of({Kind::integer}) : Type{Kind::integer};
    case add:
    case subtract:
    case multiply:
      return arithmetic(expr, frame);
    case set:
    case sequence:
      return collection(expr, frame);
    case item:
      return expr.names.empty() ? item_type(expr, frame) : field_type(expr, frame);
    case sorted:
      return sorted_type(expr, frame);
    case reversed:
      return agree(list_of({}), type_of(*expr.operands[0], frame), expr.operands[0]->span);
    case take:
    case drop:
      expect(*expr.operands[1], frame, Kind::integer);
      return agree(list_of({}), type_of(*expr.operands[0], frame), expr.operands[0]->span);
    case size:
      member_of(*expr.operands[0], frame);
      return {Kind::integer};
    case least:
    case greatest:
      return ordered(with_default(walked(*expr.operands[0], frame).element(), expr, 1, frame),
                     expr.span);
    case subsets:
      return set_of(set_of(element_of(*expr.operands[0], frame)));
    case forall:
    case exists:
    case count:
    case sum:
    case minimum:
    case maximum:
    case listing:
    case image:
      return quantifier(expr, frame);
    case filter:
      return agree(set_of({}), quantifier(expr, frame), expr.operands[0]->span);
    case graph:
      return graph_type(expr, frame);
    case can_send:  // only a rewrite adds it
      return {Kind::boolean};
    case deliverable:
      return set_of(type_of(*expr.operands[0], frame).element());
    case enabled:
    case moved:
      check_action_arguments(expr, frame);
      [[fallthrough]];
    case faulty:
    case crashed:
      expect(*expr.operands[0], frame, Kind::process);
      return {Kind::boolean};
    case next:
    case before:
      break;
  }
  return type_of(*expr.operands[0], frame);
}

void Typer::check_action_arguments(const Expr& expr, Frame& frame) {
  Frame of_action{{Kind::process}};
  for (std::size_t i = 1; i < expr.operands.size(); ++i) {
    const Type wanted = element_of(*protocol_.actions[expr.index].binders[i - 1].set, of_action);
    agree(wanted, type_of(*expr.operands[i], frame), expr.operands[i]->span);
    of_action.push_back(wanted);
  }
}

Type Typer::call_type(const Expr& expr, Frame& frame) {
  if (expr.kind == ExprKind::parameter) {
    const Parameter& parameter = protocol_.parameters[expr.index];
    if (log_.is_lost(parameter.name)) return {};
    return instantiate(parameter, {}, expr.span, frame,
                       [&](Frame& inner) { return type_of(*parameter.value, inner); });
  }
  const Definition& definition = protocol_.definitions[expr.index];
  if (definition.hole) return hole_type(*definition.hole, expr.operands, frame);
  return instantiate(definition, expr.operands, expr.span, frame, [&](Frame& inner) {
    Frame empty;
    if (definition.depth_limit) expect(*definition.depth_limit, empty, Kind::integer);
    return type_of(*definition.body, inner);
  });
}

Type Typer::hole_type(const Hole& hole, const std::vector<ExprPtr>& arguments, Frame& frame) {
  const auto type_without_processes = [&](const TypeExpr& written) {
    Frame empty;
    Type type = declared(written, empty);
    if (!type.has_process()) return type;
    return refuse(Error("the types of a hole cannot hold processes", written.span,
                        "one filling serves every network, so take an id or a port instead"));
  };
  for (std::size_t i = 0; i < hole.arguments.size(); ++i) {
    const Type wanted = type_without_processes(hole.arguments[i].type);
    if (i < arguments.size()) agree(wanted, type_of(*arguments[i], frame), arguments[i]->span);
  }
  return type_without_processes(hole.result);
}

Type Typer::declared(const TypeExpr& type, Frame& frame) {
  switch (type.kind) {
    case TypeExpr::Kind::values: {
      const Type values = type_of(*type.expr, frame);
      if (values.kind != Kind::set) {
        return mismatch(type.span, "a type such as bool, 0..K or an enum", values);
      }
      return values.element();
    }
    case TypeExpr::Kind::optional:
      return declared(type.parts[0], frame);
    case TypeExpr::Kind::set_of:
      return set_of(declared(type.parts[0], frame));
    case TypeExpr::Kind::list_of:
      expect(*type.expr, frame, Kind::integer);
      return list_of(declared(type.parts[0], frame));
    case TypeExpr::Kind::tuple:
      break;
  }
  Type tuple{Kind::tuple, 0, {}, type.names};
  for (const TypeExpr& part : type.parts) tuple.parts.push_back(declared(part, frame));
  return tuple;
}

Type Typer::variable_type(int index) {
  const Variable& declaration = protocol_.variables[index];
  return summaries_.get({&declaration.type, {}}, [&] {
    Frame frame = frame_of(declaration);
    Type type = declared(declaration.type, frame);
    reads_.node_names |= declaration.from_graph && type.has_process();
    return type;
  });
}

Type Typer::index_type(int variable) {
  const Variable& declaration = protocol_.variables[variable];
  return summaries_.get({&declaration.indices, {}}, [&] {
    Frame frame = frame_of(declaration);
    if (declaration.purpose != Purpose::channel) return element_of(*declaration.indices, frame);
    const Type whom = type_of(*declaration.indices, frame);  // a process, or a set of them
    return agree({Kind::process}, whom.kind == Kind::set ? whom.element() : whom,
                 declaration.indices->span);
  });
}

Type Typer::variable(const Expr& expr, Frame& frame) {
  if (expr.kind == ExprKind::field) expect(*expr.operands[0], frame, Kind::process);
  if (protocol_.variables[expr.index].indices) {
    const Expr& key = *expr.operands.back();
    agree(index_type(expr.index), type_of(key, frame), key.span);
  }
  return variable_type(expr.index);
}

Type Typer::comparison(const Expr& expr, Frame& frame) {
  using enum ExprKind;
  const Expr& right = *expr.operands[1];
  const Type left = type_of(*expr.operands[0], frame);
  if (expr.kind == member) {
    agree(member_of(right, frame), left, expr.operands[0]->span);
    return {Kind::boolean};
  }
  const Type common = agree(left, type_of(right, frame), right.span);
  if (expr.kind == smaller || expr.kind == larger) return ordered(common, expr.span);
  if (is_among(expr.kind, {less, less_equal, greater, greater_equal}) && common.kind != Kind::set)
    ordered(common, expr.span);
  return {Kind::boolean};
}

Type Typer::arithmetic(const Expr& expr, Frame& frame) {
  Type common;
  for (const ExprPtr& operand : expr.operands) {
    Type type = type_of(*operand, frame);
    const bool joins_lists = expr.kind == ExprKind::add && type.kind == Kind::list;
    if (common.kind == Kind::open && !type.is(Kind::integer) && !type.is(Kind::set) &&
        !joins_lists) {
      type = mismatch(operand->span, "an integer", type);
    }
    common = agree(common, type, operand->span);
  }
  return common;
}

Type Typer::collection(const Expr& expr, Frame& frame) {
  if (expr.number == 1) return {Kind::tuple, 0, types_of(expr.operands, frame), expr.names};
  Type element;
  for (const ExprPtr& operand : expr.operands)
    element = agree(element, type_of(*operand, frame), operand->span);
  return expr.kind == ExprKind::set ? set_of(element) : list_of(element);
}

Type Typer::item_type(const Expr& expr, Frame& frame) {
  const Type whole = type_of(*expr.operands[0], frame);
  const Expr& position = *expr.operands[1];
  if (!whole.is(Kind::list) && !whole.is(Kind::tuple)) {
    return mismatch(expr.operands[0]->span, "an array, a list or a tuple", whole);
  }
  expect(position, frame, Kind::integer);
  if (whole.kind != Kind::tuple) return with_default(whole.element(), expr, 2, frame);
  if (expr.operands.size() > 2)
    return refuse(Error("a tuple has all its items, so this takes no default", expr.span));
  if (position.kind == ExprKind::integer) {
    if (position.number < std::ssize(whole.parts)) return whole.parts[position.number];
    return refuse(Error(fmt::format("this tuple has the items 0 to {}", whole.parts.size() - 1),
                        position.span));
  }
  Type any_item;
  for (const Type& part : whole.parts) {
    const std::optional<Type> common = common_type(any_item, part);
    if (!common) {
      return refuse(
          Error("the items of this tuple differ in type, so the position must be a plain number",
                position.span));
    }
    any_item = *common;
  }
  return any_item;
}

Type Typer::find_field(const Expr& expr, Frame& frame) {
  const Type whole = type_of(*expr.operands[0], frame);
  if (whole.kind == Kind::process && expr.kind == ExprKind::field) return variable_type(expr.index);
  const auto position = std::ranges::find(whole.names, expr.names[0]) - whole.names.begin();
  if (position == std::ssize(whole.names)) return {};
  positions_->emplace(&expr, static_cast<int>(position));
  return whole.parts[position];
}

// A definition is typed for each of its uses, but each `E.name` in it has one position for all.
Type Typer::field_type(const Expr& expr, Frame& frame) {
  const Type whole = type_of(*expr.operands[0], frame);
  if (whole.kind == Kind::open) return {};
  const std::string& name = expr.names[0];
  const auto position = std::ranges::find(whole.names, name) - whole.names.begin();
  const bool has_field = position < std::ssize(whole.names);
  if (has_field && position == expr.operands[1]->number) return whole.parts[position];
  const bool is_variable = whole.kind == Kind::process &&
                           std::ranges::any_of(protocol_.variables, [&](const Variable& v) {
                             return v.name == name && !v.global;
                           });
  if (has_field || is_variable) {
    return refuse(
        Error(fmt::format("here '{}' is read from {}, and in another use from {}", name,
                          describe(whole, protocol_), has_field ? "another position" : "a tuple"),
              expr.span, "write a definition for each of the two"));
  }
  return mismatch(expr.operands[0]->span, fmt::format("a tuple with the field '{}'", name), whole);
}

// The order of a comprehension is lost at once, so that of the ids does not matter to it.
Type Typer::sorted_type(const Expr& expr, Frame& frame) {
  const Expr& items = *expr.operands[0];
  const Type item = items.kind == ExprKind::listing
                        ? quantifier(items, frame, /*keeps_order=*/false).element()
                        : member_of(items, frame);
  if (item.kind == Kind::set) return refuse(Error("sets have no order to be sorted by", expr.span));
  return list_of(ordered(item, expr.span));
}

Type Typer::quantifier(const Expr& expr, Frame& frame, bool keeps_order) {
  const Expr& from = *expr.operands[0];
  Type source = has_own_condition(expr) ? quantifier(from, frame) : walked(from, frame);
  const Type element = source.element();
  const Expr& body = *expr.operands[1];
  frame.push_back(element);
  const Type value = type_of(body, frame);
  frame.pop_back();
  using enum ExprKind;
  if (is_among(expr.kind, {forall, exists, sum}) && element.has_process())
    reads_.quantifiers_in_id_order.insert(&expr);
  if (expr.kind == image) return set_of(value);
  if (expr.kind == listing) {
    reads_.ids |= keeps_order && source.kind == Kind::set && element.has_process();
    return list_of(value);
  }
  if (expr.kind == minimum || expr.kind == maximum) return ordered(value, expr.span);
  agree({expr.kind == sum ? Kind::integer : Kind::boolean}, value, body.span);
  if (expr.kind == filter) return source;
  return {expr.kind == sum || expr.kind == count ? Kind::integer : Kind::boolean};
}

Type Typer::graph_type(const Expr& expr, Frame& frame) {
  using enum GraphFunction;
  const auto function = static_cast<GraphFunction>(expr.index);
  for (const ExprPtr& operand : expr.operands) {
    const bool is_number =
        (function == process_at || function == at_port) && &operand == &expr.operands.back();
    expect(*operand, frame, is_number ? Kind::integer : Kind::process);
  }
  reads_.ids |= function == id;
  reads_.root |=
      function == root || function == parent || function == children || function == height;
  reads_.numbering |= function == index || function == process_at;
  reads_.orientation |= function == pred || function == succ;
  reads_.ports |= function == port || function == at_port;
  reads_.weights |= function == weight;
  if (function == processes || function == neighbors || function == children)
    return set_of({Kind::process});
  const bool is_process = function == process_at || function == root || function == pred ||
                          function == succ || function == at_port || function == parent;
  return {is_process ? Kind::process : Kind::integer};
}

void Typer::check(const Block& block, Frame& frame) {
  const std::size_t outer = frame.size();
  for (const Statement& statement : block) {
    const WalkLimit::Visit visit(limit_, statement.span);
    const auto picked = [&] {
      const Expr& value = *statement.value;
      return statement.pick == Pick::value ? type_of(value, frame) : element_of(value, frame);
    };
    switch (statement.kind) {
      case StatementKind::assign:
        if (statement.transfer == Transfer::send) {
          const Expr& message = *statement.value->operands[0];
          agree(type_of(*statement.target, frame).element(), type_of(message, frame), message.span);
        }
        agree(type_of(*statement.target, frame), picked(), statement.value->span);
        if (positions_ != nullptr) positions_->erase(statement.target.get());  // it is no variable
        break;
      case StatementKind::let:
        frame.push_back(picked());
        break;
      case StatementKind::branch:
      case StatementKind::chance:
        expect(*statement.value, frame,
               statement.kind == StatementKind::branch ? Kind::boolean : Kind::integer);
        check(statement.body, frame);
        check(statement.otherwise, frame);
        break;
      case StatementKind::loop:
        frame.push_back(element_of(*statement.value, frame));
        reads_.ids =
            reads_.ids || (frame.back().has_process() &&
                           !has_independent_iterations(protocol_, statement, frame.size() - 1));
        check(statement.body, frame);
        frame.pop_back();
        break;
      case StatementKind::blocked:  // only a rewrite adds it
        break;
      case StatementKind::call: {
        const Procedure& procedure = protocol_.procedures[statement.index];
        instantiate(procedure, statement.arguments, statement.span, frame, [&](Frame& inner) {
          check(procedure.body, inner);
          return Type();
        });
      }
    }
  }
  frame.resize(outer);
}

}  // namespace settle
