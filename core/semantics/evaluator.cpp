#include "core/semantics/evaluator.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/supervision.h"
#include "core/language/limits.h"
#include "core/language/rounding.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/faults.h"
#include "core/semantics/holes.h"
#include "core/semantics/search.h"

namespace settle {
namespace {

Error undefined(const Instance& instance, const Expr& expr, const std::vector<Value>& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].is_none()) {
      return Error("this is none, which a function of the graph cannot take",
                   expr.operands[i]->span);
    }
  }
  const std::string first = instance.describe(arguments.front());
  const std::string last = instance.describe(arguments.back());
  switch (static_cast<GraphFunction>(expr.index)) {
    case GraphFunction::process_at:
      return Error(fmt::format("there is no V[{}]: the indices are 0 to {}", first,
                               instance.network().size() - 1),
                   expr.span);
    case GraphFunction::at_port:
      return Error(fmt::format("process {} has no port {}", first, last), expr.span);
    case GraphFunction::pred:
    case GraphFunction::succ:
      return Error("`pred` and `succ` need a ring or a path, and this graph is neither", expr.span,
                   "Declare `topology ring` or `topology path`, so that a sweep skips the others.");
    default:
      return Error(fmt::format("processes {} and {} are not neighbours", first, last), expr.span);
  }
}

}  // namespace

Evaluator::Level::Level(int& depth, const Expr& where) : depth_(depth) {
  if (++depth_ > language_limits::evaluation_depth) {
    throw Error(fmt::format("expressions and calls nest more than {} deep",
                            language_limits::evaluation_depth),
                where.span);
  }
}

Evaluator::Call::Call(Evaluator& evaluator, const Expr& call)
    : evaluator_(evaluator),
      index_(call.index),
      definition_(evaluator.instance_.protocol().definitions[call.index]),
      other_frame_(evaluator.operands(call)),
      level_(evaluator.depth_, call) {
  if (definition_.depth_limit) {
    const auto limit = Evaluator(evaluator.instance_, {}, {}).integer(*definition_.depth_limit);
    if (++evaluator.open_calls_[index_] > limit) {
      throw Error(fmt::format("`{}` recurs past its depth limit of {}", definition_.name, limit),
                  call.span);
    }
  }
  evaluator.frame_.swap(other_frame_);
}

Evaluator::Call::~Call() {
  evaluator_.frame_.swap(other_frame_);
  if (definition_.depth_limit) --evaluator_.open_calls_.find(index_)->second;
}

Evaluator::Evaluator(const Instance& instance, const EvaluationContext& context,
                     std::vector<Value> frame)
    : instance_(instance), context_(context), frame_(std::move(frame)) {}

// A recursion over the links of a network makes the same call exponentially often. Without a
// configuration, its value depends only on the arguments, and its errors also on the open calls.
Value Evaluator::value_of_call(const Expr& expr) {
  if (is_hole(expr)) {
    configuration(expr);  // a hole is no constant
    return value_of_hole(instance_, expr, operands(expr));
  }
  const Call call(*this, expr);
  if (context_.configuration != nullptr ||
      !instance_.protocol().definitions[expr.index].depth_limit)
    return value(call.body());
  std::tuple key(expr.index, frame_, open_calls_);
  if (const auto known = constant_calls_.find(key); known != constant_calls_.end())
    return known->second;
  Value result = value(call.body());
  if (constant_calls_.size() < most_kept_calls) constant_calls_.emplace(std::move(key), result);
  return result;
}

Value Evaluator::value(const Expr& expr) {
  Supervision::tick();
  const Level level(depth_, expr);
  return compute(expr);
}

bool Evaluator::truth(const Expr& expr) { return truth_of(value(expr), expr); }

std::int64_t Evaluator::integer(const Expr& expr) {
  const Value result = value(expr);
  if (result.is_none()) throw Error("this is none, where a number is needed", expr.span);
  return result.number();
}

Elements Evaluator::elements(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::range:
      return {integer(*expr.operands[0]), integer(*expr.operands[1]), expr.span};
    case ExprKind::conditional: {
      const Level level(depth_, expr);
      return elements(chosen_branch(expr));
    }
    case ExprKind::call:
      if (is_hole(expr)) return {value(expr), expr.span};
      return elements(Call(*this, expr).body());
    default:
      return {value(expr), expr.span};
  }
}

