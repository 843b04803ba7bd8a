#include "checker/replay/execution.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "checker/replay/replay.h"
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
  return check_steps(instance, daemon, configuration, with_environment);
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

void Rules::check_bound(const BoundCounters& counters, const Constraints& moved,
                        const std::string& where) const {
  if (const auto pair = counters.objection(daemon.bound, moved)) {
    throw Rejected(
        fmt::format("{}: process {} moves more often than the bound of {} allows while "
                    "process {} waits",
                    where, instance.network().name(pair->second), daemon.bound,
                    instance.network().name(pair->first)));
  }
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
  rules_.check_selection(last_moves_, path.steps[i], where);
  rules_.check_configuration(path.states[i + 1], "the state after " + where);
  if (!can_lead_to(rules_.instance, path.states[i], path.steps[i], path.states[i + 1])) {
    throw Rejected(where + ": its moves do not lead to the state that follows it");
  }
  arrive(path.states[i + 1]);
  moved_.push_back(constraints_of(rules_.instance.protocol(), path.steps[i]));
  counters_ = counters_after(counters_, i, suffix);
}

Round Execution::round_after(const Round& round, std::size_t step) const {
  return round.after(enabled_[step], moved_[step], enabled_[step + 1]);
}

BoundCounters Execution::counters_after(const BoundCounters& counters, std::size_t step,
                                        const std::string& suffix) const {
  rules_.check_bound(counters, moved_[step], name_of_step(step) + suffix);
  return counters.after(rules_.daemon.bound, enabled_[step], moved_[step], enabled_[step + 1]);
}

std::int64_t Execution::time(Unit unit, std::size_t from, std::size_t to) const {
  std::int64_t total = 0;
  Round round;
  for (std::size_t step = from; step < to; ++step) {
    total += cost_of(unit, moved_[step], round);
    round = round_after(round, step);
  }
  return total;
}

bool Execution::ends_with_a_round() const {
  Round round;
  for (std::size_t step = 0; step < last(); ++step) round = round_after(round, step);
  return round.complete();
}

void Execution::check_bound_for_ever(std::size_t loop) const {
  std::set<BoundCounters> seen;
  for (BoundCounters counters = counters_; seen.insert(counters).second;) {
    for (std::size_t step = loop; step < last(); ++step) {
      counters = counters_after(counters, step, ", when the loop repeats");
    }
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
  std::int64_t total = 0;
  Round round;
  for (std::size_t first = from;; first = loop) {
    for (std::size_t step = first; step < last(); ++step) {
      total += cost_of(unit, moved_[step], round);
      round = round_after(round, step);
    }
    const auto [earlier, fresh] = time_at_loop.emplace(round, total);
    if (!fresh) return total > earlier->second;
  }
}

}  // namespace settle
