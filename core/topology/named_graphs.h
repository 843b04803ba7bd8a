// The graphs that have a name and a size: ring:N, path:N, star:N, complete:N, hypercube:D, grid:RxC
// and torus:RxC.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/topology/network.h"

namespace settle {

bool is_sized_graph(std::string_view kind);  // it takes one number
bool is_grid(std::string_view kind);  // it takes rows and columns, and is numbered row by row

// These throw Error for fewer than two nodes or more than the limit.
void expect_size_of(std::string_view kind, std::int64_t size);  // throws Error past the limit
NetworkPlan sized_graph(std::string_view kind, std::int64_t size);
NetworkPlan grid_graph(std::string_view kind, std::int64_t rows, std::int64_t columns);

}  // namespace settle
