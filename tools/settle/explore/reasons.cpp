#include "tools/settle/explore/reasons.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/wording.h"
#include "core/base/words.h"
#include "core/language/build.h"
#include "core/semantics/channels.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/evaluator.h"
#include "core/semantics/faults.h"
#include "core/semantics/value_text.h"

namespace settle {
namespace {

constexpr int most_reasons = 60;           // lines for one condition
constexpr int most_elements = 8;           // of a quantifier's set
constexpr std::size_t longest_quote = 70;  // bytes

using LocalValues = std::vector<Value>;

// The expression's text on one line, without comments, and cut short if it is long.
std::string quoted(const Expr& expr) {
  std::vector<std::string> pieces;
  for (const std::string_view line : words::split(text_of(expr.span), "\n")) {
    for (const std::string_view word : words::split(line.substr(0, line.find('#')), " \t\r")) {
      if (!word.empty()) pieces.emplace_back(word);
    }
  }
  std::string text = joined(pieces, " ");
  if (text.starts_with("compose ")) return fmt::format("the condition that `{}` adds", text);
  const std::size_t cut = text.find(' ', longest_quote);
  return cut == std::string::npos ? text : text.substr(0, cut) + " ...";
}

bool has_same_text(const Expr& a, const Expr& b) {
  return a.span.source == b.span.source && a.span.begin == b.span.begin && a.span.end == b.span.end;
}

// The tree keeps no names of locals, but the text of a use gives one. Empty if it is never used.
std::string name_of_local(const Expr& body, std::size_t position) {
  if (body.kind == ExprKind::local && std::cmp_equal(body.index, position)) return quoted(body);
  for (const ExprPtr& operand : body.operands) {
    if (std::string name = name_of_local(*operand, position); !name.empty()) return name;
  }
  return "";
}

void add_operands(const Expr& expr, ExprKind connective, std::vector<const Expr*>& operands) {
  if (expr.kind != connective) return operands.push_back(&expr);
  for (const ExprPtr& operand : expr.operands) add_operands(*operand, connective, operands);
}

class Explainer {
 public:
  Explainer(const Instance& instance, const Daemon& daemon, const Configuration& state)
      : instance_(instance), daemon_(daemon), state_(state) {}

  std::string run(const Expr& condition, const LocalValues& frame) {
    explain(condition, frame, 1, nullptr);
    return lines_ > most_reasons ? text_ + "    ...\n" : text_;
  }

