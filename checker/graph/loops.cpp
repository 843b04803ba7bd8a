#include "checker/graph/loops.h"

namespace settle::engine {

namespace {

struct alignas(apart) PollingExpander {
  Steps& operator()(Node node) {
    Steps& steps = expand(node);
    if (meter.is_due(steps)) watch->poll();
    return steps;
  }

  Expander expand;
  const Watch* watch;
  EdgeMeter meter;
};

}  // namespace

Expanders::Expanders(const Graph& graph, Coins coins, const Watch& watch)
    : PerWorker(
          [&graph, coins, &watch] { return PollingExpander{graph.expander(coins), &watch}; }) {}

Node block_length(Node size) {
  constexpr Node wanted_blocks = 256;
  return std::clamp<Node>(size / wanted_blocks / 64, 1, 1024) * 64;
}

void for_each_block(Node size, Watch& watch, const std::function<void(Node, Node, int)>& body) {
  const Node length = block_length(size);
  parallel_for((size + length - 1) / length, [&](Node block, int worker) {
    const Node end = std::min(size, (block + 1) * length);
    body(block * length, end, worker);
    watch.advance(end - block * length);
  });
}

}  // namespace settle::engine
