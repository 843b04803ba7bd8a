// Compositions, rewritten into plain actions.
//
// Fair composition is that of Section 6.1 of "Concurrency in Snap-Stabilizing Local Resource
// Allocation". Cross-over composition is Beauquier, Gradinariu and Johnen's.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/suggest.h"
#include "core/language/build.h"
#include "core/language/limits.h"
#include "core/language/linker/linker.h"
#include "core/language/models.h"

namespace settle {
namespace {

using Rule = SourcedAction;
using Layer = std::vector<Rule>;

// Either all actions of one actor have a priority, or none has.
void check_numbering(const Layer& rules, bool of_program) {
  const Rule* numbered = nullptr;
  const Rule* plain = nullptr;
  for (const Rule& rule : rules) {
    if ((rule.action.role == Role::program) != of_program) continue;
    const Rule*& example = rule.numbered ? numbered : plain;
    if (example == nullptr) example = &rule;
  }
  if (numbered == nullptr || plain == nullptr) return;
  throw Error(fmt::format("the action '{}' has no priority, but '{}' has one", plain->action.name,
                          numbered->action.name),
              plain->action.span,
              fmt::format("number all {} actions or none", of_program ? "program" : "environment"));
}

void check_composable(const Layer& layer, const Composition& composition) {
  for (const Rule& rule : layer) {
    const Action& action = rule.action;
    if (action.interaction) {
      throw Error(fmt::format("the interaction '{}' cannot be composed", action.name),
                  composition.span,
                  "a composition says which layer acts at one process, and an interaction has two");
    }
    if (composition.kind == Composition::Kind::crossover &&
        (!action.binders.empty() || action.receives_from)) {
      throw Error(fmt::format("'{}' has arguments or receives a message, so it cannot be joined "
                              "with another action",
                              action.name),
                  composition.span);
    }
  }
}

class CompositionRewriter {
 public:
  CompositionRewriter(const Modules& modules, LinkState& state, ErrorLog& log)
      : modules_(modules), state_(state), log_(log), rules_(std::move(state.rules)) {}

  void run() {
    for (const Rule& rule : rules_) names_.insert(rule.action.name);
    for (const Module& module : modules_.all) {
      for (const Composition& composition : module.file.compositions) {
        Layer before = log_.collects() ? rules_ : Layer();
        if (log_.attempt([&] { apply(module, composition); })) continue;
        rules_ = std::move(before);
        log_.lose_name("compose");
      }
    }
    // A composition may declare the turn variable, and give priorities to the actions.
    if (log_.is_lost("compose")) log_.lose_name("b");
    for (const bool of_program : {true, false}) {
      if (!log_.is_lost("compose")) log_.attempt([&] { check_numbering(rules_, of_program); });
    }
    auto& actions = state_.protocol.actions;
    for (Rule& rule : rules_) {
      for (const std::string& name : rule.names)
        state_.performers[name].push_back(static_cast<int>(actions.size()));
      actions.push_back(std::move(rule.action));
    }
  }

 private:
  static int find_layer(const Module& module, const Named& name) {
    const auto found = module.layers.find(name.name);
    if (found != module.layers.end()) return found->second;
    throw Error(fmt::format("no imported module is named '{}'", name.name), name.span,
                did_you_mean(name.name, names_in(module.layers)));
  }

  // Takes the two layers out of the rules. Where one module imports the other, the imported
  // actions belong to the imported layer alone.
  std::pair<Layer, Layer> take_layers(const Module& module, const Composition& composition) {
    const int a = find_layer(module, composition.first);
    const int b = find_layer(module, composition.second);
    const std::set<int>& a_sees = modules_.all[a].sees;
    const std::set<int>& b_sees = modules_.all[b].sees;
    if (a == b) throw Error("a module cannot be composed with itself", composition.span);
    std::pair<Layer, Layer> layers;
    Layer others;
    for (Rule& rule : rules_) {
      const auto within = [&](const std::set<int>& seen) {
        return rule.action.role == Role::program &&
               std::ranges::any_of(rule.modules, [&](int home) { return seen.contains(home); });
      };
      const bool in_a = within(a_sees) && !(a_sees.contains(b) && within(b_sees));
      const bool in_b = within(b_sees) && !(b_sees.contains(a) && within(a_sees));
      if (in_a && in_b) {
        throw Error(fmt::format("the action '{}' is in both layers", rule.action.name),
                    composition.span);
      }
      (in_a ? layers.first : in_b ? layers.second : others).push_back(std::move(rule));
    }
    rules_ = std::move(others);
    return layers;
  }

