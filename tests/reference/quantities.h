// Times and probabilities, by plain iteration on a timed graph.
#pragma once

#include <optional>

#include "tests/reference/state_graph.h"

namespace settle::reference {

// The greatest cost of a path from a start to a node of `ends`: 0 if there is no such path, and
// nothing if there is no greatest.
std::optional<std::int64_t> longest_path(const Graph& graph, const Nodes& ends);

using Values = std::vector<double>;  // one for each node

// Who picks among the arcs of a node.
enum class Chooser { least, greatest, uniform };

// The nodes from which the expected total cost until the target is infinite. For the greatest, it
// leaves out those from which a fair execution misses the target at a finite cost.
Nodes endless_nodes(const Graph& graph, const Nodes& target, Chooser chooser);

// The expected total cost until the target, or nothing if that is infinite from some start. For the
// greatest, no fair execution may miss the target.
std::optional<Values> expected_costs(const Graph& graph, const Nodes& target, Chooser chooser);

// The probability of reaching the target, at a cost of at most `horizon` if there is one. The least
// is over the fair strategies.
Values probabilities(const Graph& graph, const Nodes& target, std::optional<std::int64_t> horizon,
                     Chooser chooser, Fairness fairness);

}  // namespace settle::reference
