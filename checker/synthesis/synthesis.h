// The engine of `synthesize`: it looks for a filling of the holes under which all claims hold.
//
// It is counterexample-guided inductive synthesis. A SAT solver proposes a candidate, the
// exhaustive engine checks that from the smallest network up, and each counterexample becomes a
// clause about the entries that it needs. There is no solution once the clauses contradict each
// other.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checker/synthesis/compiled_network.h"
#include "checker/synthesis/holes.h"

namespace settle::synthesis {

struct SynthesisProblem {
  // The smallest first. The holes of a protocol hold a candidate, so each call loads it anew.
  std::function<std::vector<Goal>()> goals;
  std::optional<std::size_t> most_listed;  // all solutions are wanted, up to so many
};

struct Findings {
  std::vector<Filling> solutions;
  bool is_complete = false;  // there is no other solution, up to renaming
  std::int64_t candidates = 0;
  std::size_t largest_goal = 0;  // the last that some candidate came to
  std::size_t renamings = 0;     // that were excluded
  std::int64_t erroneous = 0;    // candidates with an error in the model
  std::optional<Error> first_error;
  std::optional<Unfinished> stopped;
};

// The findings do not depend on the number of threads. `progress` gets them now and then. Throws
// Error for a fault of the problem, such as an error in the model that no filling can avoid.
Findings synthesize(const SynthesisProblem& problem, Context& context,
                    const std::function<void(const Findings&)>& progress = {});

}  // namespace settle::synthesis
