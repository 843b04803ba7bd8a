// The expressions, guards and statements of a ModelSystem.
#include "tests/reference/model_system.h"

#include <algorithm>
#include <utility>

#include "core/semantics/evaluate.h"

namespace settle::reference {

bool ModelSystem::holds(const Expr& condition, const SystemState& state,
                        const std::vector<Value>& frame, const Transition* step) const {
  return value(condition, {&layout(), &state, step}, frame).number() != 0;
}

std::optional<int> ModelSystem::channel_of(const Expr& field, const Viewpoint& view,
                                           const std::vector<Value>& frame) const {
  const Value sender = value(*field.operands[0], view, frame);
  if (sender.is_none()) return std::nullopt;
  return view.graph->find_cell(field.index, sender.index(), value(*field.operands[1], view, frame));
}

Value ModelSystem::quantified(const Expr& expr, const Viewpoint& view,
                              std::vector<Value> frame) const {
  const Value set = value(*expr.operands[0], view, frame);
  std::vector<Value> meeting;
  frame.emplace_back();
  for (const Value& element : set.items()) {
    frame.back() = element;
    if (value(*expr.operands[1], view, frame).number() != 0) meeting.push_back(element);
  }
  if (expr.kind == ExprKind::filter) return Value::set(meeting);
  return Value::boolean(expr.kind == ExprKind::exists ? !meeting.empty() : meeting == set.items());
}

bool ModelSystem::is_among(const Expr& expr, const std::vector<Activity>& activities,
                           const Viewpoint& view, const std::vector<Value>& frame) const {
  const Process p = value(*expr.operands[0], view, frame).index();
  return std::ranges::any_of(activities, [&](const Activity& activity) {
    if (activity.process != p) return false;
    if (expr.index == any_program_action) return activity.of_program;
    return activity.action == expr.index &&
           (expr.operands.size() == 1 ||
            activity.arguments[0] == value(*expr.operands[1], view, frame));
  });
}

bool ModelSystem::is_full(int cell, const Viewpoint& view) const {
  auto messages = std::ssize(view.state->values[cell].items());
  if (view.running != nullptr)
    messages += std::ranges::count(view.running->sent, cell, &std::pair<int, Value>::first);
  return messages >= protocol_->variables[view.graph->cells()[cell].variable].type.expr->number;
}

Value ModelSystem::called(const Expr& expr, const Viewpoint& view,
                          const std::vector<Value>& frame) const {
  const Definition& definition = protocol_->definitions[expr.index];
  std::vector<Value> arguments;
  arguments.reserve(expr.operands.size());
  for (const ExprPtr& argument : expr.operands) arguments.push_back(value(*argument, view, frame));
  if (const std::optional<int> channel = definition.tests_if_full)
    return Value::boolean(
        is_full(view.graph->find_cell(*channel, arguments[0].index(), arguments[1]).value(), view));
  if (const std::optional<int> procedure = definition.tests_room_for) {
    return Value::boolean(!run(protocol_->procedures[*procedure].body, *view.graph,
                               {.values = view.state->values, .frame = arguments})
                               .empty());
  }
  return value(*definition.body, view, arguments);
}

Value ModelSystem::value(const Expr& expr, const Viewpoint& view, std::vector<Value> frame) const {
  const auto operand = [&](int i) { return value(*expr.operands[i], view, frame); };
  const auto truth = [&](int i) { return operand(i).number() != 0; };
  switch (expr.kind) {
    case ExprKind::logical_not:
      return Value::boolean(!truth(0));
    case ExprKind::logical_and:
      return Value::boolean(truth(0) && truth(1));
    case ExprKind::logical_or:
      return Value::boolean(truth(0) || truth(1));
    case ExprKind::implies:
      return Value::boolean(!truth(0) || truth(1));
    case ExprKind::equal:
      return Value::boolean(operand(0) == operand(1));
    case ExprKind::forall:
    case ExprKind::exists:
    case ExprKind::filter:
      return quantified(expr, view, frame);
    case ExprKind::call:
      return called(expr, view, frame);
    case ExprKind::legitimate:
      return value(*protocol_->legitimate, view, {});
    case ExprKind::faulty:
      return Value::boolean(view.state->faulty.contains(operand(0).index()));
    case ExprKind::crashed:
      return Value::boolean(view.state->crashed.contains(operand(0).index()));
    case ExprKind::before: {
      const SystemState earlier{view.state->before, view.state->faulty};
      return value(*expr.operands[0], {&graphs_[view.state->graph_before], &earlier}, frame);
    }
    case ExprKind::next:
      return value(*expr.operands[0], {view.graph, &view.step->after}, frame);
    case ExprKind::moved:
      return Value::boolean(is_among(expr, view.step->activities, view, frame));
    case ExprKind::enabled:
      return Value::boolean(is_among(expr, enabled_actions(view, operand(0).index()), view, frame));
    case ExprKind::terminal:
      for (Process p = 0; p < view.graph->network().size(); ++p) {
        if (!enabled_actions(view, p).empty()) return Value::boolean(false);
      }
      return Value::boolean(true);
    case ExprKind::deliverable: {
      const std::optional<int> cell = channel_of(*expr.operands[0], view, frame);
      if (!cell || view.state->values[*cell].items().empty()) return Value::set({});
      const std::vector<Value>& messages = view.state->values[*cell].items();
      return Value::set(protocol_->variables[expr.operands[0]->index].type.ascending
                            ? messages
                            : std::vector{messages.front()});
    }
    default:
      return evaluate(*view.graph, daemon_, expr, view.state->values, std::move(frame));
  }
}

bool ModelSystem::is_byzantine(const SystemState& state, Process p) const {
  return protocol_->faults.are_byzantine() && state.faulty.contains(p);
}

bool ModelSystem::involves_byzantine(const SystemState& state, const Activity& activity) const {
  const bool is_meeting = activity.action < 0 || protocol_->actions[activity.action].interaction;
  return is_byzantine(state, activity.process) ||
         (is_meeting && is_byzantine(state, activity.arguments[0].index()));
}

// Those of the program or of the application that are enabled, if nobody is Byzantine. Each action
// has at most one binder. In a population, priorities hold within a pair.
std::vector<Activity> ModelSystem::open_actions(const Viewpoint& view, Process p,
                                                bool of_program) const {
  if (view.state->crashed.contains(p)) return {};
  SystemState seen = *view.state;
  for (const auto& [face, shown] : view.state->faces) {
    if (face.second == p) seen.values[face.first] = shown;
  }
  std::vector<Activity> open;
  for (int index = 0; index < std::ssize(protocol_->actions); ++index) {
    const Action& action = protocol_->actions[index];
    if ((action.role == Role::program) != of_program) continue;
    const auto add_if_open = [&](const std::vector<Value>& arguments) {
      std::vector<Value> frame{view.graph->process(p)};
      frame.insert(frame.end(), arguments.begin(), arguments.end());
      if (value(*action.guard, {view.graph, &seen}, frame).number() != 0 &&
          !run(action.body, *view.graph, {.values = seen.values, .frame = frame}).empty())
        open.push_back({p, of_program, index, arguments});
    };
    if (action.binders.empty()) {
      add_if_open({});
      continue;
    }
    const Value arguments = value(*action.binders[0].set, view, {view.graph->process(p)});
    for (const Value& argument : arguments.items()) {
      if (!action.interaction || !seen.crashed.contains(argument.index())) add_if_open({argument});
    }
  }
  std::vector<Activity> enabled;
  for (const Activity& activity : open) {
    const Action& action = protocol_->actions[activity.action];
    const auto beats = [&](const Activity& other) {
      return protocol_->actions[other.action].priority < action.priority &&
             (!action.interaction || other.arguments == activity.arguments);
    };
    if (std::ranges::none_of(open, beats)) enabled.push_back(activity);
  }
  return enabled;
}

// Those of its program.
std::vector<Activity> ModelSystem::enabled_actions(const Viewpoint& view, Process p) const {
  // Before a fault nobody is Byzantine, so it does no harm that `faulty` may be set there.
  std::vector<Activity> enabled = open_actions(view, p, true);
  std::erase_if(
      enabled, [&](const Activity& activity) { return involves_byzantine(*view.state, activity); });
  return enabled;
}

ModelSystem::Effects ModelSystem::run(const Block& block, const Instance& graph,
                                      Effect start) const {
  const std::size_t locals = start.frame.size();
  Effects effects{std::move(start)};
  for (const Statement& statement : block) {
    for (Effect& earlier : std::exchange(effects, {})) {
      for (Effect& later : run(statement, graph, std::move(earlier)))
        effects.push_back(std::move(later));
    }
  }
  for (Effect& effect : effects) effect.frame.resize(locals);
  return effects;
}

// A send that is blocked has no effect. No action that sends tosses a coin.
ModelSystem::Effects ModelSystem::run(const Statement& statement, const Instance& graph,
                                      Effect effect) const {
  const SystemState seen{effect.values};
  const Viewpoint view{&graph, &seen, nullptr, &effect};
  if (statement.kind == StatementKind::call) {
    Effect inside = effect;
    inside.frame.clear();
    for (const ExprPtr& argument : statement.arguments)
      inside.frame.push_back(value(*argument, view, effect.frame));
    Effects effects = run(protocol_->procedures[statement.index].body, graph, std::move(inside));
    for (Effect& each : effects) each.frame = effect.frame;
    return effects;
  }
  const Value given = value(*statement.value, view, effect.frame);
  if (statement.kind == StatementKind::branch)
    return run(given.number() != 0 ? statement.body : statement.otherwise, graph,
               std::move(effect));
  if (statement.kind == StatementKind::loop) {
    Effects effects{effect};
    for (const Value& element : given.items()) {
      for (Effect& earlier : std::exchange(effects, {})) {
        earlier.frame.push_back(element);
        for (const Effect& later : run(statement.body, graph, earlier))
          effects.emplace_back(later).frame.pop_back();
      }
    }
    return effects;
  }
  if (statement.transfer != Transfer::none) {
    const int cell = channel_of(*statement.target, view, effect.frame).value();
    const Value& message = given.items()[0];
    if (statement.transfer == Transfer::send) {
      if (protocol_->variables[statement.target->index].overflow == Overflow::blocks &&
          is_full(cell, view))
        return {};
      effect.sent.emplace_back(cell, message);
      return {effect};
    }
    const std::vector<Value>& messages = effect.values[cell].items();
    effect.removed.emplace_back(cell, std::ranges::find(messages, message) - messages.begin());
    return {effect};
  }
  Effects effects;
  const std::vector<Value> options =
      statement.pick == Pick::value ? std::vector{given} : given.items();
  for (const Value& picked : options) {
    Effect& next = effects.emplace_back(effect);
    next.probability /= static_cast<double>(options.size());
    if (statement.kind == StatementKind::let) {
      next.frame.push_back(picked);
      continue;
    }
    const std::vector<ExprPtr>& place = statement.target->operands;
    const std::optional<Value> key =
        place.size() > 1 ? std::optional(value(*place[1], view, effect.frame)) : std::nullopt;
    next.values[graph
                    .find_cell(statement.target->index,
                               value(*place[0], view, effect.frame).index(), key)
                    .value()] = picked;
  }
  return effects;
}

}  // namespace settle::reference
