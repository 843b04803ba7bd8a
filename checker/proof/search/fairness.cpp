#include "checker/proof/search/fairness.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace settle::sat {
namespace {

// A program that waits holds the others back, if the daemon is synchronous or has a bound.
Fairness fairness_in_effect(const Model& model, const FairnessConstraint& constraint) {
  const Concurrency& rules = model.concurrency();
  const bool is_served = constraint.action == any_program_action &&
                         (rules.forced[constraint.actor] || rules.bound != 0);
  return constraint.fairness == Fairness::unfair && is_served ? Fairness::weak
                                                              : constraint.fairness;
}

std::set<int> actions_of(const Model& model, int actor) {
  std::set<int> actions;
  for (const Behavior::Alternative& alternative : model.actors()[actor].behavior.alternatives)
    actions.insert(alternative.action);
  return actions;
}

std::string promise_name(const Model& model, Process p, const std::string& detail) {
  return fmt::format("process {}{}{}", model.instance().network().name(p),
                     detail.empty() ? "" : ", ", detail);
}

// A direction of a channel that loses messages again and again also delivers again and again.
void add_fair_loss(const Model& model, bool with_environment, std::vector<Promise>& promises) {
  const Protocol& protocol = model.instance().protocol();
  std::map<std::pair<Process, LossyLink>, Promise> links;
  for (const int actor : model.active_actors(with_environment)) {
    const Process p = model.actors()[actor].process;
    for (const int index : actions_of(model, actor)) {
      const Action& action = protocol.actions[index];
      const std::optional<LossyLink> link = action.loses_on ? action.loses_on : action.delivers_on;
      if (!link) continue;
      const std::string words = fmt::format("{} from {}", protocol.variables[link->channel].name,
                                            model.instance().network().name(link->sender));
      Promise& promise =
          links.try_emplace({p, *link}, promise_name(model, p, words), false_term, false_term)
              .first->second;
      Term& side = action.loses_on ? promise.trigger : promise.response;
      side = model.terms().either(side, moved_term(model, actor, index));
    }
  }
  for (const auto& [link, promise] : links) {
    if (promise.trigger != false_term) promises.push_back(promise);
  }
}

void add_fairness(Terms& terms, const Promise& strong, Fairness fairness,
                  std::vector<Promise>& promises) {
  const Term is_served = terms.either(terms.negation(strong.trigger), strong.response);
  if (is_served == true_term) return;
  promises.push_back({strong.name, true_term, is_served});
  if (fairness == Fairness::strong) promises.push_back(strong);
}

}  // namespace

Term moved_term(const Model& model, int actor, int action) {
  const CompiledActor& own = model.actors()[actor];
  if (!own.application || action != any_program_action)
    return model.terms().input({Input::Kind::moved, own.process, action});
  Term some = false_term;
  for (const int one : actions_of(model, actor))
    some = model.terms().either(some, moved_term(model, actor, one));
  return some;
}

std::vector<Promise> constraints_on_steps(const Model& model, bool with_environment) {
  Terms& terms = model.terms();
  const Protocol& protocol = model.instance().protocol();
  std::vector<Promise> all;
  for (const FairnessConstraint& constraint : model.constraints()) {
    const std::string detail = constraint.action == any_program_action ? ""
                               : constraint.action == group_of_actions
                                   ? protocol.fairness_groups[constraint.group]
                                   : protocol.actions[constraint.action].name;
    all.push_back({promise_name(model, model.actors()[constraint.actor].process, detail),
                   false_term, false_term});
  }
  for (const int actor : model.active_actors(with_environment)) {
    for (const int action : actions_of(model, actor)) {
      for (const int index : model.constraints_of(actor, action)) {
        const bool is_for_all = model.constraints()[index].action == any_program_action;
        const int covered = is_for_all ? any_program_action : action;
        all[index].trigger = terms.either(all[index].trigger, model.enabled(actor, covered));
        all[index].response = terms.either(all[index].response, moved_term(model, actor, covered));
      }
    }
  }
  return all;
}

std::vector<Promise> promises_of(const Model& model, bool with_environment) {
  Term some_program_moves = false_term;
  for (const int program : model.active_actors(false))
    some_program_moves = model.terms().either(some_program_moves, moved_term(model, program));
  std::vector<Promise> promises;
  std::vector<Promise> constraints = constraints_on_steps(model, with_environment);
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    const Fairness fairness = fairness_in_effect(model, model.constraints()[i]);
    if (fairness == Fairness::unfair) {
      // Without applications, each step keeps this promise.
      if (!with_environment || !model.has_environment()) continue;
      constraints[i].response = some_program_moves;
    }
    add_fairness(model.terms(), constraints[i], fairness, promises);
  }
  add_fair_loss(model, with_environment, promises);
  return promises;
}

std::vector<Promise> promises_of_a_tour(const Model& model, bool with_environment) {
  std::vector<Promise> promises;
  for (const int actor : model.active_actors(with_environment)) {
    for (const int action : actions_of(model, actor)) {
      const std::string& name = model.instance().protocol().actions[action].name;
      add_fairness(model.terms(),
                   {promise_name(model, model.actors()[actor].process, name),
                    model.enabled(actor, action), moved_term(model, actor, action)},
                   Fairness::strong, promises);
    }
  }
  return promises;
}

bool ends_each_round(const Model& model) {
  return std::ranges::none_of(model.constraints(), [&](const FairnessConstraint& constraint) {
    return fairness_in_effect(model, constraint) == Fairness::unfair;
  });
}

}  // namespace settle::sat
