// A network written as one shell word: a graph, then what differs from its defaults, as in
// ring:4+ids=2,0,1,3+root=1+order=0,3,2,1+ports=1.3,2.0,1.3,0.2
#pragma once

#include <string>
#include <string_view>

#include "core/topology/network.h"

namespace settle {

// Such as "0-1,0-2,1-2", by index.
std::string edge_list_label(const NetworkPlan& plan);

// The label of `base`, with a suffix for each of ids, root, line and ports where `changed` differs.
std::string label_with_changes(const NetworkPlan& base, const NetworkPlan& changed);

// The position of the first suffix in a label, or the label's length if there is none.
std::size_t start_of_suffixes(std::string_view label);
void apply_suffixes(std::string_view suffixes, NetworkPlan& plan);

// The argument of --ids: one distinct integer for each node, in the order of the nodes.
std::vector<std::int64_t> read_ids(std::string_view text, int size);

// The name of a node, or else an alias, or else an index.
Process read_node(std::string_view text, const NetworkPlan& plan);

// The argument of --root: as read_node, but a word that a drawing shows on another node is refused.
Process read_root(std::string_view text, const NetworkPlan& plan);

// A written value, such as {n0, n2}, with each alias in it replaced by the name of its node.
std::string with_node_names(std::string_view value, const NetworkPlan& plan);

}  // namespace settle
