#include "tools/settle/explore/action_reasons.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/wording.h"
#include "core/semantics/channels.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/evaluator.h"
#include "core/semantics/faults.h"
#include "tools/settle/explore/reasons.h"

namespace settle {
namespace {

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
                                instance.describe(cell), instance.describe(after[c])));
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
