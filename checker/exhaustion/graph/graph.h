// The one interface between systems and searches: numbered nodes, and the steps out of each.
//
// A daemon over a model is a graph. A quotient, a bound, a round monitor and a filter are adaptors
// that make one graph from another. No edge is stored, and a call is dispatched once for a node.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "checker/exhaustion/graph/mark_set.h"
#include "specs/query.h"

namespace settle::engine {

using Node = std::uint64_t;

// The edges out of one node. An adaptor may change them in place.
struct Steps {
  // Keeps the edges for which keep(i) holds. It must agree on all the edges of one choice.
  template <class Keep>
  void filter(const Keep& keep) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size; ++i) {
      if (keep(i)) copy(i, kept++);
    }
    size = kept;
  }
  // Keeps the choices for all of whose edges keep(i) holds.
  template <class Keep>
  void filter_choices(const Keep& keep) {
    std::size_t kept = 0;
    for (std::size_t begin = 0, end = 0; begin < size; begin = end) {
      end = end_of_choice(begin);
      std::size_t passed = begin;
      while (passed < end && keep(passed)) ++passed;
      if (passed < end) {
        if (end == size) joined = 1;
        continue;
      }
      for (std::size_t i = begin; i < end; ++i) copy(i, kept++);
    }
    size = kept;
  }
  void copy(std::size_t from, std::size_t to) const {
    target[to] = target[from];
    moved[to] = moved[from];
    if (first == nullptr) return;
    first[to] = first[from];
    probability[to] = probability[from];
  }
  std::size_t end_of_choice(std::size_t begin) const {
    std::size_t end = begin + 1;
    while (first != nullptr && end < size && !first[end]) ++end;
    return end;
  }
  std::span<Node> targets() const { return {target, size}; }
  double probability_of(std::size_t i) const { return first == nullptr ? 1 : probability[i]; }
  bool may_end() const { return enabled.empty(); }

  MarkSet enabled;  // the fairness constraints that are enabled at the node
  std::size_t size = 0;
  Node* target = nullptr;
  MarkSet* moved = nullptr;
  // A choice of the daemon is a run of edges, one for each way in which the coins may fall. Without
  // these two, every edge is a choice of its own.
  bool* first = nullptr;
  double* probability = nullptr;
  // How many equally likely choices have been joined into the last one, whose marks then differ.
  std::size_t joined = 1;
};

// The marks of one direction of a lossy link. An execution that has `loss` again and again is fair
// only if it also has `delivery` again and again.
struct LossMarks {
  friend bool operator==(const LossMarks&, const LossMarks&) = default;

  MarkSet loss;
  MarkSet delivery;
};

// What tells the moves of an adversary from those of the uniform scheduler.
struct FaultMarks {
  MarkSet faults;
  MarkSet scheduled;
  MarkSet unused;  // one mark that no edge has
};

// For one thread. The steps last until its next call.
using Expander = std::function<Steps&(Node)>;

struct Graph {
  Node size = 0;
  MarkSet programs;  // the marks that say which programs moved
  std::function<Expander(Coins)> expander;
};

// A graph of `size` nodes, whose steps steps_at(expand, node) makes from those of `base`. Each
// thread has its own copy of that function, which may keep state.
template <class StepsAt>
Graph derived(const Graph& base, Node size, StepsAt steps_at) {
  return {size, base.programs, [inner = base.expander, steps_at](Coins coins) -> Expander {
            return std::bind_front(steps_at, inner(coins));
          }};
}

// The same nodes, with their steps changed by change(node, steps).
template <class Change>
Graph adapt(const Graph& base, Change change) {
  return derived(base, base.size, [change](const Expander& expand, Node node) mutable -> Steps& {
    Steps& steps = expand(node);
    change(node, steps);
    return steps;
  });
}

// A graph of `size` nodes that stand for nodes of `base`. The two functions translate between them.
template <class ToBase, class FromBase>
Graph renumbered(const Graph& base, Node size, ToBase to_base, FromBase from_base) {
  return derived(base, size, [=](const Expander& expand, Node node) -> Steps& {
    Steps& steps = expand(to_base(node));
    for (Node& target : steps.targets()) target = from_base(target);
    return steps;
  });
}

// The steps that the graph has under these coins, whichever coins a search asks for.
inline Graph with_coins(const Graph& base, Coins coins) {
  return {base.size, base.programs, [=](Coins /*asked*/) { return base.expander(coins); }};
}

// A path, with the marks of each edge.
struct Walk {
  struct Edge {
    Node target = 0;
    MarkSet moved;
  };

  Node last() const { return edges.empty() ? start : edges.back().target; }
  Node at(std::size_t i) const { return i == 0 ? start : edges[i - 1].target; }
  void append(const Walk& more) { edges.insert(edges.end(), more.edges.begin(), more.edges.end()); }
  void renumber(const std::function<Node(Node)>& number_of) {
    start = number_of(start);
    for (Edge& edge : edges) edge.target = number_of(edge.target);
  }

  Node start = 0;
  std::vector<Edge> edges;
};

// Of two edges that serve alike, a trace shows the one with fewer movers.
inline bool has_fewer_marks(const Walk::Edge& a, const Walk::Edge& b) {
  return std::tuple(a.moved.count(), a.moved, a.target) <
         std::tuple(b.moved.count(), b.moved, b.target);
}

// Of the edges for which wanted(i) holds, the one that a trace shows.
template <class Wanted>
std::optional<Walk::Edge> with_fewest_marks(const Steps& steps, const Wanted& wanted) {
  std::optional<Walk::Edge> best;
  for (std::size_t i = 0; i < steps.size; ++i) {
    const Walk::Edge edge{steps.target[i], steps.moved[i]};
    if ((!best || has_fewer_marks(edge, *best)) && wanted(i)) best = edge;
  }
  return best;
}

}  // namespace settle::engine
