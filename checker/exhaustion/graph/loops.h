// Parallel loops over nodes.
#pragma once

#include <memory>
#include <vector>

#include "checker/exhaustion/graph/node_set.h"
#include "checker/exhaustion/tuning.h"
#include "checker/runtime/context.h"

namespace settle::engine {

// One T for each worker of a parallel loop, made when that worker first asks for it.
template <class T>
class PerWorker {
 public:
  explicit PerWorker(
      const Context& context, std::function<T()> make = [] { return T(); })
      : make_(std::move(make)), slots_(context.threads()) {}

  T& operator[](int worker) {
    if (!slots_[worker]) slots_[worker].reset(new Slot{make_()});
    return slots_[worker]->value;
  }
  template <class Visit>
  void for_each(const Visit& visit) {
    for (const auto& slot : slots_) {
      if (slot) visit(slot->value);
    }
  }

 private:
  struct alignas(apart) Slot {
    T value;
  };

  std::function<T()> make_;
  std::vector<std::unique_ptr<Slot>> slots_;
};

// An expander that polls the context as it goes.
struct alignas(apart) PollingExpander {
  static constexpr std::size_t edges_between_polls = 1 << 16;

  Steps& operator()(Node node) {
    Steps& steps = expand(node);
    if ((edges += steps.size + 1) <= edges_between_polls) return steps;
    edges = 0;
    context.poll();
    return steps;
  }

  Expander expand;
  const Context& context;
  std::size_t edges = 0;  // since the last poll
};

// One for each worker. The graph must outlive them.
inline PerWorker<Expander> expanders_of(const Graph& graph, Coins coins, const Context& context) {
  return PerWorker<Expander>(
      context, [&, coins] { return PollingExpander{graph.expander(coins), context}; });
}

// How many of `size` nodes a worker takes at a time.
inline Node range_length(Node size) {
  return std::clamp<Node>(size / tuning::parallel_ranges / 64, 1, 1024) * 64;
}

// Calls body(begin, end, worker) on runs that cover [0, size). Each begins at a multiple of 64.
inline void for_each_range(Node size, Context& context,
                           const std::function<void(Node, Node, int)>& body) {
  const Node length = range_length(size);
  context.parallel_for((size + length - 1) / length, [&](Node block, int worker) {
    const Node end = std::min(size, (block + 1) * length);
    body(block * length, end, worker);
    context.advance(end - block * length);
  });
}

// Calls visit(node, worker) for each member, as one pass of the progress report.
template <class Visit>
void for_each_node(const NodeSet& set, const char* pass, Context& context, const Visit& visit) {
  context.begin_pass(pass, set.size());
  for_each_range(set.size(), context, [&](Node begin, Node end, int worker) {
    for (Node node = set.next(begin, end); node < end; node = set.next(node + 1, end)) {
      visit(node, worker);
    }
  });
}

// The members for which wanted(node, worker) holds.
template <class Wanted>
NodeSet keep_if(const NodeSet& set, const char* pass, Context& context, const Wanted& wanted) {
  NodeSet kept(set.size());
  for_each_node(set, pass, context, [&](Node node, int worker) {
    if (wanted(node, worker)) kept.set(node);
  });
  return kept;
}

}  // namespace settle::engine
