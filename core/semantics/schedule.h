// What an execution must keep track of: the daemon's bound, fairness, and rounds.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "core/base/daemon.h"
#include "core/semantics/actions.h"

namespace settle {

// A fairness constraint, which is also what a round waits for: the program of a process, which has
// the action any_program_action, one fair environment action at one process, or one group of its
// program's actions.
inline constexpr int group_of_actions = -2;  // in place of an action

struct Constraint {
  Process process = 0;
  int action = any_program_action;
  int group = 0;  // in Protocol::fairness_groups

  friend auto operator<=>(const Constraint&, const Constraint&) = default;
};

using Constraints = std::set<Constraint>;

// The fairness constraints that these moves belong to. An execution may end where no constraint is
// enabled.
Constraints constraints_of(const Protocol& protocol, const std::vector<Move>& moves);

// The counters of the k-bounded daemon, zero at first. Without a bound they stay zero.
class BoundCounters {
 public:
  // If the step breaks the bound: a process that it leaves waiting, and one that has then moved too
  // often during that wait.
  std::optional<std::pair<Process, Process>> objection(int bound, const Constraints& moved) const;
  BoundCounters after(int bound, const Constraints& enabled, const Constraints& moved,
                      const Constraints& enabled_next) const;

  friend auto operator<=>(const BoundCounters&, const BoundCounters&) = default;

 private:
  std::map<std::pair<Process, Process>, int> counts_;  // c[p][q], where it is not zero
};

// The steps that an execution takes infinitely often.
class Recurrence {
 public:
  using Direction = std::pair<Process, LossyLink>;  // with its receiver

  void add(const Constraints& enabled, const Constraints& moved);
  void add(const Protocol& protocol, const Constraints& enabled, const Step& step);

  const Constraints& moved() const { return moved_; }
  const Constraints& always_enabled() const { return always_enabled_; }
  const Constraints& sometimes_enabled() const { return sometimes_enabled_; }
  // The constraints that such an execution violates, and a direction of a link that loses messages
  // and delivers none. It is fair if there is neither.
  Constraints neglected(Fairness fairness) const;
  std::optional<Direction> only_losing() const;

 private:
  bool empty_ = true;
  Constraints moved_;
  Constraints always_enabled_;
  Constraints sometimes_enabled_;
  std::set<Direction> losing_;
  std::set<Direction> delivering_;
};

// The fairness constraints that the current round still waits for.
class Round {
 public:
  // Whether the next step begins a round.
  bool complete() const { return pending_.empty(); }
  Round after(const Constraints& enabled, const Constraints& moved,
              const Constraints& enabled_next) const;

  friend auto operator<=>(const Round&, const Round&) = default;

 private:
  Constraints pending_;
};

// What a step adds to the time. `round` is as it was before the step.
int cost_of(Unit unit, const Constraints& moved, const Round& round);

}  // namespace settle
