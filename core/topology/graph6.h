// The one-line graph formats of nauty's tools, after Brendan McKay's "Description of graph6,
// sparse6 and digraph6 encodings".
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/topology/network.h"

namespace settle {

// Encodes only the links, with the nodes in the order of their indices. The plan has at most
// Network::max_size nodes.
std::string to_graph6(const NetworkPlan& plan);

// Reads graph6 or sparse6, and labels the plan with its edge list. Throws Error at `where` unless
// the line holds a connected simple graph.
NetworkPlan from_graph6(std::string_view line, const Span& where = {});

// Whether the line has the length that its number of nodes requires. sparse6 may have any length.
bool has_graph6_length(std::string_view line);

// Calls `take` with the graph of each line that is neither blank nor a `#` comment.
void read_graph6_lines(const std::shared_ptr<const Source>& source,
                       const std::function<void(NetworkPlan)>& take);

}  // namespace settle
