#include "core/topology/network.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <numeric>

#include "core/base/supervision.h"
#include "core/topology/distances.h"

namespace settle {
namespace {

template <class T>
std::vector<T> sorted(std::vector<T> items) {
  std::sort(items.begin(), items.end());
  return items;
}

template <class T>
std::vector<T> indices(int size) {
  std::vector<T> result(size);
  std::iota(result.begin(), result.end(), 0);
  return result;
}

void expect_one_each(std::size_t given, int size, const std::string& what) {
  if (std::cmp_not_equal(given, size)) {
    throw Error(fmt::format("the graph has {} nodes, but {} {} are given", size, given, what));
  }
}

template <class T>
void expect_distinct(const std::vector<T>& values, const char* what) {
  const std::vector<T> in_order = sorted(values);
  const auto repeat = std::adjacent_find(in_order.begin(), in_order.end());
  if (repeat != in_order.end()) throw Error(fmt::format("two nodes have the {} {}", what, *repeat));
}

void complete_nodes(NetworkPlan& plan) {
  expect_node_count(plan.size);
  if (plan.names.empty()) {
    for (Process p = 0; p < plan.size; ++p) plan.names.push_back(std::to_string(p));
  } else {
    expect_one_each(plan.names.size(), plan.size, "names");
    expect_distinct(plan.names, "name");
  }
  if (plan.ids.empty()) plan.ids = indices<std::int64_t>(plan.size);
  expect_one_each(plan.ids.size(), plan.size, "ids");
  expect_distinct(plan.ids, "id");
  for (const auto& [name, values] : plan.attributes) {
    expect_one_each(values.size(), plan.size, "values of " + name);
  }
  if (plan.root < 0 || plan.root >= plan.size) {
    throw Error(fmt::format("the root is {}, but the nodes are 0 to {}", plan.root, plan.size - 1));
  }
}

std::int64_t pairs_among(std::int64_t nodes) { return nodes * (nodes - 1) / 2; }

void link_all(NetworkPlan& plan) {
  expect_link_count(pairs_among(plan.size));
  for (Process q = 1; q < plan.size; ++q) {
    for (Process p = 0; p < q; ++p) plan.links.emplace_back(p, q);
  }
}

}  // namespace

int node_limit() { return LargeNetworks::allowed() ? LargeNetworks::max_size : Network::max_size; }

void expect_node_count(std::int64_t count, const Span& where) {
  if (count < 2) {
    throw Error(fmt::format("a graph needs at least two nodes, and this one has {}", count), where);
  }
  if (count > node_limit()) {
    throw Error(fmt::format("the graph is past the limit of {} nodes", node_limit()), where,
                count > LargeNetworks::max_size
                    ? "Only `sample` takes more, for a population on a complete graph."
                    : "`sample`, `simulate` and `hunt` take larger networks.");
  }
}

void expect_link_count(std::int64_t count) {
  if (count > LargeNetworks::max_links) {
    throw Error(fmt::format("the graph is past the limit of {} links", LargeNetworks::max_links));
  }
}

bool is_complete(const NetworkPlan& plan) {
  return plan.links_are_implied || std::ssize(plan.links) == pairs_among(plan.size);
}

NetworkPlan part_of_complete(const NetworkPlan& plan, int size) {
  return {.label = plan.label, .size = size, .links_are_implied = true, .stands_for = plan.size};
}

Network::Network(NetworkPlan plan) : plan_(std::move(plan)) {
  complete_nodes(plan_);
  if (std::exchange(plan_.links_are_implied, false)) link_all(plan_);
  connect();
  expect_connected();
  distances_ = std::make_shared<DistanceCache>(size());
  orient();
}

// Checks the links and the ports against each other.
void Network::connect() {
  std::vector<std::vector<Process>> around(size());
  for (auto& [p, q] : plan_.links) {
    Supervision::tick();
    if (p > q) std::swap(p, q);
    if (p < 0 || q >= size()) {
      throw Error(
          fmt::format("there is a link {}-{}, but the nodes are 0 to {}", p, q, size() - 1));
    }
    if (p == q) throw Error(fmt::format("node {} has a self-loop", name(p)));
    around[p].push_back(q);
    around[q].push_back(p);
  }
  plan_.links.clear();
  for (Process p = 0; p < size(); ++p) {
    Supervision::tick(around[p].size());
    std::sort(around[p].begin(), around[p].end());
    max_degree_ = std::max(max_degree_, static_cast<int>(around[p].size()));
    first_links_.push_back(static_cast<int>(plan_.links.size()));
    for (const Process q : around[p]) {
      if (p < q) plan_.links.emplace_back(p, q);
    }
  }
  first_links_.push_back(static_cast<int>(plan_.links.size()));
  const auto twice = std::adjacent_find(plan_.links.begin(), plan_.links.end());
  if (twice != plan_.links.end()) {
    throw Error(
        fmt::format("the link {}-{} is there twice", name(twice->first), name(twice->second)));
  }
  for (const auto& [link, weight] : plan_.weights) {
    if (!std::binary_search(plan_.links.begin(), plan_.links.end(), link)) {
      throw Error(fmt::format("{}-{} has a weight, but is not a link", link.first, link.second));
    }
  }
  if (plan_.ports.empty()) {
    plan_.ports = std::move(around);
    return;
  }
  expect_one_each(plan_.ports.size(), size(), "lists of ports");
  for (Process p = 0; p < size(); ++p) {
    if (sorted(plan_.ports[p]) != around[p]) {
      throw Error(fmt::format("the ports of node {} must lead to each neighbour once", name(p)));
    }
  }
}

void Network::expect_connected() const {
  const std::vector<int> distances = distances_from(plan_.ports, 0);
  const auto apart = static_cast<Process>(std::ranges::find(distances, -1) - distances.begin());
  if (apart < size()) {
    throw Error(fmt::format("the graph is not connected: no path leads from node {} to node {}",
                            name(0), name(apart)));
  }
}

void Network::orient() {
  if (plan_.ring_of_two && size() != 2) throw Error("only two nodes can make a ring of two");
  std::vector<Process>& line = plan_.line;
  if (!is_ring() && !is_path()) {
    if (!line.empty()) throw Error("only a ring or a path has an orientation");
    return;
  }
  if (line.empty()) {
    Process start = 0;
    while (is_path() && neighbors(start).size() > 1) ++start;
    line = {start, sorted(neighbors(start)).front()};
    while (std::cmp_less(line.size(), size())) {
      const std::vector<Process>& next = neighbors(line.back());
      line.push_back(next[0] == line[line.size() - 2] ? next[1] : next[0]);
    }
  }
  const auto gap = [&](Process p, Process q) { return !adjacent(p, q); };
  if (sorted(line) != indices<Process>(size()) ||
      std::adjacent_find(line.begin(), line.end(), gap) != line.end()) {
    throw Error("an orientation must follow the links and visit each node once");
  }
  places_.resize(size());
  for (int place = 0; place < size(); ++place) places_[line[place]] = place;
}

std::int64_t Network::weight(Process p, Process q) const {
  if (plan_.weight_error) throw Error(*plan_.weight_error);
  const auto found = plan_.weights.find(std::minmax(p, q));
  return found == plan_.weights.end() ? 1 : found->second;
}

int Network::max_degree() const { return max_degree_; }

bool Network::adjacent(Process p, Process q) const {
  const Link link = std::minmax(p, q);
  if (link.first < 0 || link.second >= size()) return false;
  return std::binary_search(plan_.links.begin() + first_links_[link.first],
                            plan_.links.begin() + first_links_[link.first + 1], link);
}

int Network::distance(Process p, Process q) const {
  if (p == q) return 0;
  if (const auto known = distances_->known(p, q)) return *known;
  return adjacent(p, q) ? 1 : distances_->compute(plan_.ports, p, q);
}

int Network::diameter() const {
  if (is_ring()) return size() / 2;
  return plan_.large_diameter ? *plan_.large_diameter : distances_->diameter(plan_.ports);
}

bool Network::is_ring() const { return plan_.ring_of_two || (max_degree_ == 2 && !is_tree()); }
bool Network::is_path() const { return !plan_.ring_of_two && max_degree_ <= 2 && is_tree(); }
bool Network::is_tree() const { return std::cmp_equal(plan_.links.size(), size() - 1); }

std::optional<Process> Network::pred(Process p) const { return along(p, -1); }
std::optional<Process> Network::succ(Process p) const { return along(p, 1); }

std::optional<Process> Network::parent(Process p) const {
  assert(is_tree());
  if (p == root()) return std::nullopt;
  return distances_->rooted(plan_.ports, root()).parents[p];
}

std::vector<Process> Network::children(Process p) const {
  std::vector<Process> below = neighbors(p);
  std::erase(below, parent(p));
  return below;
}

int Network::height(Process p) const {
  assert(is_tree());
  return distances_->rooted(plan_.ports, root()).heights[p];
}

std::optional<Process> Network::along(Process p, int offset) const {
  if (places_.empty()) return std::nullopt;
  const int place = places_[p] + offset;
  if (is_path() && (place < 0 || place == size())) return std::nullopt;
  return plan_.line[(place + size()) % size()];
}

}  // namespace settle
