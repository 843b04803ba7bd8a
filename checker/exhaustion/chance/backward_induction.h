// The values of a decision process that has no cycles but loops, in one pass that stores no edge.
//
// A depth-first search works out each node once its targets are known. All threads share the
// values, which do not depend on who finds them. No operation subtracts, so each node adds a small
// relative error to that of its targets. It costs eight bytes for each node, and four more unless
// every step takes time.
#pragma once

#include "checker/exhaustion/chance/chance_rules.h"

namespace settle::engine {

struct InducedValues {
  ZeroedArray<double> values;  // by node, and NaN where the roots do not lead
  double doubt = 0;            // a bound on their relative errors
};

// It gives up as soon as it meets a cycle, or a number that is too small or too large for that
// bound.
std::optional<InducedValues> by_backward_induction(const Graph& graph, const NodeSet& roots,
                                                   const NodeSet& nodes, const ChanceRules& rules,
                                                   Optimum optimum, Context& context);

}  // namespace settle::engine
