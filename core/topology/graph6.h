// The one-line graph formats of nauty's tools, after Brendan McKay's "Description of graph6,
// sparse6 and digraph6 encodings".
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/topology/network.h"

namespace settle {

// Of the links alone, with the nodes in their order.
std::string to_graph6(const NetworkPlan& plan);

// Reads graph6 or sparse6, and labels the plan with its edge list. Throws Error at `where` unless
// the line holds a connected simple graph.
NetworkPlan from_graph6(std::string_view line, const Span& where = {});

// Whether the line is as long as its first characters ask. Any length will do for sparse6.
bool has_graph6_length(std::string_view line);

// Passes on a graph for each line that is neither blank nor a `#` comment.
void read_graph6_lines(const std::shared_ptr<const Source>& source,
                       const std::function<void(NetworkPlan)>& take);

}  // namespace settle
