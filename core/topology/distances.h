// Distances in a network. Each is computed when it is first asked for, since a table of all of them
// would take quadratic time and memory.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace settle {

using Adjacency = std::vector<std::vector<int>>;

// The distance of each node from `source`, or -1 where no path leads.
std::vector<int> distances_from(const Adjacency& graph, int source);

// For each node, a number that it shares with exactly those to which the links connect it.
std::vector<int> components(int size, const std::vector<std::pair<int, int>>& links);
bool is_connected(int size, const std::vector<std::pair<int, int>>& links);

// Any thread may call its members, always with the same connected graph. They throw Error where the
// answer would take too much time or memory, which only a graph of many thousand nodes can.
class DistanceCache {
 public:
  explicit DistanceCache(int size) : rows_(size) {}

  // Only if the distances from one of the two have been computed.
  std::optional<int> known(int p, int q) const {
    if (const int* row = rows_[p].load(std::memory_order_acquire)) return row[q];
    if (const int* row = rows_[q].load(std::memory_order_acquire)) return row[p];
    return std::nullopt;
  }
  int compute(const Adjacency& graph, int p, int q);
  int diameter(const Adjacency& graph);

 private:
  std::vector<std::atomic<const int*>> rows_;
  std::mutex mutex_;
  std::deque<std::vector<int>> storage_;
  std::optional<int> diameter_;
};

}  // namespace settle
