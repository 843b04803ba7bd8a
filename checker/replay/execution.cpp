#include "checker/replay/execution.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "checker/replay/replay.h"
#include "core/base/supervision.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/steps.h"

namespace settle {

void Rules::check_configuration(const Configuration& configuration,
                                const std::string& where) const {
  const std::vector<Cell>& cells = instance.cells();
  if (configuration.size() != cells.size()) {
    throw Rejected(
        fmt::format("{} has {} values instead of {}", where, configuration.size(), cells.size()));
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].domain.digit(configuration[i])) continue;
    const std::string whose = cells[i].owner == no_process
                                  ? ""
                                  : " of process " + instance.network().name(cells[i].owner);
    throw Rejected(fmt::format("{}: `{}`{} is outside its type {}", where,
                               instance.describe(cells[i]), whose,
                               instance.describe(cells[i].domain)));
  }
}

std::vector<Move> Rules::enabled_in(const Configuration& configuration) const {
  // Errors in the model are the engines' concern, so of a long range the two ends will do.
  return check_steps(instance, daemon, configuration, with_environment, PickHints(std::in_place));
}

void Rules::check_selection(const std::vector<Move>& enabled, const Step& step,
                            const std::string& where) const {
  const Protocol& protocol = instance.protocol();
  for (const Move& move : step) {
    if (move.process < 0 || move.process >= instance.network().size() || move.action < 0 ||
        move.action >= std::ssize(protocol.actions)) {
      throw Rejected(where + " names a process or an action that does not exist");
    }
    if (!with_environment && !is_program(protocol, move)) {
      throw Rejected(fmt::format("{}: {} belongs to the environment, which the claim leaves out",
                                 where, describe(instance, move)));
    }
  }
  if (const auto objection = objection_to(instance, daemon.kind, enabled, step)) {
    throw Rejected(fmt::format("{}: {}", where, *objection));
  }
}

void Rules::check_step(const std::vector<Move>& enabled, const Configuration& before,
                       const Step& step, const Configuration& after,
                       const std::string& where) const {
  check_selection(enabled, step, where);
  if (!can_lead_to(instance, before, step, after))
    throw Rejected(where + ": its moves do not lead to the state that follows it");
}

BoundCounters Rules::check_bound(const BoundCounters& counters, const Constraints& enabled,
                                 const Constraints& moved, const Constraints& enabled_next,
                                 const std::string& where) const {
  if (const auto pair = counters.objection(daemon.bound, moved)) {
    throw Rejected(
        fmt::format("{}: process {} moves more often than the bound of {} allows while "
                    "process {} waits",
                    where, instance.network().name(pair->second), daemon.bound,
                    instance.network().name(pair->first)));
  }
  return counters.after(daemon.bound, enabled, moved, enabled_next);
}

void Rules::check_fairness(const Recurrence& recurrence, const std::string& where) const {
  if (const auto losing = recurrence.only_losing()) {
    const auto& [receiver, link] = *losing;
    throw Rejected(fmt::format(
        "{} is not fair: `{}` loses messages from process {} to process {}, and delivers none",
        where, instance.protocol().variables[link.channel].name,
        instance.network().name(link.sender), instance.network().name(receiver)));
  }
  const Constraints neglected = recurrence.neglected(daemon.fairness);
  if (neglected.empty()) return;
  const Constraint& constraint = *neglected.begin();
  const std::string who = "process " + instance.network().name(constraint.process);
  throw Rejected(fmt::format(
      "{} is not fair: {} is enabled {} and never moves", where,
      constraint.action == any_program_action ? who
      : constraint.action == group_of_actions
          ? instance.protocol().fairness_groups[constraint.group] + " at " + who
          : describe(instance, Move{constraint.process, constraint.action}),
      recurrence.always_enabled().contains(constraint) ? "throughout" : "again and again"));
}

std::string name_of_step(std::size_t index) { return fmt::format("step {}", index + 1); }

Execution::Execution(const Rules& rules, const Path& path, const std::string& suffix)
    : rules_(rules) {
  if (path.states.size() != path.steps.size() + 1) {
    throw Rejected(fmt::format("the {} steps{} need {} states, and there are {}", path.steps.size(),
                               suffix, path.steps.size() + 1, path.states.size()));
  }
  rules.check_configuration(path.states[0], "the first state" + suffix);
  arrive(path.states[0]);
  while (last() < path.steps.size()) follow_step(path, suffix);
}

