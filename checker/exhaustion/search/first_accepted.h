// An on-the-fly emptiness check, which finds an accepted cycle without searching the whole graph.
//
// One thread walks depth first, and takes turns among the fairness constraints as a fair daemon
// would. Each time that the walk has doubled, the nodes that it has seen are searched for an
// accepted component. So a short loop in a giant component is found at once, and always the same
// one.
#pragma once

#include <limits>

#include "checker/exhaustion/search/fair_components.h"

namespace settle::engine {

// Some of the nodes that find_accepted gives. There is no result if there are none, or if none
// turns up within about `most_edges`.
std::optional<AcceptedNodes> first_accepted(
    const Graph& graph, const NodeSet& roots, const NodeSet& region, const Acceptance& acceptance,
    Context& context, std::uint64_t most_edges = std::numeric_limits<std::uint64_t>::max());

// Replaces the cycles by accepted components among the first few nodes that one of them leads to,
// if there are any, since their loops are short.
void prefer_cycles_nearby(const Graph& graph, const NodeSet& region, const Acceptance& acceptance,
                          NodeSet& cycles, Context& context);

}  // namespace settle::engine
