// Puts the questions of a search to the solver, as far as its effort goes.
#pragma once

#include <algorithm>
#include <functional>

#include "checker/proof/theorem/question.h"

namespace settle::logic {

// The work that a search may still take. It is counted, so the threads do not change an answer.
struct Effort {
  const Context& context;
  std::int64_t left = 0;
};

// Each task may use all that is left, and then they are charged together.
void side_by_side(std::size_t tasks, Effort& effort,
                  const std::function<void(std::size_t, Effort&)>& run);

// Whether the one goal is a contradiction at one of these reaches.
bool is_impossible(const std::function<Question()>& question, int least_reach, int most_reach,
                   Effort& effort);

// The goals that cannot fail, in their order.
using Ask = std::function<Question(const Facts& goals)>;
Facts provable(const Facts& goals, const Ask& ask, Effort& effort, int reach);

inline bool has(const Facts& facts, const Fact* fact) {
  return std::ranges::count(facts, fact) > 0;
}

}  // namespace settle::logic
