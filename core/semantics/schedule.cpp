#include "core/semantics/schedule.h"

#include <algorithm>

namespace settle {
namespace {

bool is_program(const Constraint& constraint) { return constraint.action == any_program_action; }

Constraint program_of(Process p) { return {p, any_program_action}; }

int programs_in(const Constraints& constraints) {
  return static_cast<int>(std::ranges::count(constraints, any_program_action, &Constraint::action));
}

}  // namespace

Constraints constraints_of(const Protocol& protocol, const std::vector<Move>& moves) {
  Constraints constraints;
  for (const Move& move : moves) {
    const Action& action = protocol.actions[move.action];
    if (action.role == Role::program) constraints.insert(program_of(move.process));
    if (action.role == Role::fair_environment)
      constraints.insert({move.process, action.owed_with.value_or(move.action)});
    for (const int group : action.groups)
      constraints.insert({move.process, group_of_actions, group});
  }
  return constraints;
}

std::optional<std::pair<Process, Process>> BoundCounters::objection(
    int bound, const Constraints& moved) const {
  for (const auto& [pair, count] : counts_) {
    const auto [p, q] = pair;
    if (count == bound && moved.contains(program_of(q)) && !moved.contains(program_of(p))) {
      return pair;
    }
  }
  return std::nullopt;
}

BoundCounters BoundCounters::after(int bound, const Constraints& enabled, const Constraints& moved,
                                   const Constraints& enabled_next) const {
  if (bound == 0) return {};
  BoundCounters next = *this;
  for (const Constraint& p : enabled) {
    for (const Constraint& q : moved) {
      if (is_program(p) && is_program(q)) ++next.counts_[{p.process, q.process}];
    }
  }
  std::erase_if(next.counts_, [&](const auto& entry) {
    const Constraint p = program_of(entry.first.first);
    return moved.contains(p) || !enabled_next.contains(p);
  });
  return next;
}

void Recurrence::add(const Constraints& enabled, const Constraints& moved) {
  if (std::exchange(empty_, false)) always_enabled_ = enabled;
  std::erase_if(always_enabled_,
                [&](const Constraint& constraint) { return !enabled.contains(constraint); });
  sometimes_enabled_.insert(enabled.begin(), enabled.end());
  moved_.insert(moved.begin(), moved.end());
}

void Recurrence::add(const Protocol& protocol, const Constraints& enabled, const Step& step) {
  add(enabled, constraints_of(protocol, step));
  for (const Move& move : step) {
    const Action& action = protocol.actions[move.action];
    if (action.loses_on) losing_.emplace(move.process, *action.loses_on);
    if (action.delivers_on) delivering_.emplace(move.process, *action.delivers_on);
  }
}

std::optional<Recurrence::Direction> Recurrence::only_losing() const {
  for (const Direction& direction : losing_) {
    if (!delivering_.contains(direction)) return direction;
  }
  return std::nullopt;
}

Constraints Recurrence::neglected(Fairness fairness) const {
  Constraints result;
  for (const Constraint& constraint : sometimes_enabled_) {
    if (moved_.contains(constraint)) continue;
    bool owed = always_enabled_.contains(constraint);
    const bool of_the_daemon = is_program(constraint) || constraint.action == group_of_actions;
    if (of_the_daemon && fairness == Fairness::strong) owed = true;
    if (of_the_daemon && fairness == Fairness::unfair && programs_in(moved_) > 0) owed = false;
    if (owed) result.insert(constraint);
  }
  return result;
}

Round Round::after(const Constraints& enabled, const Constraints& moved,
                   const Constraints& enabled_next) const {
  Round next;
  for (const Constraint& constraint : complete() ? enabled : pending_) {
    if (!moved.contains(constraint) && enabled_next.contains(constraint))
      next.pending_.insert(constraint);
  }
  return next;
}

int cost_of(Unit unit, const Constraints& moved, const Round& round) {
  if (unit == Unit::rounds) return round.complete() ? 1 : 0;
  return unit == Unit::moves ? programs_in(moved) : std::min(programs_in(moved), 1);
}

}  // namespace settle
