// Bounded model checking for an execution that never reaches its target, or takes too long.
//
// For k = 0, 1, ... it asks for a path of k steps that ends while it waits, that closes a fair
// loop, or whose wait is past the limit. Where every configuration can begin a wait, a loop needs
// no stem. A length that takes the solver too long is skipped, so finding nothing proves nothing.
#pragma once

#include <optional>
#include <vector>

#include "checker/proof/search/stages.h"
#include "specs/report.h"

namespace settle::sat {

// One case of a question.
struct WaitCase {
  Stages stages;  // the last one is the wait
  // A loop must pass through this condition, and an end must meet it. It encodes `eventually
  // always`.
  Term recurring = true_term;
  std::optional<std::int64_t> limit;
  bool focus_on_its_beginning = false;
  Term in_the_loop = true_term;  // is true of each step of a loop, and at an end
};

WaitCase wait_case_of(const Model& model, const Query& query);

// What the cases have in common.
struct WaitSearch {
  bool environment = true;
  Coins coins = Coins::adversarial;
  std::optional<Unit> unit;  // if there are limits
  bool for_ends = true;
  bool for_loops = true;
  int depth = 0;
};

struct LongWait {
  std::size_t which = 0;  // of the cases
  Trace trace;
  Amount time;  // unbounded, or at least so much
};

// The longest time that so many steps can take.
std::int64_t most_time(const Model& model, Unit unit, int steps);

// Nothing, if it finds none within the depth and the budget.
std::optional<LongWait> find_long_wait(Unrolling& unrolling, const std::vector<WaitCase>& cases,
                                       const WaitSearch& search);

// The least k up to `depth` such that no wait, wherever it begins, is still going on after k steps.
// It may throw OutOfEffort.
std::optional<int> longest_wait(Unrolling& unrolling, const Stages& stages, int depth);

}  // namespace settle::sat