Fraction Evaluator::fraction(const Expr& expr) {
  Supervision::tick();
  switch (expr.kind) {
    case ExprKind::decimal:
      return {expr.operands[0]->number, expr.operands[1]->number};
    case ExprKind::add:
    case ExprKind::subtract:
    case ExprKind::multiply:
    case ExprKind::divide:
    case ExprKind::negate: {
      const Level level(depth_, expr);
      const Fraction left = expr.operands.size() == 2 ? fraction(*expr.operands[0]) : Fraction();
      return apply_exactly(expr, left, fraction(*expr.operands.back()));
    }
    case ExprKind::conditional: {
      const Level level(depth_, expr);
      return fraction(chosen_branch(expr));
    }
    case ExprKind::call:
      if (is_hole(expr)) return {integer(expr), 1};
      return fraction(Call(*this, expr).body());
    default:
      return {integer(expr), 1};
  }
}

int Evaluator::cell(const Expr& expr) {
  const Variable& variable = instance_.protocol().variables[expr.index];
  const Process owner = variable.global ? no_process : process(*expr.operands[0]);
  if (!variable.indices) return instance_.cells_of(expr.index, owner).first;
  const std::optional<Value> key = value(*expr.operands.back());
  if (const std::optional<int> entry = instance_.find_cell(expr.index, owner, key)) return *entry;
  const std::string whose =
      variable.global ? "" : fmt::format(" of process {}", instance_.network().name(owner));
  if (variable.is_on_links()) {
    throw Error(fmt::format("there is no such channel from process {} to {}",
                            instance_.network().name(owner), instance_.describe(*key)),
                expr.operands.back()->span);
  }
  throw Error(fmt::format("the array `{}`{} has no entry {}", variable.name, whose,
                          instance_.describe(*key)),
              expr.operands.back()->span);
}

Value Evaluator::compute(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::integer:
      return Value::integer(expr.number);
    case ExprKind::boolean:
      return Value::boolean(expr.number != 0);
    case ExprKind::none:
      return {};
    case ExprKind::enum_constant:
      return Value::enumerator(expr.index, expr.number);
    case ExprKind::enum_set: {
      std::vector<Value> all(instance_.protocol().enums[expr.index].constants.size());
      for (std::int64_t i = 0; i < std::ssize(all); ++i) all[i] = Value::enumerator(expr.index, i);
      return Value::set(std::move(all));
    }
    case ExprKind::parameter:
      return instance_.parameter(expr.index);
    case ExprKind::local:
      return frame_.at(expr.index);
    case ExprKind::call:
      return value_of_call(expr);
    case ExprKind::field:
    case ExprKind::global:
      return read(expr);

    case ExprKind::logical_not:
      return Value::boolean(!truth(*expr.operands[0]));
    case ExprKind::logical_and:
      return Value::boolean(truth(*expr.operands[0]) && truth(*expr.operands[1]));
    case ExprKind::logical_or:
      return Value::boolean(truth(*expr.operands[0]) || truth(*expr.operands[1]));
    case ExprKind::implies:
      return Value::boolean(!truth(*expr.operands[0]) || truth(*expr.operands[1]));
    case ExprKind::conditional:
      return value(chosen_branch(expr));

    case ExprKind::negate:
    case ExprKind::absolute:
    case ExprKind::subsets:
    case ExprKind::sorted:
    case ExprKind::reversed:
      return apply_unary(expr, operand(expr, 0));
    case ExprKind::round_down:
    case ExprKind::round_up:
      return value(*in_integers(instance_.protocol(), expr));
    case ExprKind::item:
      return item(expr);
    case ExprKind::member: {
      const Value element = operand(expr, 0);
      return Value::boolean(elements(*expr.operands[1]).contains(element));
    }
    case ExprKind::starts_at:
    case ExprKind::must_fit:
      return Value::boolean(meets_first_value(expr));
    case ExprKind::range:
      return Value::set(elements(expr).list());
    case ExprKind::set:
      return Value::set(operands(expr));
    case ExprKind::sequence:
      return Value::sequence(operands(expr));
    case ExprKind::size:
      return Value::integer(elements(*expr.operands[0]).size());
    case ExprKind::least:
    case ExprKind::greatest:
      return extreme(expr);

    case ExprKind::forall:
    case ExprKind::exists:
    case ExprKind::count:
    case ExprKind::sum:
    case ExprKind::minimum:
    case ExprKind::maximum:
    case ExprKind::filter:
    case ExprKind::listing:
    case ExprKind::image:
      return quantify(expr);

    case ExprKind::graph:
      return graph_function(expr);

    case ExprKind::enabled:
    case ExprKind::terminal:
    case ExprKind::legitimate:
    case ExprKind::next:
    case ExprKind::moved:
    case ExprKind::always:
    case ExprKind::possibly:
      return observe(expr);
    case ExprKind::deliverable:
      return deliverable(*expr.operands[0]);
    case ExprKind::can_send:
      return Value::boolean(can_send(instance_, configuration(expr), expr.index, operands(expr)));
    case ExprKind::faulty:
    case ExprKind::crashed:
    case ExprKind::before:
      return about_faults(expr);

    default: {
      const Value left = operand(expr, 0);
      return apply_binary(expr, left, operand(expr, 1));
    }
  }
}

