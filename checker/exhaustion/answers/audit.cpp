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

std::vector<Warning> audit_actions(KripkeStructure& structure) {
  const Model& model = structure.model();
  const auto is_reached = [&](int action) {
    structure.context().poll();
    Term condition = false_term;
    for (int actor = 0; actor < std::ssize(model.actors()); ++actor)
      condition = model.terms().either(condition, model.enabled(actor, action));
    return condition != false_term && !structure.select(condition, *structure.reachable()).empty();
  };
  const std::vector<Action>& actions = model.instance().protocol().actions;
  const std::vector<bool> seen = sample_enabled(structure);
  // A family of actions counts as one. Actions that a rewrite has added get no warning.
  std::vector<bool> used(actions.size());
  for (int i = 0; i < std::ssize(actions); ++i)
    used[actions[i].family.value_or(i)] = used[actions[i].family.value_or(i)] || seen[i];
  for (int i = 0; i < std::ssize(actions); ++i) {
    const int declared = actions[i].family.value_or(i);
    if (!used[declared]) used[declared] = is_reached(i);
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

std::optional<Warning> vacuity(KripkeStructure& structure, const Question& question) {
  const char* reason = "its `forall` has no case";
  for (const Query& query : question.cases) {
    const std::shared_ptr<ExecutionGraph> executions = executions_of(structure, query);
    if (reason == nullptr) continue;
    if (executions->starts().empty()) {
      reason = "no reachable configuration meets its `from`";
    } else {
      const bool is_met =
          query.premise == true_term || executions->reaches(executions->where(query.premise));
      reason = is_met ? nullptr : question.vacuity;
    }
  }
  if (reason == nullptr || (question.wants_witness && !question.cases.empty())) return std::nullopt;
  return Warning{fmt::format("'{}' holds vacuously: {}", question.name, reason), question.span};
}

}  // namespace settle::engine
