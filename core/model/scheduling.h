// The daemons, as data: which actors may move together, and what fairness is promised to each.
//
// This is the only place where the engines' side of settle says what a daemon's name means. The
// plain evaluator has a definition of its own in core/semantics, against which traces are checked.
#pragma once

#include <algorithm>
#include <vector>

#include "core/base/daemon.h"
#include "core/semantics/actions.h"
#include "core/semantics/schedule.h"

namespace settle {

// A step is a non-empty set of enabled actors that meets these rules. Actors go by their position.
struct Concurrency {
  bool may_move_together(int a, int b) const {
    return a != b && !one_at_a_time &&
           !std::binary_search(excluded[a].begin(), excluded[a].end(), b);
  }

  bool forces_any() const { return std::find(forced.begin(), forced.end(), true) != forced.end(); }

  bool one_at_a_time = false;
  // For each actor, in ascending order, the others that may not move in one step with it.
  std::vector<std::vector<int>> excluded;
  // For each actor, whether it is part of every step in which it is enabled.
  std::vector<bool> forced;
  // One action that is a fault may be a step by itself all the same.
  bool faults_act_alone = false;
  // How often a program may move while another one waits, or 0 if that is not limited.
  int bound = 0;
};

// Something that fairness and rounds wait for. An execution may end where none is enabled.
struct FairnessConstraint {
  int actor = 0;
  int action = any_program_action;  // one action of the actor, or all of them
  // No execution has a point from which on the constraint is
  // - unfair: always enabled, while no program at all moves;
  // - weak: always enabled, and never taken;
  // - strong: enabled again and again, and never taken.
  // Global fairness is not about constraints. It implies strong fairness, and counts as weak here.
  Fairness fairness = Fairness::unfair;
  int group = 0;  // in Protocol::fairness_groups, if `action` is group_of_actions
};

Concurrency concurrency_of(const Daemon& daemon, const Network& network,
                           const std::vector<Actor>& actors);

// Those of the programs come first, in the order of the actors.
std::vector<FairnessConstraint> fairness_constraints_of(const Daemon& daemon,
                                                        const Instance& instance,
                                                        const std::vector<Actor>& actors);

}  // namespace settle
