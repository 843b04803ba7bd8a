// A connected, simple, undirected graph, with its ids, root, ports, orientation and weights.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/error.h"

namespace settle {

using Process = int;  // an index, 0 to n-1
using Link = std::pair<Process, Process>;

// Something in a graph file that may not mean what its author thinks.
struct GraphWarning {
  std::string message;
  Span span;
  bool about_weights = false;  // only in stored reports; the readers set weight_error instead
};

// A network as plain data. An empty field takes its default.
struct NetworkPlan {
  std::string label;  // as the user named it, such as "ring:5"
  int size = 0;
  std::vector<Link> links;
  std::vector<std::int64_t> ids;  // distinct; by default the indices
  Process root = 0;
  std::vector<std::string> names;           // by default the indices
  std::vector<Process> line;                // a ring or path in the order of `succ`
  std::vector<std::vector<Process>> ports;  // neighbours by port; by default ascending indices
  std::map<Link, std::int64_t> weights;     // by (smaller, larger) index; by default 1
  std::map<std::string, std::vector<std::string>> attributes;  // text for each node, "" if none
  bool ring_of_two = false;           // a single link is a path, unless this makes it a ring
  std::optional<Error> weight_error;  // why the weights are unusable; thrown when one is read
  std::multimap<std::string, Process, std::less<>> aliases;  // ids and labels that are not names
  std::vector<GraphWarning> warnings;
  std::string drawn_from;             // for a random graph that was named without a seed: that name
  std::optional<int> large_diameter;  // of a large graph, where a search for it would be slow
  bool links_are_implied = false;     // it is complete, and only a Network lists its links
  std::optional<int> stands_for;      // it is a part of a complete graph with so many nodes
};

bool is_complete(const NetworkPlan& plan);
// A few nodes of that complete graph, on which n, m and the degrees are those of the whole.
NetworkPlan part_of_complete(const NetworkPlan& plan, int size);

// Most engines compile each process by itself, and take up to Network::max_size nodes. While a
// LargeNetworks lives, the calling thread may read and build networks up to the limits here.
class LargeNetworks {
 public:
  static constexpr int max_size = 1 << 20;
  static constexpr std::int64_t max_links = 1 << 24;
  // A complete graph may be named up to this size, although no Network can be built of it.
  static constexpr int max_population = 2'000'000'000;

  LargeNetworks() : outer_(std::exchange(allowed_, true)) {}
  LargeNetworks(const LargeNetworks&) = delete;
  LargeNetworks& operator=(const LargeNetworks&) = delete;
  ~LargeNetworks() { allowed_ = outer_; }

  static bool allowed() { return allowed_; }

 private:
  static inline thread_local bool allowed_ = false;

  bool outer_;
};

int node_limit();  // of the calling thread
// These throw Error unless a network can have so many.
void expect_node_count(std::int64_t count, const Span& where = {});
void expect_link_count(std::int64_t count);

class DistanceCache;

class Network {
 public:
  static constexpr int max_size = 1024;

  // Fills in the defaults. Throws Error unless the plan is a connected simple graph.
  // By default a ring runs from node 0 to its smaller neighbour, and a path from its smaller end.
  explicit Network(NetworkPlan plan);

  const NetworkPlan& plan() const { return plan_; }
  int size() const { return plan_.size; }
  Process root() const { return plan_.root; }
  std::int64_t id(Process p) const { return plan_.ids[p]; }
  const std::string& name(Process p) const { return plan_.names[p]; }
  const std::vector<Process>& neighbors(Process p) const { return plan_.ports[p]; }  // by port
  int distance(Process p, Process q) const;
  bool adjacent(Process p, Process q) const;
  std::int64_t weight(Process p, Process q) const;
  int max_degree() const;
  int diameter() const;

  bool is_ring() const;
  bool is_path() const;
  bool is_tree() const;
  // These give nullopt at the ends of a path, and on a graph that is neither a ring nor a path.
  std::optional<Process> pred(Process p) const;
  std::optional<Process> succ(Process p) const;
  // These are for a tree, which hangs from the root.
  std::optional<Process> parent(Process p) const;
  std::vector<Process> children(Process p) const;
  int height(Process p) const;

 private:
  void connect();
  void expect_connected() const;
  void orient();
  std::optional<Process> along(Process p, int offset) const;

  NetworkPlan plan_;
  std::shared_ptr<DistanceCache> distances_;  // copies of a network share it
  std::vector<int> first_links_;  // where the links with each smaller end begin in plan_.links
  std::vector<int> places_;       // the position of each process in plan_.line
  int max_degree_ = 0;
};

}  // namespace settle
