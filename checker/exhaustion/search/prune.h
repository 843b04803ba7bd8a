// A cheap first step towards end components.
#pragma once

#include <array>
#include <limits>
#include <span>
#include <utility>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

// Of the choices that stay, the one with the fewest outcomes.
inline std::optional<std::span<const Node>> staying_choice(const Steps& steps,
                                                           const NodeSet& nodes) {
  std::optional<std::span<const Node>> best;
  for (std::size_t begin = 0, end = 0; begin < steps.size; begin = end) {
    end = steps.end_of_choice(begin);
    const std::span<const Node> outcomes(steps.target + begin, end - begin);
    if (best && best->size() <= outcomes.size()) continue;
    if (std::ranges::all_of(outcomes, [&](Node node) { return nodes.test(node); })) {
      best = outcomes;
    }
  }
  return best;
}

// Drops nodes from which every choice may leave the set, again and again, for as long as that gains
// enough or costs little. No end component within the set loses a node. Says whether an execution
// may end at some node of the set as it was given.
//
// A node remembers the outcomes of one choice that stays, and is expanded again only when one of
// them has been dropped. That costs sixteen bytes for each node.
inline bool prune(const Graph& graph, NodeSet& nodes, Context& context) {
  using Support = std::array<std::uint32_t, 4>;  // 1 + each outcome, repeated to fill it; or zeros
  const bool remembers = graph.size < std::numeric_limits<std::uint32_t>::max() &&
                         2 * sizeof(Support) * graph.size < context.memory_left();
  const ZeroedArray<Support> supports(remembers ? graph.size : 0);
  PerWorker<Expander> expanders = expanders_of(graph, Coins::random, context);
  PerWorker<Node> expanded(context);
  std::atomic<bool> may_end = false;
  const auto stays = [&](std::uint32_t outcome) { return outcome != 0 && nodes.test(outcome - 1); };
  const auto review = [&](Node node, int worker) {
    if (remembers && std::all_of(supports[node].begin(), supports[node].end(), stays)) return;
    ++expanded[worker];
    const Steps& steps = expanders[worker](node);
    if (steps.may_end()) may_end = true;
    const auto outcomes = staying_choice(steps, nodes);
    if (!outcomes) return nodes.drop(node);
    if (!remembers || outcomes->size() > Support().size()) return;
    for (std::size_t i = 0; i < Support().size(); ++i) {
      supports[node][i] = static_cast<std::uint32_t>((*outcomes)[i % outcomes->size()] + 1);
    }
  };
  // The first passes often drop few nodes, and later ones many. So the passes that gain little have
  // a budget, in expansions, of about what a search for components would need.
  Node budget = 4 * nodes.count();
  for (Node before = nodes.count(); before > 0;) {
    for_each_node(nodes, "pruning", context, review);
    const Node after = nodes.count();
    const Node dropped = std::exchange(before, after) - after;
    Node work = (after + graph.size / 64) / tuning::looks_per_expansion + 1;
    expanded.for_each([&](Node& count) { work += std::exchange(count, 0); });
    if (dropped > after / tuning::least_pruned_share + graph.size / tuning::least_pruned_share / 64)
      continue;
    if (dropped == 0 || work > budget) break;
    budget -= work;
  }
  return may_end;
}

}  // namespace settle::engine