  void apply(const Module& module, const Composition& composition) {
    const auto [a, b] = take_layers(module, composition);
    if (a.empty() || b.empty()) {
      const Named& name = a.empty() ? composition.first : composition.second;
      if (log_.is_lost("action")) log_.lose_text(name.span);
      throw Error(fmt::format("'{}' has no program action to compose", name.name), name.span);
    }
    std::set<int> homes;
    for (const Layer* layer : {&a, &b}) {
      check_composable(*layer, composition);
      check_numbering(*layer, true);
      for (const Rule& rule : *layer) homes.merge(std::set(rule.modules));
    }
    const bool crossed = composition.kind == Composition::Kind::crossover;
    if ((crossed ? (a.size() + 1) * b.size() : a.size() + b.size()) >
        language_limits::composed_actions) {
      throw Error(fmt::format("this composition has more actions than the limit of {}",
                              language_limits::composed_actions),
                  composition.span);
    }
    Layer composed = crossed ? crossover(a, b, composition)
                     : composition.kind == Composition::Kind::fair
                         ? fair(a, b, composition)
                         : hierarchical(a, b, composition);
    for (Rule& rule : composed) {
      rule.modules = homes;
      rule.numbered = a.front().numbered || b.front().numbered;
      rules_.push_back(std::move(rule));
    }
  }

  // Makes the body a statement of its own, which many actions can call and whose locals stay in it.
  int procedure_of(const Action& action) {
    auto& procedures = state_.protocol.procedures;
    const int arity = 1 + static_cast<int>(action.binders.size());
    procedures.push_back({{"the action " + action.name, action.span}, arity, action.body});
    return static_cast<int>(procedures.size()) - 1;
  }

  // That no full channel blocks the action. The rewrite of the channels fills in the definition.
  ExprPtr has_room(const Action& action) {
    const int arity = 1 + static_cast<int>(action.binders.size());
    Definition test{{"", action.span}, arity, make_boolean(true, action.span)};
    test.tests_room_for = procedure_of(action);
    return define_and_call(state_.protocol, std::move(test));
  }

  // That the action, priorities aside, is enabled for some values of its binders.
  ExprPtr some_member(const Action& action) {
    ExprPtr guard = action.guard;
    if (has_blocking_channels(state_.protocol)) guard = make_and(guard, has_room(action));
    for (auto binder = action.binders.rbegin(); binder != action.binders.rend(); ++binder)
      guard = make_expr(ExprKind::exists, guard->span, {binder->set, guard});
    return guard;
  }

  // Whether the layer has an action enabled at p. It tries the guards in the order of their
  // priorities, so it evaluates none that the layer alone would not.
  ExprPtr has_move(const Layer& layer, const Named& name,
                   std::optional<int> before_priority = std::nullopt) {
    std::multimap<int, ExprPtr> by_priority;
    for (const Rule& rule : layer)
      by_priority.emplace(rule.action.priority, some_member(rule.action));
    std::vector<ExprPtr> guards;
    for (const auto& [priority, guard] : by_priority) {
      if (priority == before_priority) break;
      guards.push_back(guard);
    }
    if (guards.empty()) return make_boolean(false, name.span);
    return define_and_call(
        state_.protocol,
        {{"enabled in " + name.name, name.span}, 1, join_all(ExprKind::logical_or, guards)});
  }

  // Declares the turn variable of a fair composition, and returns the expression that reads it at
  // p.
  ExprPtr add_bit(const Span& span) {
    auto& variables = state_.protocol.variables;
    Variable bit{{"b", span}};
    for (int i = 2; std::ranges::count(variables, bit.name, &Variable::name) > 0; ++i)
      bit.name = fmt::format("b{}", i);
    bit.type.span = span;
    bit.type.expr =
        make_expr(ExprKind::range, span, {make_integer(1, span), make_integer(2, span)});
    const auto index = static_cast<int>(variables.size());
    state_.fields[{bit.name, everywhere}] = {.kind = ExprKind::field, .index = index, .span = span};
    variables.push_back(std::move(bit));
    return make_expr(ExprKind::field, span, {make_local(0, span)}, index);
  }

