#include "core/topology/named_graphs.h"

#include <fmt/core.h>

namespace settle {

bool is_sized_graph(std::string_view kind) {
  return kind == "ring" || kind == "path" || kind == "star" || kind == "complete";
}

NetworkPlan sized_graph(std::string_view kind, std::int64_t size) {
  expect_node_count(size);
  NetworkPlan plan{.label = fmt::format("{}:{}", kind, size), .size = static_cast<int>(size)};
  for (Process q = 1; q < plan.size; ++q) {
    if (kind == "complete") {
      for (Process p = 0; p < q; ++p) plan.links.emplace_back(p, q);
    } else {
      plan.links.emplace_back(kind == "star" ? 0 : q - 1, q);
    }
  }
  if (kind == "ring" && size > 2) plan.links.emplace_back(0, plan.size - 1);
  plan.ring_of_two = kind == "ring" && size == 2;
  return plan;
}

NetworkPlan grid_graph(std::int64_t rows, std::int64_t columns) {
  const std::int64_t longer = std::max(rows, columns);
  expect_node_count(longer > Network::max_size ? longer : rows * columns);
  NetworkPlan plan{.label = fmt::format("grid:{}x{}", rows, columns),
                   .size = static_cast<int>(rows * columns)};
  const int width = static_cast<int>(columns);
  for (Process p = 0; p < plan.size; ++p) {
    if ((p + 1) % width != 0) plan.links.emplace_back(p, p + 1);
    if (p + width < plan.size) plan.links.emplace_back(p, p + width);
  }
  return plan;
}

}  // namespace settle
