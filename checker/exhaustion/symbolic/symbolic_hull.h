// The SCC hull on decision diagrams.
#pragma once

#include <optional>
#include <vector>

#include "checker/exhaustion/search/scc_hull.h"
#include "checker/exhaustion/symbolic/symbolic_graph.h"

namespace settle::engine {

// Some nodes among which each top component is accepted or, under random coins, some end component.
struct SymbolicHull {
  SymbolicGraph graph;  // it lacks the losses that no delivery can go with
  std::vector<Goal> goals;
  std::vector<LossMarks> lossy_links;
  DiagramSet nodes;
  std::optional<DiagramSet> recurrent;
};

// There is no result if nothing in the set is accepted. If the graph has all the steps, no
// execution may end in the set, unless at a node that is not recurrent. Under random coins it lets
// every link lose for ever.
std::optional<SymbolicHull> hull_of(const SymbolicGraph& graph, const DiagramSet& set,
                                    const Acceptance& acceptance,
                                    const std::optional<DiagramSet>& recurrent);

}  // namespace settle::engine
