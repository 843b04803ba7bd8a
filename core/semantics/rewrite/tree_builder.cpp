#include "core/semantics/rewrite/tree_builder.h"

#include <algorithm>
#include <utility>

namespace settle {
namespace {

template <class Item>
int append_with_new_name(std::vector<Item>& list, Item item) {
  while (std::ranges::count(list, item.name, &Item::name) > 0) item.name += '\'';
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

}  // namespace

ExprPtr TreeBuilder::literal(const Value& value) const {
  std::vector<ExprPtr> items;
  items.reserve(value.items().size());
  for (const Value& item : value.items()) items.push_back(literal(item));
  switch (value.kind()) {
    case Value::Kind::boolean:
      return make_boolean(value.number() != 0, span_);
    case Value::Kind::integer:
      return integer(value.number());
    case Value::Kind::enumerator:
      return make_expr(ExprKind::enum_constant, span_, {}, value.index(), value.number());
    case Value::Kind::process:
      return process(value.index());
    case Value::Kind::set:
      return node(ExprKind::set, std::move(items));
    case Value::Kind::sequence:
      return node(ExprKind::sequence, std::move(items));
    case Value::Kind::none:
      break;
  }
  return node(ExprKind::none);
}

ExprPtr TreeBuilder::values_of(const Domain& domain) const {
  ExprPtr set =
      domain.kind == Domain::Kind::range
          ? node(ExprKind::range, {integer(domain.low), integer(domain.low + (domain.count - 1))})
          : literal(Value::set(domain.values));
  if (domain.kind == Domain::Kind::subsets) set = node(ExprKind::subsets, {set});
  return domain.adds_none ? node(ExprKind::add, {set, literal(Value::set({Value()}))}) : set;
}

ExprPtr TreeBuilder::place_of(const Cell& cell) const {
  std::vector<ExprPtr> operands;
  if (cell.owner != no_process) operands.push_back(process(cell.owner));
  if (cell.key) operands.push_back(literal(*cell.key));
  return node(cell.owner == no_process ? ExprKind::global : ExprKind::field, std::move(operands),
              cell.variable);
}

ExprPtr TreeBuilder::all(const std::vector<ExprPtr>& conditions) const {
  return conditions.empty() ? make_boolean(true, span_)
                            : join_all(ExprKind::logical_and, conditions);
}

ExprPtr TreeBuilder::any(const std::vector<ExprPtr>& conditions) const {
  return conditions.empty() ? make_boolean(false, span_)
                            : join_all(ExprKind::logical_or, conditions);
}

Statement TreeBuilder::assign(const ExprPtr& target, const ExprPtr& value, Pick pick) const {
  return {StatementKind::assign, span_, target, pick, value};
}

Statement TreeBuilder::let(const ExprPtr& value, Pick pick) const {
  return {StatementKind::let, span_, nullptr, pick, value};
}

Statement TreeBuilder::branch(const ExprPtr& condition, Block body) const {
  return {StatementKind::branch, span_, nullptr, Pick::value, condition, std::move(body)};
}

Statement TreeBuilder::call(int procedure, std::vector<ExprPtr> arguments) const {
  return {.kind = StatementKind::call,
          .span = span_,
          .index = procedure,
          .arguments = std::move(arguments)};
}

int TreeBuilder::add_definition(int arity, ExprPtr body) {
  protocol_.definitions.push_back({{"", span_}, arity, std::move(body)});
  return static_cast<int>(protocol_.definitions.size()) - 1;
}

int TreeBuilder::add_procedure(int arity, Block body) {
  protocol_.procedures.push_back({{"", span_}, arity, std::move(body)});
  return static_cast<int>(protocol_.procedures.size()) - 1;
}

int TreeBuilder::add_variable(Variable variable) {
  variable.span = variable.type.span = span_;
  return append_with_new_name(protocol_.variables, std::move(variable));
}

int TreeBuilder::add_action(Action action) {
  action.span = span_;
  return append_with_new_name(protocol_.actions, std::move(action));
}

void TreeBuilder::restrict_initial(const ExprPtr& condition) {
  protocol_.initial = protocol_.initial ? make_expr(ExprKind::logical_and, protocol_.initial->span,
                                                    {condition, protocol_.initial})
                                        : condition;
}

}  // namespace settle
