// Signs that a model does not say what its author meant.
#include <fmt/core.h>

#include "checker/exhaustion/answers/answer.h"
#include "checker/exhaustion/structure/execution_graph.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// The actions that some of a few scattered reachable configurations enable.
std::vector<bool> sample_enabled(KripkeStructure& structure) {
  const Model& model = structure.model();
  const NodeSet& reachable = *structure.reachable();
  std::vector<bool> enabled(model.instance().protocol().actions.size());
  Moves moves;
  for (Node i = 0; i < std::min(tuning::action_samples, reachable.size()); ++i) {
    const Node from = (mix(i, 0) >> 16) % reachable.size();
    const Node end = std::min(reachable.size(), from + 64 * tuning::action_samples);
    const Node node = reachable.next(from, end);
    if (node == end) continue;
    const Digits digits = structure.space().digits_of(node);
    for (int actor = 0; actor < std::ssize(model.actors()); ++actor) {
      model.find_moves(actor, digits, moves);
      for (const Moves::Outcome& outcome : moves.outcomes) enabled[outcome.action] = true;
    }
  }
  return enabled;
}

}  // namespace

std::vector<Warning> audit_actions(const Model& model, const std::function<bool(Term)>& is_reached,
                                   const std::vector<bool>& seen) {
  const auto is_ever_enabled = [&](int action) {
    Supervision::poll();
    Term condition = false_term;
    for (int actor = 0; actor < std::ssize(model.actors()); ++actor)
      condition = model.terms().either(condition, model.enabled(actor, action));
    return condition != false_term && is_reached(condition);
  };
  const std::vector<Action>& actions = model.instance().protocol().actions;
  // A family of actions counts as one. Actions that a rewrite has added get no warning.
  std::vector<bool> used(actions.size());
  for (int i = 0; i < std::ssize(seen); ++i)
    used[actions[i].family.value_or(i)] = used[actions[i].family.value_or(i)] || seen[i];
  for (int i = 0; i < std::ssize(actions); ++i) {
    const int declared = actions[i].family.value_or(i);
    if (!used[declared]) used[declared] = is_ever_enabled(i);
  }
  std::vector<Warning> warnings;
  for (std::size_t i = 0; i < model.instance().declared()->actions.size(); ++i) {
    // Recovery from a few faults may well leave some actions unused.
    if (used[i] || model.instance().protocol().faults.precede_the_start()) continue;
    warnings.push_back(
        {fmt::format("the action '{}' is never enabled", actions[i].name), actions[i].span});
  }
  return warnings;
}

std::vector<Warning> audit_actions(KripkeStructure& structure) {
  const auto is_reached = [&](Term condition) {
    return !structure.select(condition, *structure.reachable()).empty();
  };
  return audit_actions(structure.model(), is_reached, sample_enabled(structure));
}

}  // namespace settle::engine
