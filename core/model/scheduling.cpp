#include "core/model/scheduling.h"

#include <set>
#include <utility>

namespace settle {

Concurrency concurrency_of(const Daemon& daemon, const Network& network,
                           const std::vector<Actor>& actors) {
  Concurrency rules{.excluded = std::vector<std::vector<int>>(actors.size()),
                    .forced = std::vector<bool>(actors.size()),
                    .bound = daemon.bound};
  std::vector<int> programs;
  for (int actor = 0; actor < std::ssize(actors); ++actor) {
    if (!actors[actor].application) programs.push_back(actor);
  }
  switch (daemon.kind) {
    case DaemonKind::central:
      rules.one_at_a_time = true;
      break;
    case DaemonKind::locally_central:
      for (const int a : programs) {
        for (const int b : programs) {
          if (network.adjacent(actors[a].process, actors[b].process))
            rules.excluded[a].push_back(b);
        }
      }
      break;
    case DaemonKind::distributed:
      break;
    case DaemonKind::synchronous:
      for (const int program : programs) rules.forced[program] = true;
      rules.bound = 0;  // no program ever waits, so every bound is met
      break;
  }
  return rules;
}

std::vector<FairnessConstraint> fairness_constraints_of(const Daemon& daemon,
                                                        const Instance& instance,
                                                        const std::vector<Actor>& actors) {
  const Protocol& protocol = instance.protocol();
  std::vector<FairnessConstraint> constraints;
  for (int actor = 0; actor < std::ssize(actors); ++actor) {
    if (!actors[actor].application)
      constraints.push_back({actor, any_program_action, daemon.fairness});
  }
  std::set<std::pair<int, int>> fair_actions;  // each with an actor that has it
  for (int actor = 0; actor < std::ssize(actors); ++actor) {
    if (!actors[actor].application) continue;
    for (const int index : instance.actions_at(actors[actor].process)) {
      const Action& action = protocol.actions[index];
      if (action.role == Role::fair_environment)
        fair_actions.emplace(action.owed_with.value_or(index), actor);
    }
  }
  for (const auto& [action, actor] : fair_actions)
    constraints.push_back({actor, action, Fairness::weak});
  for (int actor = 0; actor < std::ssize(actors) && !actors[actor].application; ++actor) {
    std::set<int> groups;
    for (const int action : instance.actions_at(actors[actor].process))
      groups.insert(protocol.actions[action].groups.begin(), protocol.actions[action].groups.end());
    for (const int group : groups) {
      constraints.push_back({actor, group_of_actions, daemon.fairness, group});
    }
  }
  return constraints;
}

}  // namespace settle
