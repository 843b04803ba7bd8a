#include "checker/exhaustion/graph/loops.h"

#include "checker/exhaustion/tuning.h"

namespace settle::engine {

namespace {

struct alignas(apart) PollingExpander {
  Steps& operator()(Node node) {
    Steps& steps = expand(node);
    if (counter.is_due(steps)) context->poll();
    return steps;
  }

  Expander expand;
  const Context* context;
  EdgeCounter counter;
};

}  // namespace

Expanders::Expanders(const Graph& graph, Coins coins, const Context& context)
    : PerWorker(context, [&graph, coins, &context] {
        return PollingExpander{graph.expander(coins), &context};
      }) {}

Node range_length(Node size) {
  return std::clamp<Node>(size / tuning::parallel_ranges / 64, 1, 1024) * 64;
}

void for_each_range(Node size, Context& context, const std::function<void(Node, Node, int)>& body) {
  const Node length = range_length(size);
  context.parallel_for((size + length - 1) / length, [&](Node block, int worker) {
    const Node end = std::min(size, (block + 1) * length);
    body(block * length, end, worker);
    context.advance(end - block * length);
  });
}

}  // namespace settle::engine
