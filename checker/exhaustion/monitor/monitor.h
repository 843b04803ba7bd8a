// Monitors remember something of an execution's past in a few words, which start as zeros.
#pragma once

#include "checker/exhaustion/graph/graph.h"

namespace settle::engine {

// The state after a step depends on who moved, and on who is enabled afterwards. It is the bitwise
// AND of two halves, one for each of these, so that a half is worked out once for many edges.
struct Monitor {
  int bits = 0;  // how many of the state's bits may be set, from the lowest of its first word up
  // Writes the first half, and says whether the step may be taken at all.
  std::function<bool(const std::uint64_t* state, MarkSet enabled, MarkSet moved,
                     std::uint64_t* next)>
      advance;
  // Writes the second half: the bits that are not reset, given who is enabled after the step.
  std::function<void(MarkSet enabled_after, std::uint64_t* kept)> keeps;
  // Only counters have these. They say whether none in `a` is greater than in `b`, and give a hash
  // of those that are not zero, whose bits in `a` are then among those in `b`.
  std::function<bool(const std::uint64_t* a, const std::uint64_t* b)> is_at_most;
  std::function<std::uint64_t(const std::uint64_t* state)> support;

  int words() const { return (bits + 63) / 64; }
};

// The k-bounded daemon: how often each program has moved while each other one was kept waiting.
// The programs have the marks from 0 up.
Monitor bound_monitor(int programs, int k);

// The daemon that moves one enabled program at a time, in the cyclic order of their marks. The
// state says whose turn it is.
Monitor turn_monitor(int programs);

// Rounds: the fairness constraints that the round under way still waits for, whose marks are below
// `marks_end`. It is zero between rounds.
Monitor round_monitor(int marks_end);

}  // namespace settle::engine