 private:
  // Nothing for an error, as in an operand that the evaluation would have skipped.
  std::optional<Value> value(const Expr& expr, const LocalValues& frame) const {
    try {
      return evaluate(instance_, daemon_, expr, state_, frame);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  void say(int depth, const std::string& line) {
    if (++lines_ <= most_reasons) text_ += std::string(2 * depth + 2, ' ') + line + '\n';
  }

  // `said` is the expression of the line above, which a shorthand's parts must not repeat.
  void explain(const Expr& expr, const LocalValues& frame, int depth, const Expr* said) {
    const std::optional<Value> result = lines_ > most_reasons ? std::nullopt : value(expr, frame);
    if (!result) return;
    const bool truth = result->number() != 0;
    const auto heading = [&](const std::vector<std::string>& values = {}) {
      if (said != nullptr && has_same_text(*said, expr) && values.empty()) return;
      say(depth++, fmt::format("{} is {}{}{}", quoted(expr), instance_.describe(*result),
                               values.empty() ? "" : ", with ", joined(values)));
    };
    if (const std::vector<const Expr*> parts = deciding_parts(expr, frame, truth); !parts.empty()) {
      if (parts.size() > 1 && said != nullptr) heading();
      for (const Expr* part : parts) explain(*part, frame, depth, said != nullptr ? said : &expr);
    } else if (expr.kind == ExprKind::call) {
      const Expr& body = *instance_.protocol().definitions[expr.index].body;
      LocalValues arguments;
      std::vector<std::string> renamed;
      for (const ExprPtr& argument : expr.operands) {
        const std::string name = name_of_local(body, arguments.size());
        arguments.push_back(value(*argument, frame).value_or(Value()));
        if (!name.empty() && name != quoted(*argument))
          renamed.push_back(name + " = " + instance_.describe(arguments.back()));
      }
      heading(renamed);
      explain(body, arguments, depth, nullptr);
    } else if (expr.kind == ExprKind::legitimate) {
      heading();
      explain(*instance_.protocol().legitimate, {}, depth, nullptr);
    } else if (expr.kind == ExprKind::forall || expr.kind == ExprKind::exists) {
      heading();
      explain_elements(expr, frame, depth, truth);
    } else {
      std::vector<std::string> values;
      const Expr& test = expr.kind == ExprKind::logical_not ? *expr.operands[0] : expr;
      for (const ExprPtr& operand : test.operands) add_values(*operand, frame, true, values);
      said = nullptr;
      heading(values);
    }
  }

  // The operands of a connective that give it its value. Empty for any other expression.
  std::vector<const Expr*> deciding_parts(const Expr& expr, const LocalValues& frame,
                                          bool truth) const {
    const auto is = [&](const Expr* part, bool wanted) {
      return value(*part, frame) == Value::boolean(wanted);
    };
    const auto operand = [&](int i) { return expr.operands[i].get(); };
    std::vector<const Expr*> parts;
    switch (expr.kind) {
      case ExprKind::logical_and:
      case ExprKind::logical_or:
        add_operands(expr, expr.kind, parts);
        std::erase_if(parts, [&](const Expr* part) { return !is(part, truth); });
        return parts;
      case ExprKind::implies:
        if (!truth) return {operand(0), operand(1)};
        return {operand(is(operand(0), false) ? 0 : 1)};
      case ExprKind::conditional:
        return {operand(0), operand(is(operand(0), true) ? 1 : 2)};
      case ExprKind::logical_not:  // `a not in S` is one comparison
        if (operand(0)->kind == ExprKind::member && has_same_text(expr, *operand(0))) return {};
        return {operand(0)};
      default:
        return {};
    }
  }

  // One element that decides the quantifier, or else each element.
  void explain_elements(const Expr& quantifier, LocalValues frame, int depth, bool truth) {
    const Expr& body = *quantifier.operands[1];
    const Elements elements =
        Evaluator(instance_, {.configuration = &state_, .daemon = &daemon_}, frame)
            .elements(*quantifier.operands[0]);
    if (quantifier.operands[0]->kind == ExprKind::deliverable && elements.empty())
      return say(depth, "the channel is empty");
    if (elements.empty()) return say(depth, quoted(*quantifier.operands[0]) + " is empty");
    if (body.kind == ExprKind::boolean) return;
    const bool one_decides = truth == (quantifier.kind == ExprKind::exists);
    const std::string name = name_of_local(body, frame.size());
    frame.emplace_back();
    for (std::int64_t i = 0; elements.has(i); ++i) {
      frame.back() = elements.at(i);
      if (one_decides && value(body, frame) != Value::boolean(truth)) continue;
      if (!one_decides && i == most_elements) return say(depth, "and so on");
      say(depth, fmt::format("for {}{}{}:", name, name.empty() ? "" : " = ",
                             instance_.describe(frame.back())));
      explain(body, frame, depth + 1, has_same_text(body, quantifier) ? &quantifier : nullptr);
      if (one_decides) return;
    }
  }

  // Which elements a `count` has counted.
  std::string counted_elements(const Expr& expr, const LocalValues& frame) const {
    if (expr.kind != ExprKind::count) return "";
    const auto elements = value(*make_expr(ExprKind::filter, expr.span, expr.operands), frame);
    return elements && !elements->items().empty() ? " for " + instance_.describe(*elements) : "";
  }

  // The value of an operand, and of each variable, parameter and definition that it reads.
  void add_values(const Expr& expr, const LocalValues& frame, bool is_operand,
                  std::vector<std::string>& values) const {
    using enum ExprKind;
    const bool is_read =
        expr.kind == field || expr.kind == global || expr.kind == call || expr.kind == parameter;
    if (const auto result = is_operand || is_read ? value(expr, frame) : std::nullopt) {
      const std::string shown = instance_.describe(*result);
      const std::string entry = quoted(expr) + " = " + shown + counted_elements(expr, frame);
      if (shown != quoted(expr) && expr.kind != range && std::ranges::count(values, entry) == 0)
        values.push_back(entry);
    }
    // The operands of these have locals of their own.
    if (is_read || (expr.kind >= forall && expr.kind <= image)) return;
    for (const ExprPtr& operand : expr.operands) add_values(*operand, frame, false, values);
  }

  const Instance& instance_;
  const Daemon& daemon_;
  const Configuration& state_;
  std::string text_;
  int lines_ = 0;
};

constexpr std::size_t most_outcomes = 8;

// Such as "x = 1, 2.y = 0". A cell of another process has that one's name.
std::string describe_outcome(const Instance& instance, const Configuration& state, Process mover,
                             const Writes& writes) {
  Configuration after = state;
  for (const auto& [cell, value] : writes) after[cell] = value;
  complete_step(instance, after);
  std::vector<std::string> parts;
  for (int c = 0; c < std::ssize(after); ++c) {
    const Cell& cell = instance.cells()[c];
    if (instance.protocol().variables[cell.variable].is_hidden()) continue;
    if (!writes.contains(c) && after[c] == state[c]) continue;
    const bool is_foreign = cell.owner != mover && cell.owner != no_process;
    parts.push_back(fmt::format("{}{} = {}",
                                is_foreign ? instance.network().name(cell.owner) + "." : "",
                                instance.describe(cell), value_text(instance, cell, after[c])));
  }
  return parts.empty() ? "no change" : joined(parts);
}

std::string describe_outcomes(const Instance& instance, const Configuration& state,
                              const Move& move) {
  std::set<Writes> outcomes;
  for (const WriteDistribution& distribution : alternatives(instance, state, move)) {
    for (const auto& [writes, probability] : distribution) outcomes.insert(writes);
  }
  std::vector<std::string> texts;
  for (const Writes& writes : outcomes) {
    if (texts.size() == most_outcomes) {
      texts.push_back(counted(outcomes.size() - most_outcomes, "other outcome"));
      break;
    }
    texts.push_back(describe_outcome(instance, state, move.process, writes));
  }
  return joined(texts, " or ");
}

// The action as the user wrote it, or null for one that a fault or a channel adds.
const Action* as_declared(const Instance& instance, int action) {
  const std::vector<Action>& declared = instance.declared()->actions;
  const int index = instance.protocol().actions[action].family.value_or(action);
  return index < std::ssize(declared) ? &declared[index] : nullptr;
}

// The guard of an action that may block is its own, and then the test for room.
bool is_blocked(const Instance& instance, const Configuration& state, const Move& move) {
  const Expr& guard = *instance.protocol().actions[move.action].guard;
  if (guard.kind != ExprKind::logical_and || guard.operands[1]->kind != ExprKind::can_send)
    return false;
  Evaluator evaluator(instance, {.configuration = &state, .actor = move.process},
                      {instance.process(move.process)});
  return evaluator.truth(*guard.operands[0]) && !evaluator.truth(*guard.operands[1]);
}

// What holds a move back whatever its guard says, as a clause. Empty if nothing does.
std::string obstacle_to(const Instance& instance, const Position& position, const Move& move) {
  const Protocol& protocol = instance.protocol();
  const Action& action = protocol.actions[move.action];
  const Action* own = as_declared(instance, move.action);
  for (const Process p : crashed_processes(instance, position.state())) {
    if ((own != nullptr || action.idle) && (p == move.process || p == action.partner))
      return fmt::format(", since process {} has crashed", instance.network().name(p));
  }
  if (protocol.faults.are_byzantine() && action.role == Role::program &&
      is_faulty(instance, position.state(), move.process)) {
    return ", since the process is Byzantine";
  }
  if (is_blocked(instance, position.state(), move))
    return ", since it sends on a channel that is full";
  for (const Move& other : position.enabled) {
    const Action* rival = as_declared(instance, other.action);
    if (own != nullptr && rival != nullptr && rival->priority < own->priority &&
        actor_of(protocol, other) == actor_of(protocol, move) &&
        protocol.actions[other.action].partner == action.partner) {
      return fmt::format(", since {} comes first", protocol.actions[other.action].name);
    }
  }
  return "";
}

}  // namespace

std::string reasons_for(const Instance& instance, const Daemon& daemon, const Configuration& state,
                        const Expr& condition, const std::vector<Value>& frame) {
  return Explainer(instance, daemon, state).run(condition, frame);
}

std::string reasons_for_actions(const Instance& instance, const Daemon& daemon,
                                const Position& position, Process p, std::optional<int> action,
                                Style style) {
  const Configuration& state = position.state();
  std::string text;
  for (const int index : instance.actions_at(p)) {
    const Action& each = instance.protocol().actions[index];
    if (action ? index != *action && each.family != action : each.idle) continue;
    if (each.is_fault && each.family) continue;  // it is shown in the place of its original
    const Move move{p, action_taken(instance, state, {p, index})};
    text += fmt::format("  {} {}\n", style(Ink::strong, each.name),
                        std::ranges::count(position.enabled, move) > 0
                            ? "is enabled, and gives " + describe_outcomes(instance, state, move)
                            : "is not enabled" + obstacle_to(instance, position, move));
    const Action* declared = as_declared(instance, index);
    if (declared == nullptr) continue;
    std::vector<Value> frame{instance.process(p)};
    for (const ExprPtr& argument : each.arguments)
      frame.push_back(evaluate_constant(instance, *argument));
    text += reasons_for(instance, daemon, state, *declared->guard, frame);
  }
  return text.empty() ? "  The process has no such action.\n" : text;
}

}  // namespace settle