  Layer fair(const Layer& a, const Layer& b, const Composition& composition) {
    const Span& span = composition.span;
    const ExprPtr bit = add_bit(span);
    const ExprPtr can_move[] = {has_move(a, composition.first), has_move(b, composition.second)};
    Layer composed;
    for (const int side : {0, 1}) {
      const Layer& layer = side == 0 ? a : b;
      const ExprPtr has_turn =
          make_expr(ExprKind::equal, span, {bit, make_integer(1 + side, span)});
      const Statement pass{StatementKind::assign, span, bit, Pick::value,
                           make_integer(2 - side, span)};
      int last = no_priority;
      for (Rule rule : layer) {
        last = std::max(last, rule.action.priority);
        rule.action.guard = make_and(has_turn, rule.action.guard);
        rule.action.body.push_back(pass);
        composed.push_back(std::move(rule));
      }
      std::string name = "Yield_" + (side == 0 ? composition.first : composition.second).name;
      while (!names_.insert(name).second) name += '_';
      const ExprPtr guard =
          make_and(make_and(has_turn, make_not(can_move[side])), can_move[1 - side]);
      composed.push_back({{{name, span}, Role::program, last, guard, {pass}}, {}, {name}});
    }
    return composed;
  }

  Layer hierarchical(const Layer& a, const Layer& b, const Composition& composition) {
    const ExprPtr idle = make_not(has_move(a, composition.first));
    Layer composed = a;
    for (Rule rule : b) {
      rule.action.guard = make_and(idle, rule.action.guard);
      composed.push_back(std::move(rule));
    }
    return composed;
  }

  Statement call_of(const Action& action) {
    const Span& span = action.span;
    return {StatementKind::call, span,
            make_expr(ExprKind::call, span, {make_local(0, span)}, procedure_of(action))};
  }

  // The layer with its priorities moved into its guards, and with calls for bodies.
  Layer riders_of(const Layer& layer, const Named& name) {
    std::map<int, ExprPtr> none_before;  // by priority
    Layer riders = layer;
    for (Rule& rider : riders) {
      Action& action = rider.action;
      ExprPtr& is_first = none_before[action.priority];
      if (!is_first) is_first = make_not(has_move(layer, name, action.priority));
      action.guard = make_and(is_first, action.guard);
      action.body = {call_of(action)};
    }
    return riders;
  }

  // Each action keeps the priority of its strong part, which also ranks it among the actions that
  // are in neither layer.
  Layer crossover(const Layer& weak, const Layer& strong, const Composition& composition) {
    const ExprPtr idle = make_not(has_move(weak, composition.first));
    const Layer riders = riders_of(weak, composition.first);
    Layer composed;
    for (Rule alone : strong) {
      // If other actions have priorities and the strong layer has none, it gets the first priority.
      if (!alone.numbered && weak.front().numbered) alone.action.priority = 1;
      alone.action.body = {call_of(alone.action)};
      for (const Rule& rider : riders) {
        Rule joint = alone;
        joint.action.name = rider.action.name + "+" + alone.action.name;
        joint.action.span = rider.action.span;
        joint.action.guard = make_and(alone.action.guard, rider.action.guard);
        joint.action.body.insert(joint.action.body.begin(), rider.action.body.front());
        joint.names.insert(joint.names.end(), rider.names.begin(), rider.names.end());
        composed.push_back(std::move(joint));
      }
      alone.action.guard = make_and(alone.action.guard, idle);
      composed.push_back(std::move(alone));
    }
    return composed;
  }

  const Modules& modules_;
  LinkState& state_;
  ErrorLog& log_;
  Layer rules_;
  std::set<std::string> names_;  // of the actions
};

}  // namespace

void compose_layers(const Modules& modules, LinkState& state, ErrorLog& log) {
  CompositionRewriter(modules, state, log).run();
}

}  // namespace settle
