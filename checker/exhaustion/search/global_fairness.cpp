#include "checker/exhaustion/search/global_fairness.h"

#include "checker/exhaustion/search/components.h"
#include "checker/exhaustion/search/reach.h"

namespace settle::engine {

NodeSet unable_to_reach_target(const Graph& graph, const NodeSet& roots,
                               const NodeSet& without_target, Context& context) {
  const NodeSet waiting =
      roots == without_target ? roots : reach(confine(graph, without_target), roots, context);
  return waiting - able_to_reach(graph, waiting, ~without_target, context);
}

NodeSet unable_to_stabilize(const Graph& graph, const NodeSet& roots, const NodeSet& without_target,
                            Context& context) {
  const NodeSet all = reach(graph, roots, context);
  const NodeSet safe = all - able_to_reach(graph, all, without_target, context);
  return (all & without_target) - able_to_reach(graph, all, safe, context);
}

}  // namespace settle::engine