std::vector<Value> Evaluator::operands(const Expr& expr) {
  std::vector<Value> result;
  result.reserve(expr.operands.size());
  for (const ExprPtr& each : expr.operands) result.push_back(value(*each));
  return result;
}

const Expr& Evaluator::chosen_branch(const Expr& conditional) {
  return *conditional.operands[truth(*conditional.operands[0]) ? 1 : 2];
}

Process Evaluator::process(const Expr& expr) {
  const Value result = value(expr);
  if (result.is_none()) throw Error("this is none, where a process is needed", expr.span);
  return result.index();
}

const Configuration& Evaluator::configuration(const Expr& reader) const {
  if (context_.configuration == nullptr) {
    throw Error("this depends on the configuration, where a constant is needed", reader.span);
  }
  return *context_.configuration;
}

Value Evaluator::read(const Expr& expr) {
  const Variable& variable = instance_.protocol().variables[expr.index];
  if (variable.from_graph && context_.configuration == nullptr) {
    return instance_.attribute(expr.index, process(*expr.operands[0]));
  }
  const Configuration& values = configuration(expr);
  const int index = cell(expr);
  const Process owner = instance_.cells()[index].owner;
  const Network& network = instance_.network();
  if (context_.last_read != nullptr && owner != no_process) *context_.last_read = owner;
  if (context_.actor != no_process && owner != no_process &&
      network.distance(context_.actor, owner) > 1) {
    throw Error(fmt::format("process {} reads `{}` of process {}, which is not its neighbour",
                            network.name(context_.actor), variable.name, network.name(owner)),
                expr.span);
  }
  if (context_.partner && owner != no_process && owner != context_.actor &&
      owner != context_.partner) {
    throw Error(fmt::format("the meeting of processes {} and {} reads `{}` of process {}",
                            network.name(context_.actor), network.name(*context_.partner),
                            variable.name, network.name(owner)),
                expr.span);
  }
  if (context_.writes != nullptr) {
    const auto written = context_.writes->find(index);
    if (written != context_.writes->end()) return written->second;
  }
  const std::optional<int> face = face_of(instance_, index, context_.actor);
  return values[face && is_faulty(instance_, values, owner) ? *face : index];
}

bool Evaluator::meets_first_value(const Expr& expr) {
  const Cell& ghost = instance_.cells()[cell(*expr.operands[0])];
  const Value first = operand(expr, 1);
  const bool fits = ghost.domain.digit(first).has_value();
  if (expr.kind == ExprKind::starts_at) return !fits || operand(expr, 0) == first;
  if (fits) return true;
  const std::string whose =
      ghost.owner == no_process ? "" : " at process " + instance_.network().name(ghost.owner);
  throw Error(
      fmt::format("the first value of `{}`{} is {}, outside its type {}", instance_.describe(ghost),
                  whose, instance_.describe(first), instance_.describe(ghost.domain)),
      expr.operands[1]->span);
}