void Execution::arrive(const Configuration& state) {
  last_moves_ = rules_.enabled_in(state);
  enabled_.push_back(constraints_of(rules_.instance.protocol(), last_moves_));
}

void Execution::follow_step(const Path& path, const std::string& suffix) {
  const std::size_t i = last();
  const std::string where = name_of_step(i) + suffix;
  rules_.check_configuration(path.states[i + 1], "the state after " + where);
  rules_.check_step(last_moves_, path.states[i], path.steps[i], path.states[i + 1], where);
  arrive(path.states[i + 1]);
  moved_.push_back(constraints_of(rules_.instance.protocol(), path.steps[i]));
  count_against_bound(counters_, i, suffix);
}

void Execution::count_against_bound(BoundCounters& counters, std::size_t step,
                                    const std::string& suffix) const {
  counters = rules_.check_bound(counters, enabled_[step], moved_[step], enabled_[step + 1],
                                name_of_step(step) + suffix);
}

std::int64_t Execution::time(Unit unit, std::size_t from, std::size_t to, Round& round) const {
  std::int64_t total = 0;
  for (std::size_t step = from; step < to; ++step) {
    total += cost_of(unit, moved_[step], round);
    round = round.after(enabled_[step], moved_[step], enabled_[step + 1]);
  }
  return total;
}

std::int64_t Execution::time(Unit unit, std::size_t from, std::size_t to) const {
  Round round;
  return time(unit, from, to, round);
}

bool Execution::ends_with_a_round() const {
  Round round;
  time(Unit::rounds, 0, last(), round);
  return round.complete();
}

void Execution::check_bound_for_ever(std::size_t loop) const {
  std::set<BoundCounters> seen;
  for (BoundCounters counters = counters_; seen.insert(counters).second;) {
    for (std::size_t step = loop; step < last(); ++step)
      count_against_bound(counters, step, ", when the loop repeats");
  }
}

Recurrence Execution::recurrence(const Path& path, std::size_t loop) const {
  Recurrence result;
  for (std::size_t step = loop; step < last(); ++step)
    result.add(rules_.instance.protocol(), enabled_[step], path.steps[step]);
  return result;
}

bool Execution::time_grows(Unit unit, std::size_t from, std::size_t loop) const {
  std::map<Round, std::int64_t> time_at_loop;
  Round round;
  std::int64_t total = time(unit, from, last(), round);
  while (time_at_loop.emplace(round, total).second) total += time(unit, loop, last(), round);
  return total > time_at_loop.at(round);
}

void confirm_long_execution(const Instance& instance, const Daemon& daemon, const DeltaPath& path) {
  const Protocol& protocol = instance.protocol();
  if (protocol.initial && !holds_in(instance, daemon, *protocol.initial, path.first))
    throw Rejected("the first state is not initial");
  // Only the movers are evaluated, unless the daemon restricts a step by who else is enabled, or
  // two movers could race to update a global.
  const bool asks_everybody =
      daemon.kind == DaemonKind::synchronous || daemon.bound > 0 ||
      (daemon.kind != DaemonKind::central &&
       std::ranges::any_of(protocol.actions, [](const Action& a) { return !a.updates.empty(); }));
  const Rules rules{instance, daemon};
  const auto enabled_in = [&](const Configuration& state) {
    return asks_everybody ? rules.enabled_in(state) : std::vector<Move>();
  };
  Configuration before = path.first;
  Configuration after = path.first;
  std::vector<Move> enabled = enabled_in(before);
  BoundCounters counters;
  for (std::size_t i = 0; i < path.steps.size(); ++i) {
    Supervision::tick(before.size());
    const auto& [step, changes] = path.steps[i];
    for (auto mover = step.begin(); !asks_everybody && mover != step.end(); ++mover) {
      for (const Move& move : enabled_moves(instance, before, actor_of(protocol, *mover)))
        enabled.push_back(move);
    }
    for (const DeltaPath::Change& change : changes) after[change.cell] = change.after;
    rules.check_step(enabled, before, step, after, name_of_step(i));
    const std::vector<Move> earlier = std::exchange(enabled, enabled_in(after));
    if (daemon.bound > 0) {
      counters = rules.check_bound(counters, constraints_of(protocol, earlier),
                                   constraints_of(protocol, step),
                                   constraints_of(protocol, enabled), name_of_step(i));
    }
    for (const DeltaPath::Change& change : changes) before[change.cell] = change.after;
  }
}

}  // namespace settle
