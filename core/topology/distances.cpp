#include "core/topology/distances.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>

#include "core/base/error.h"
#include "core/base/supervision.h"

namespace settle {
namespace {

constexpr std::size_t max_distances = std::size_t{1} << 27;
constexpr std::size_t max_diameter_work = std::size_t{1} << 30;  // links followed

// One breadth-first search from up to 64 sources at once, with a bit for each.
int greatest_eccentricity(const Adjacency& graph, std::span<const int> sources) {
  std::vector<std::uint64_t> reached(graph.size());
  for (std::size_t i = 0; i < sources.size(); ++i) reached[sources[i]] = std::uint64_t{1} << i;
  std::vector<std::uint64_t> next = reached;
  for (int depth = 0;; ++depth, reached = next) {
    Supervision::tick(graph.size());
    for (std::size_t p = 0; p < graph.size(); ++p) {
      for (const int q : graph[p]) next[p] |= reached[q];
    }
    if (next == reached) return depth;
  }
}

// After Takes and Kosters, "Determining the diameter of small world networks". Each search bounds
// the eccentricity of every node, and a node that cannot beat the best one so far is dropped. In
// random graphs few are dropped, but these are shallow, so the rest is searched 64 at a time.
int find_diameter(const Adjacency& graph) {
  constexpr std::size_t batch = 64;
  constexpr int single_searches = 8;
  constexpr int shallow = 32;
  std::size_t search_work = graph.size();
  for (const auto& neighbors : graph) search_work += neighbors.size();
  const auto expect_work = [](std::size_t work) {
    if (work <= max_diameter_work) return;
    throw Error("the diameter of this graph would take too long to compute", {},
                "Give the parameter that uses `diameter` a value with -p, such as a bound on it.");
  };

  std::vector<int> open(graph.size());
  std::iota(open.begin(), open.end(), 0);
  std::vector<int> low(graph.size(), 0);
  std::vector<int> high(graph.size(), std::numeric_limits<int>::max());
  int diameter = 0;
  for (int search = 0; !open.empty() && (search < single_searches || diameter > shallow);
       ++search) {
    expect_work(search * search_work);
    const int source = search % 2 == 0 ? std::ranges::max(open, {}, [&](int p) { return high[p]; })
                                       : std::ranges::min(open, {}, [&](int p) { return low[p]; });
    const std::vector<int> distances = distances_from(graph, source);
    const int eccentricity = std::ranges::max(distances);
    diameter = std::max(diameter, eccentricity);
    for (const int p : open) {
      low[p] = std::max({low[p], distances[p], eccentricity - distances[p]});
      high[p] = std::min(high[p], eccentricity + distances[p]);
    }
    std::erase_if(open, [&](int p) { return high[p] <= diameter; });
  }
  expect_work(open.size() / batch * search_work * diameter / 4);
  for (std::size_t first = 0; first < open.size(); first += batch) {
    const auto sources = std::span(open).subspan(first, std::min(batch, open.size() - first));
    diameter = std::max(diameter, greatest_eccentricity(graph, sources));
  }
  return diameter;
}

}  // namespace

std::vector<int> distances_from(const Adjacency& graph, int source) {
  Supervision::tick(graph.size());
  std::vector<int> distances(graph.size(), -1);
  std::vector<int> queue{source};
  distances[source] = 0;
  for (std::size_t head = 0; head < queue.size() && queue.size() < graph.size(); ++head) {
    for (const int q : graph[queue[head]]) {
      if (distances[q] >= 0) continue;
      distances[q] = distances[queue[head]] + 1;
      queue.push_back(q);
    }
  }
  return distances;
}

std::vector<int> components(int size, const std::vector<std::pair<int, int>>& links) {
  boost::disjoint_sets_with_storage<> sets(size);
  for (const auto& [p, q] : links) sets.union_set(p, q);
  std::vector<int> parts(size);
  for (int p = 0; p < size; ++p) parts[p] = static_cast<int>(sets.find_set(p));
  return parts;
}

bool is_connected(int size, const std::vector<std::pair<int, int>>& links) {
  const std::vector<int> parts = components(size, links);
  return std::ranges::count(parts, parts[0]) == size;
}

// It searches from both, since either may be the one that is asked about again and again.
int DistanceCache::compute(const Adjacency& graph, int p, int q) {
  const std::lock_guard lock(mutex_);
  if (const auto distance = known(p, q)) return *distance;
  if (storage_.size() * graph.size() > max_distances) {
    throw Error("the protocol asks for more distances than a graph of this size has room for");
  }
  for (const int source : {p, q}) {
    rows_[source].store(storage_.emplace_back(distances_from(graph, source)).data(),
                        std::memory_order_release);
  }
  return storage_.back()[p];
}

int DistanceCache::diameter(const Adjacency& graph) {
  const std::lock_guard lock(mutex_);
  if (!diameter_) diameter_ = find_diameter(graph);
  return *diameter_;
}

}  // namespace settle