Value Evaluator::graph_function(const Expr& expr) {
  const std::vector<Value> arguments = operands(expr);
  auto result = instance_.apply(static_cast<GraphFunction>(expr.index), arguments);
  if (!result) throw undefined(instance_, expr, arguments);
  return std::move(*result);
}

Value Evaluator::item(const Expr& expr) {
  const Value list = operand(expr, 0);
  const Value position = operand(expr, 1);
  const bool takes_default =
      expr.operands.size() > 2 && !list.is_none() && !position.is_none() &&
      (position.number() < 0 || position.number() >= std::ssize(list.items()));
  return takes_default ? operand(expr, 2) : apply_binary(expr, list, position);
}

Value Evaluator::extreme(const Expr& expr) {
  const char* name = expr.kind == ExprKind::least ? "min" : "max";
  const Elements set = elements(*expr.operands[0]);
  const char* what = set.is_list() ? "list" : "set";
  if (set.empty() && expr.operands.size() > 1) return operand(expr, 1);
  if (set.empty()) {
    throw Error(fmt::format("`{}` of an empty {}", name, what), expr.span,
                fmt::format("To give it a value there, write `{}(S else DEFAULT)`.", name));
  }
  if (set.contains({}))
    throw Error(fmt::format("`{}` of a {} with none in it", name, what), expr.span);
  if (set.is_list()) {
    const std::vector<Value> items = set.list();
    return expr.kind == ExprKind::least ? std::ranges::min(items) : std::ranges::max(items);
  }
  return expr.kind == ExprKind::least ? set.at(0) : set.last();
}

Value Evaluator::quantify(const Expr& expr) {
  const Elements set = elements(*expr.operands[0]);
  const Expr& body = *expr.operands[1];
  std::vector<Value> kept;
  for (std::int64_t i = 0; set.has(i); ++i) {
    frame_.push_back(set.at(i));
    Value result = value(body);
    frame_.pop_back();
    switch (expr.kind) {
      case ExprKind::forall:
        if (!truth_of(result, body)) return result;
        break;
      case ExprKind::exists:
        if (truth_of(result, body)) return result;
        break;
      case ExprKind::count:
      case ExprKind::filter:
        if (truth_of(result, body)) kept.push_back(set.at(i));
        break;
      default:
        if (expr.kind != ExprKind::image && expr.kind != ExprKind::listing)
          check_not_none(result, body);
        kept.push_back(std::move(result));
    }
  }
  switch (expr.kind) {
    case ExprKind::forall:
    case ExprKind::exists:
      return Value::boolean(expr.kind == ExprKind::forall);
    case ExprKind::count:
      return Value::integer(std::ssize(kept));
    case ExprKind::sum: {
      Value total = Value::integer(0);
      for (const Value& term : kept) total = add_integers(expr, total, term);
      return total;
    }
    case ExprKind::minimum:
    case ExprKind::maximum: {
      const bool least = expr.kind == ExprKind::minimum;
      if (!kept.empty()) return least ? std::ranges::min(kept) : std::ranges::max(kept);
      const char* name = least ? "min" : "max";
      throw Error(
          fmt::format("`{}` over an empty {}", name, set.is_list() ? "list" : "set"), expr.span,
          fmt::format("To give it a value there, write `{}(x in S: E else DEFAULT)`.", name));
    }
    default:
      if (expr.kind == ExprKind::listing || (expr.kind == ExprKind::filter && set.is_list()))
        return Value::sequence(std::move(kept));
      return Value::set(std::move(kept));
  }
}

Value Evaluator::value_at(const Configuration& configuration, const Expr& expr) {
  const Configuration* present = std::exchange(context_.configuration, &configuration);
  Value result = value(expr);
  context_.configuration = present;
  return result;
}

