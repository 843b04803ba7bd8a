#include "checker/sampling/counts/count_rewriter.h"

#include <algorithm>
#include <array>
#include <functional>

#include "checker/sampling/code/program.h"
#include "checker/sampling/tuning.h"
#include "core/language/walk.h"

namespace settle::sampling {
namespace {

constexpr int the_counts = -1;  // in place of a cell
constexpr const char* tells_members_apart =
    "this tells the members apart by more than their states";

bool is_graph(const Expr& expr, GraphFunction function) {
  return expr.kind == ExprKind::graph && expr.index == static_cast<int>(function);
}

bool is_number_of_the_graph(const Expr& expr) {
  using enum GraphFunction;
  return std::ranges::any_of(std::array{size, links, degree, max_degree, diameter},
                             [&](GraphFunction function) { return is_graph(expr, function); });
}

const Expr* find_other_member(const Protocol& protocol, const Expr& expr) {
  using enum ExprKind;
  const Expr* found = nullptr;
  any_expression(protocol, expr, [&](const Expr& part) {
    if (part.kind == graph ? !is_number_of_the_graph(part)
                           : is_among(part.kind, {enabled, terminal, always, possibly}))
      found = &part;
    return found != nullptr;
  });
  return found;
}

ExprPtr with_operands(const Expr& expr, std::vector<ExprPtr> operands) {
  auto copy = std::make_shared<Expr>(expr);
  copy->operands = std::move(operands);
  return copy;
}

}  // namespace

void refuse_on_counts(const char* what, const Span& span) { throw Unsupported(what, span); }

bool speaks_of_other_members(const Protocol& protocol, const Expr& expr) {
  return find_other_member(protocol, expr) != nullptr;
}

void expect_no_other_members(const Protocol& protocol, const ExprPtr& expr) {
  const Expr* found = expr ? find_other_member(protocol, *expr) : nullptr;
  if (found == nullptr) return;
  const bool is_a_set =
      is_graph(*found, GraphFunction::processes) || is_graph(*found, GraphFunction::neighbors);
  refuse_on_counts(is_a_set ? "this goes through the members, where only n can stand for them"
                            : tells_members_apart,
                   found->span);
}

CountRewriter::Frame CountRewriter::Frame::with(bool member) const {
  Frame inner{is_member, bound + (member ? 1 : 0)};
  inner.is_member.push_back(member);
  return inner;
}

bool CountRewriter::is_member(const Expr& expr, const Frame& frame) {
  return expr.kind == ExprKind::local && frame.is_member[expr.index];
}

CountRewriter::Frame CountRewriter::frame_of_call(const Expr& call, const Frame& frame) {
  Frame inner{{}, frame.bound};
  for (const ExprPtr& argument : call.operands)
    inner.is_member.push_back(is_member(*argument, frame));
  return inner;
}

bool CountRewriter::is_set_of_members(const Expr& expr, const Frame& frame) const {
  const auto is_such = [&](const ExprPtr& part) { return is_set_of_members(*part, frame); };
  switch (expr.kind) {
    case ExprKind::graph:
      return is_graph(expr, GraphFunction::processes) || is_graph(expr, GraphFunction::neighbors);
    case ExprKind::set:
      return !expr.operands.empty() && is_member(*expr.operands[0], frame);
    case ExprKind::filter:
      return is_such(expr.operands[0]);
    case ExprKind::add:
    case ExprKind::subtract:
    case ExprKind::multiply:
      return std::ranges::any_of(expr.operands, is_such);
    case ExprKind::call: {
      const Definition& definition = source_.definitions[expr.index];
      return !definition.depth_limit &&
             is_set_of_members(*definition.body, frame_of_call(expr, frame));
    }
    default:
      return false;
  }
}

ExprPtr CountRewriter::rewrite(const ExprPtr& expr, std::size_t frame) {
  return value(expr, {std::vector<bool>(frame)});
}

// The result is no member, and holds none.
ExprPtr CountRewriter::value(const ExprPtr& expr, const Frame& frame) {
  using enum ExprKind;
  if (is_member(*expr, frame) || is_set_of_members(*expr, frame))
    refuse_on_counts("members stand here as values", expr->span);
  if (is_quantifier(expr->kind)) return quantifier(expr, frame);
  if (expr->kind >= equal && expr->kind <= ExprKind::member) return comparison(expr, frame);
  if (expr->kind == size && is_set_of_members(*expr->operands[0], frame)) {
    return make_expr(sum, expr->span,
                     {members(expr->operands[0], frame), weight_of_next_local(frame, expr->span)});
  }
  switch (expr->kind) {
    case ExprKind::call:
      return this->call(*expr, frame, false);
    case ExprKind::field:
      return this->field(*expr, frame);
    case ExprKind::enabled:
      return this->enabled(*expr, frame);
    case graph:
      return graph_function(expr, frame);
    case terminal:
      return states_.terminal;
    case legitimate:
      return make_expr(ExprKind::call, expr->span, {},
                       define({{"legitimate"}, 0, source_.legitimate}, {}, false));
    case starts_at:
    case must_fit:
      refuse_on_counts("the first value of this ghost depends on other members", expr->span);
    case always:
    case possibly:
    case faulty:
    case crashed:
    case before:
    case next:
    case moved:
      refuse_on_counts("this speaks of other configurations", expr->span);
    default:
      std::vector<ExprPtr> operands;
      operands.reserve(expr->operands.size());
      for (const ExprPtr& operand : expr->operands) operands.push_back(value(operand, frame));
      return with_operands(*expr, std::move(operands));
  }
}

ExprPtr CountRewriter::member(const ExprPtr& expr, const Frame& frame) const {
  if (!is_member(*expr, frame)) refuse_on_counts(tells_members_apart, expr->span);
  return expr;
}

ExprPtr CountRewriter::members(const ExprPtr& expr, const Frame& frame) {
  const std::vector<ExprPtr>& parts = expr->operands;
  if (expr->kind == ExprKind::set) {
    for (const ExprPtr& element : parts) member(element, frame);
    return expr;
  }
  if (!is_set_of_members(*expr, frame)) refuse_on_counts(tells_members_apart, expr->span);
  if (expr->kind == ExprKind::call) return call(*expr, frame, true);
  if (is_graph(*expr, GraphFunction::processes)) return all_members(frame, expr->span);
  if (is_graph(*expr, GraphFunction::neighbors)) return others_than(member(parts[0], frame), frame);
  return with_operands(*expr, {members(parts[0], frame), expr->kind == ExprKind::filter
                                                             ? value(parts[1], frame.with(true))
                                                             : members(parts[1], frame)});
}

ExprPtr CountRewriter::comparison(const ExprPtr& expr, const Frame& frame) {
  const ExprPtr& a = expr->operands[0];
  const ExprPtr& b = expr->operands[1];
  if (is_member(*a, frame) && expr->kind == ExprKind::member)
    return with_operands(*expr, {a, members(b, frame)});
  if (is_member(*a, frame) || is_member(*b, frame)) {
    if (!is_among(expr->kind, {ExprKind::equal, ExprKind::not_equal}))
      refuse_on_counts(tells_members_apart, expr->span);
    return with_operands(*expr, {member(a, frame), member(b, frame)});
  }
  if (is_set_of_members(*a, frame) || is_set_of_members(*b, frame))
    return with_operands(*expr, {members(a, frame), members(b, frame)});
  return with_operands(*expr, {value(a, frame), value(b, frame)});
}

ExprPtr CountRewriter::quantifier(const ExprPtr& expr, const Frame& frame) {
  const ExprPtr& set = expr->operands[0];
  const bool over_members = is_set_of_members(*set, frame);
  if (over_members && expr->kind == ExprKind::listing)
    refuse_on_counts("this list has an item for each member", expr->span);
  const ExprPtr domain = over_members ? members(set, frame) : value(set, frame);
  const ExprPtr body = value(expr->operands[1], frame.with(over_members));
  if (!over_members || !is_among(expr->kind, {ExprKind::count, ExprKind::sum}))
    return with_operands(*expr, {domain, body});
  const TreeBuilder build(target_, expr->span);
  const ExprPtr weight = weight_of_next_local(frame, expr->span);
  return build.node(ExprKind::sum, {domain, expr->kind == ExprKind::sum
                                                ? build.node(ExprKind::multiply, {body, weight})
                                                : build.node(ExprKind::conditional,
                                                             {body, weight, build.integer(0)})});
}

ExprPtr CountRewriter::call(const Expr& expr, const Frame& frame, bool gives_members) {
  Frame inner = frame_of_call(expr, frame);
  if (!gives_members && std::ranges::count(inner.is_member, true) == 0) inner.bound = 0;
  std::vector<ExprPtr> arguments;
  arguments.reserve(expr.operands.size());
  for (const ExprPtr& argument : expr.operands)
    arguments.push_back(is_member(*argument, frame) ? argument : value(argument, frame));
  return make_expr(ExprKind::call, expr.span, std::move(arguments),
                   define(source_.definitions[expr.index], inner, gives_members));
}

// A definition gets a copy for each way in which it is used.
int CountRewriter::define(const Definition& definition, const Frame& frame, bool gives_members) {
  const auto index = static_cast<int>(target_.definitions.size());
  const auto [entry, is_new] =
      bodies_.try_emplace({definition.body.get(), frame.is_member, frame.bound}, index);
  if (!is_new) return entry->second;
  target_.definitions.push_back(definition);
  const ExprPtr limit = definition.depth_limit ? rewrite(definition.depth_limit) : nullptr;
  const ExprPtr body =
      gives_members ? members(definition.body, frame) : value(definition.body, frame);
  target_.definitions[index].depth_limit = limit;
  target_.definitions[index].body = body;
  return index;
}

ExprPtr CountRewriter::field(const Expr& expr, const Frame& frame) {
  if (states_.instance == nullptr) refuse_on_counts(tells_members_apart, expr.span);
  const ExprPtr owner = member(expr.operands[0], frame);
  auto [cell, end] = states_.instance->cells_of(expr.index, 0);
  if (expr.operands.size() == 1) return by_state(cell, owner);
  const TreeBuilder build(target_, expr.span);
  const ExprPtr key = value(expr.operands[1], frame);
  // With a key that the array lacks, the result is an item of an empty list, which is an error.
  ExprPtr entry = build.node(ExprKind::item, {build.node(ExprKind::sequence), build.integer(0)});
  for (; cell < end; ++cell) {
    const ExprPtr own_key = build.literal(*states_.instance->cells()[cell].key);
    entry = build.node(ExprKind::conditional,
                       {build.equal(key, own_key), by_state(cell, owner), entry});
  }
  return entry;
}

// A member is enabled if a rule applies with some other member.
ExprPtr CountRewriter::enabled(const Expr& expr, const Frame& frame) {
  if (expr.operands.size() > 1) refuse_on_counts("this names the other member", expr.span);
  const TreeBuilder build(target_, expr.span);
  const ExprPtr first = member(expr.operands[0], frame);
  const ExprPtr second = build.local(static_cast<int>(frame.is_member.size()));
  const auto applies = [&](const Action& rule) {
    const int guard = define({rule, 2, rule.guard}, {{true, true}, frame.bound + 1}, false);
    return build.node(ExprKind::call, {first, second}, guard);
  };
  const Action* named = expr.index == any_program_action ? nullptr : &source_.actions[expr.index];
  std::vector<ExprPtr> guards;
  for (const Action& rule : source_.actions) {
    if (named == nullptr || rule.priority < named->priority) guards.push_back(applies(rule));
  }
  const ExprPtr body = named == nullptr
                           ? build.any(guards)
                           : build.all({build.negation(build.any(guards)), applies(*named)});
  return build.node(ExprKind::exists, {others_than(first, frame), body});
}

ExprPtr CountRewriter::graph_function(const ExprPtr& expr, const Frame& frame) {
  if (!is_number_of_the_graph(*expr)) refuse_on_counts(tells_members_apart, expr->span);
  if (expr->operands.empty()) return expr;
  member(expr->operands[0], frame);
  return make_graph(GraphFunction::max_degree, expr->span);
}

ExprPtr CountRewriter::all_members(const Frame& frame, const Span& span) {
  if (frame.bound > tuning::most_bound_members)
    refuse_on_counts("quantifiers over the members nest too deeply here", span);
  TreeBuilder build(target_, span);
  if (!sets_.contains(frame.bound)) {
    const std::int64_t states = std::ssize(states_.counts);
    const ExprPtr copies = build.node(
        ExprKind::range, {build.integer(0), build.integer((frame.bound + 1) * states - 1)});
    const ExprPtr copy = build.node(ExprKind::divide, {build.local(0), build.integer(states)});
    const ExprPtr exists = build.node(ExprKind::less, {copy, count_like(build.local(0))});
    sets_[frame.bound] = build.add_definition(0, build.node(ExprKind::filter, {copies, exists}));
  }
  return build.node(ExprKind::call, {}, sets_[frame.bound]);
}

ExprPtr CountRewriter::others_than(const ExprPtr& one, const Frame& frame) {
  const TreeBuilder build(target_, one->span);
  const ExprPtr other = build.local(static_cast<int>(frame.is_member.size()));
  return build.node(ExprKind::filter,
                    {all_members(frame, one->span), build.node(ExprKind::not_equal, {other, one})});
}

// How many members the variable of a quantifier in this frame stands for.
ExprPtr CountRewriter::weight_of_next_local(const Frame& frame, const Span& span) {
  const TreeBuilder build(target_, span);
  const ExprPtr one = build.local(static_cast<int>(frame.is_member.size()));
  const ExprPtr is_single =
      build.node(ExprKind::less, {one, build.integer(frame.bound * std::ssize(states_.counts))});
  const ExprPtr rest =
      build.node(ExprKind::subtract, {count_like(one), build.integer(frame.bound)});
  return build.node(ExprKind::conditional, {is_single, build.integer(1), rest});
}

ExprPtr CountRewriter::count_like(const ExprPtr& one) { return by_state(the_counts, one); }

// The value of a cell in the state of a member, which is found by a binary search.
ExprPtr CountRewriter::by_state(int cell, const ExprPtr& one) {
  TreeBuilder build(target_, one->span);
  const std::int64_t states = std::ssize(states_.counts);
  const std::function<ExprPtr(std::int64_t, std::int64_t)> among = [&](std::int64_t first,
                                                                       std::int64_t end) {
    if (end - first == 1)
      return cell == the_counts ? states_.counts[first]
                                : build.literal((*states_.values)[first][cell]);
    const std::int64_t middle = (first + end) / 2;
    return build.node(ExprKind::conditional,
                      {build.node(ExprKind::less, {build.local(0), build.integer(middle)}),
                       among(first, middle), among(middle, end)});
  };
  if (!tables_.contains(cell)) tables_[cell] = build.add_definition(1, among(0, states));
  return build.node(ExprKind::call, {build.node(ExprKind::modulo, {one, build.integer(states)})},
                    tables_[cell]);
}

}  // namespace settle::sampling
