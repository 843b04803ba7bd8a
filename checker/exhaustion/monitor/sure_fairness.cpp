#include "checker/exhaustion/monitor/sure_fairness.h"

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// The programs whose wait the daemon can surely end from a node with these steps. The bound counts
// no step of the applications alone, so such a step is as good as one that serves everybody.
MarkSet surely_served(const Steps& steps, MarkSet programs, const ZeroedArray<MarkSet>& served) {
  MarkSet found = programs - steps.enabled;
  for (std::size_t begin = 0, end = 0; begin < steps.size; begin = end) {
    end = steps.end_of_choice(begin);
    const MarkSet movers = steps.moved[begin] & programs;
    MarkSet later = programs;
    for (std::size_t i = begin; i < end && !movers.empty(); ++i) later &= served[steps.target[i]];
    found |= movers | later;
  }
  return found;
}

}  // namespace

// It runs on one thread, so that the number of passes does not depend on timing.
bool may_be_surely_fair(const Graph& graph, NodeSet region, Context& context) {
  context.begin_pass("sure fairness", 0);
  PollingExpander expand{confine(graph, region).expander(Coins::random), context};
  int passes = 0;
  for (Node before = 0; std::exchange(before, region.count()) != region.count();) {
    const ZeroedArray<MarkSet> served(graph.size);
    for (bool grew = true; std::exchange(grew, false);) {
      if (++passes > tuning::passes_for_sure_fairness) return true;
      region.for_each([&](Node node) {
        if (served[node] == graph.programs) return;
        const Steps& steps = expand(node);
        if (steps.size == 0) return region.drop(node);
        const MarkSet found = served[node] | surely_served(steps, graph.programs, served);
        grew = std::exchange(served[node], found) != found || grew;
      });
    }
    region.for_each([&](Node node) {
      if (served[node] != graph.programs) region.drop(node);
    });
  }
  return !region.empty();
}

}  // namespace settle::engine
