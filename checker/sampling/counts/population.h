// What all runs of a population on counts share. Nothing in it changes, so any number of threads
// may use it.
#pragma once

#include <vector>

#include "checker/sampling/counts/count_starts.h"

namespace settle::sampling {

struct Population {
  // The plan is a complete graph. Throws Unsuitable, Unsupported, or an Error of the model.
  Population(const Protocol& protocol, const NetworkPlan& plan, const Daemon& daemon,
             const std::vector<ExprPtr>& watched, const std::vector<char>& counted_actions);
  Population(const Population&) = delete;
  Population& operator=(const Population&) = delete;

  std::int64_t members;
  Instance pair;
  InitialCounts initial;
  MeetingTable table;
  CountStarts starts;
  CountConditions conditions;
  // For each k from 1, the probability that k meetings have 2k different members.
  std::vector<double> without_collision;
  // A batch is faster than skipping where so many ordered pairs of members are active.
  double least_active_for_batch = 0;
};

}  // namespace settle::sampling