// Nothing comes from none, or from a neighbour that has no such channel to this process.
Value Evaluator::deliverable(const Expr& channel) {
  const Value sender = operand(channel, 0);
  const Value receiver = operand(channel, 1);
  if (sender.is_none()) return Value::set({});
  if (!instance_.network().adjacent(sender.index(), receiver.index())) {
    throw Error(fmt::format("process {} receives from process {}, which is not its neighbour",
                            instance_.describe(receiver), instance_.describe(sender)),
                channel.operands[0]->span);
  }
  const std::optional<int> queue = instance_.find_cell(channel.index, sender.index(), receiver);
  std::vector<Value> messages =
      queue ? configuration(channel)[*queue].items() : std::vector<Value>();
  if (!instance_.protocol().variables[channel.index].type.ascending && !messages.empty())
    messages.resize(1);
  return Value::set(std::move(messages));
}

Value Evaluator::about_faults(const Expr& expr) {
  const Configuration& now = configuration(expr);
  if (expr.kind == ExprKind::before) {
    expect_a_past(instance_, expr.span);
    const BeforeTheFault then = before_the_fault(instance_, now);
    const std::vector<Process> faulty =
        expr.number == 0 ? faulty_processes(instance_, now) : std::vector<Process>();
    return Evaluator(*then.past.instance, {.configuration = &then.configuration, .faulty = &faulty},
                     frame_)
        .value(*expr.operands[0]);
  }
  const Value who = instance_.process(process(*expr.operands[0]));
  if (context_.faulty != nullptr && expr.kind == ExprKind::faulty)
    return Value::boolean(std::ranges::count(*context_.faulty, who.index()) > 0);
  const FaultEncoding& faults = instance_.faults();
  const ExprPtr& test = expr.kind == ExprKind::faulty ? faults.is_faulty : faults.is_crashed;
  return test ? Evaluator(instance_, {.configuration = &now}, {who}).value(*test)
              : Value::boolean(false);
}

// Whether `p` has a move of the kind that an `enabled` or a `moved` names. An idle meeting is a
// step, but makes nobody enabled.
bool Evaluator::has_named_move(const Expr& expr, Process p, const std::vector<Move>& moves) {
  std::vector<Value> arguments;
  for (int i = 1; i < std::ssize(expr.operands); ++i) arguments.push_back(operand(expr, i));
  return std::ranges::any_of(moves, [&](const Move& move) {
    const Action& action = instance_.protocol().actions[move.action];
    if (move.process != p) return false;
    if (expr.index == any_program_action)
      return action.role == Role::program && (!action.idle || expr.kind == ExprKind::moved);
    const auto is_given = [&](const ExprPtr& own, const Value& given) {
      return value(*own) == given;
    };
    return action.family.value_or(move.action) == expr.index &&
           (arguments.empty() || std::ranges::equal(action.arguments, arguments, is_given));
  });
}

// Evaluates the constructs that only specifications may use.
Value Evaluator::observe(const Expr& expr) {
  const Protocol& protocol = instance_.protocol();
  const Configuration& now = configuration(expr);
  if ((expr.kind == ExprKind::next || expr.kind == ExprKind::moved) && context_.step == nullptr) {
    throw Error("this speaks of a step, where there is only a configuration", expr.span);
  }
  switch (expr.kind) {
    case ExprKind::enabled: {
      const Process p = process(*expr.operands[0]);
      const bool application =
          expr.index != any_program_action && !is_program(protocol, {p, expr.index});
      return Value::boolean(
          has_named_move(expr, p, enabled_moves(instance_, now, Actor{p, application})));
    }
    case ExprKind::moved:
      return Value::boolean(has_named_move(expr, process(*expr.operands[0]), *context_.step));
    case ExprKind::terminal:
      return Value::boolean(std::ranges::all_of(
          enabled_moves(instance_, now, /*with_environment=*/false),
          [&](const Move& move) { return protocol.actions[move.action].idle; }));
    case ExprKind::legitimate:
      return Evaluator(instance_, context_, {}).value(*protocol.legitimate);
    case ExprKind::next:
      return value_at(*context_.after, *expr.operands[0]);
    default: {
      const Expr& predicate = *expr.operands[0];
      const bool sought = expr.kind == ExprKind::possibly;
      const bool found = can_reach(instance_, *context_.daemon, now, expr.number == 0,
                                   [&](const Configuration& c) {
                                     return truth_of(value_at(c, predicate), predicate) == sought;
                                   });
      return Value::boolean(found == sought);
    }
  }
}

}  // namespace settle
