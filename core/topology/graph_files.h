// The file formats for graphs. Each reader throws Error, with the place, unless it finds a network.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/topology/network.h"

namespace settle {

inline constexpr std::size_t max_graph_file_bytes = std::size_t{64} << 20;

// Calls `take` with each graph of a file, or of standard input for "-". Only graph6 can hold
// several. The extension gives the format or, if it is not a known one, the first words do.
void read_graph_file(const std::string& path, const std::function<void(NetworkPlan)>& take);
bool file_exists(const std::string& path);

NetworkPlan read_dot(const std::shared_ptr<const Source>& source);
NetworkPlan read_graphml(const std::shared_ptr<const Source>& source);
NetworkPlan read_gml(const std::shared_ptr<const Source>& source);
NetworkPlan read_dimacs(const std::shared_ptr<const Source>& source);
NetworkPlan read_edge_list(const std::shared_ptr<const Source>& source);  // CSV too
NetworkPlan read_adjacency_list(const std::shared_ptr<const Source>& source);

// Whether the text starts like DIMACS. Under one of that format's extensions, less is asked of it.
bool is_dimacs(std::string_view text, bool has_its_extension);
// Whether `graph [` comes first, or after the lines that name the program which wrote the text.
bool starts_like_gml(std::string_view text);

}  // namespace settle
