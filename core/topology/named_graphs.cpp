#include "core/topology/named_graphs.h"

#include <fmt/core.h>

#include <algorithm>

namespace settle {
namespace {

constexpr int most_listed = 256;  // nodes of a complete graph that is read for single runs

NetworkPlan hypercube_graph(std::int64_t dimension) {
  expect_node_count(std::int64_t{1} << std::min<std::int64_t>(dimension, 62));
  NetworkPlan plan{.label = fmt::format("hypercube:{}", dimension), .size = 1 << dimension};
  for (Process p = 0; p < plan.size; ++p) {
    for (int bit = 1; bit < plan.size; bit *= 2) {
      if ((p & bit) == 0) plan.links.emplace_back(p, p | bit);
    }
  }
  if (plan.size > Network::max_size) plan.large_diameter = dimension;
  return plan;
}

}  // namespace

bool is_sized_graph(std::string_view kind) {
  return kind == "ring" || kind == "path" || kind == "star" || kind == "complete" ||
         kind == "hypercube";
}

bool is_grid(std::string_view kind) { return kind == "grid" || kind == "torus"; }

void expect_size_of(std::string_view kind, std::int64_t size) {
  if (kind != "complete" || !LargeNetworks::allowed() || size <= most_listed)
    return expect_node_count(size);
  if (size > LargeNetworks::max_population) {
    throw Error(
        fmt::format("the graph is past the limit of {} nodes", LargeNetworks::max_population));
  }
}

NetworkPlan sized_graph(std::string_view kind, std::int64_t size) {
  if (kind == "hypercube") return hypercube_graph(size);
  expect_size_of(kind, size);
  NetworkPlan plan{.label = fmt::format("{}:{}", kind, size), .size = static_cast<int>(size)};
  plan.links_are_implied = kind == "complete" && LargeNetworks::allowed() && size > most_listed;
  if (plan.links_are_implied) return plan;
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

NetworkPlan grid_graph(std::string_view kind, std::int64_t rows, std::int64_t columns) {
  const std::int64_t longer = std::max(rows, columns);
  expect_node_count(longer > node_limit() ? longer : rows * columns);
  NetworkPlan plan{.label = fmt::format("{}:{}x{}", kind, rows, columns),
                   .size = static_cast<int>(rows * columns)};
  const int width = static_cast<int>(columns);
  for (Process p = 0; p < plan.size; ++p) {
    if ((p + 1) % width != 0) plan.links.emplace_back(p, p + 1);
    if (p + width < plan.size) plan.links.emplace_back(p, p + width);
  }
  if (kind == "grid") return plan;
  // On a side of one or two nodes, the link that would close it is a loop or is there already.
  for (Process p = 0; columns > 2 && p < plan.size; p += width)
    plan.links.emplace_back(p, p + width - 1);
  for (Process p = 0; rows > 2 && p < width; ++p) plan.links.emplace_back(p, p + plan.size - width);
  if (plan.size > Network::max_size) plan.large_diameter = rows / 2 + columns / 2;
  return plan;
}

}  // namespace settle
