#include "checker/exhaustion/chance/chance_rules.h"

#include <limits>

#include "checker/exhaustion/measure/longest.h"
#include "core/base/vector_unit.h"

namespace settle::engine {
namespace {

// The newer processors count the movers in one instruction.
FOR_EACH_VECTOR_UNIT
double weighted_time(Unit unit, MarkSet programs, const Steps& steps, std::size_t begin,
                     std::size_t end) {
  double time = 0;
  for (std::size_t i = begin; i < end; ++i)
    time += steps.probability_of(i) * time_of_step(unit, steps.moved[i] & programs);
  return time;
}

}  // namespace

double ChanceRules::time_of(Node node, const Steps& steps, std::size_t begin, std::size_t end,
                            double choices) const {
  if (timed_sources != nullptr) return timed_sources->test(node) ? choices : 0;
  if (programs.empty()) return 0;
  if (unit == Unit::steps && !has_free_steps) return choices;
  if (choices == 1 && steps.joined == 1) return time_of_step(unit, steps.moved[begin] & programs);
  return weighted_time(unit, programs, steps, begin, end);
}

double ChanceRules::chance_of_goal(const Steps& steps, std::size_t begin, std::size_t end) const {
  double chance = 0;
  for (std::size_t i = begin; i < end; ++i) {
    if (goal->test(steps.target[i])) chance += steps.probability_of(i);
  }
  return chance;
}

// A probability is added to others twice, when outcomes are merged and in the sum itself. Each
// rounding errs by half an epsilon at most, so this leaves room for their products.
double ChanceRules::rounding(std::size_t edges) const {
  return static_cast<double>(roundings + 2 * edges + 10) * std::numeric_limits<double>::epsilon();
}

}  // namespace settle::engine
