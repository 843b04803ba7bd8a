#include "tests/reference/quantities.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace settle::reference {
namespace {

Nodes on_costly_cycles(const Graph& graph) {
  Nodes found(graph.size());
  for (const Component& component : end_components(graph, Nodes(graph.size(), true))) {
    for (const auto& [node, arc] : component.arcs) {
      if (arc->cost > 0) found[node] = true;
    }
  }
  return found;
}

double mean(const Arc& arc, const Values& values) {
  double sum = 0;
  for (const auto& [next, probability] : arc.outcomes) sum += probability * values[next];
  return sum;
}

// A pass that changes nothing in twelve digits proves nothing, but a case that gets there within
// so few passes converges too fast to be off in the sixth.
void iterate(Values& values, const std::function<double(int)>& update) {
  constexpr int max_passes = 3000;
  for (int pass = 0; pass < max_passes; ++pass) {
    bool changed = false;
    for (int node = static_cast<int>(values.size()); node-- > 0;) {
      const double old = std::exchange(values[node], update(node));
      changed = changed || std::abs(values[node] - old) > 1e-12 * std::max(1.0, old);
    }
    if (!changed) return;
  }
  throw TooLarge();
}

// A node without arcs has the value 0.
double choose(Chooser chooser, const Node& node, const std::function<double(const Arc&)>& value) {
  if (node.arcs.empty()) return 0;
  double least = std::numeric_limits<double>::infinity();
  double greatest = 0;
  double sum = 0;
  double sets = 0;  // of movers, since the shares of the arcs of one set add up to 1
  for (const Arc& arc : node.arcs) {
    const double x = value(arc);
    least = std::min(least, x);
    greatest = std::max(greatest, x);
    sum += arc.share * x;
    sets += arc.share;
  }
  return chooser == Chooser::least ? least : chooser == Chooser::greatest ? greatest : sum / sets;
}

// Drops the arcs that may lead to a node from which no strategy is sure to reach the target.
void keep_to_sure_arcs(Graph& graph, const Nodes& target) {
  for (bool dropped = true; std::exchange(dropped, false);) {
    const Nodes able = leading_to(graph, target);
    const auto is_risky = [&](const Arc& arc) {
      return std::ranges::any_of(arc.outcomes, [&](const auto& next) { return !able[next.first]; });
    };
    for (Node& node : graph.nodes) dropped = std::erase_if(node.arcs, is_risky) > 0 || dropped;
  }
}

}  // namespace

std::optional<std::int64_t> longest_path(const Graph& graph, const Nodes& ends) {
  Graph paths = without_coins(graph);
  const Nodes useful =
      leading_to(paths, ends) & reachable(paths, paths.starts, !Nodes(ends.size()));
  for (int node = 0; node < paths.size(); ++node) {
    std::erase_if(paths.nodes[node].arcs,
                  [&](const Arc& arc) { return !useful[node] || !useful[arc.outcomes[0].first]; });
  }
  const std::optional<Values> costs = expected_costs(paths, Nodes(paths.size()), Chooser::greatest);
  if (!costs) return std::nullopt;
  double greatest = 0;
  for (int node = 0; node < paths.size(); ++node) {
    if (paths.starts[node]) greatest = std::max(greatest, (*costs)[node]);
  }
  return std::llround(greatest);
}

Nodes endless_nodes(const Graph& graph, const Nodes& target, Chooser chooser) {
  if (chooser == Chooser::greatest) return leading_to(graph, on_costly_cycles(graph));
  if (chooser == Chooser::uniform) return leading_to(graph, !leading_to(graph, target));
  Graph played = graph;
  keep_to_sure_arcs(played, target);
  return !leading_to(played, target);
}

std::optional<Values> expected_costs(const Graph& graph, const Nodes& target, Chooser chooser) {
  if (any(graph.starts & endless_nodes(graph, target, chooser))) return std::nullopt;
  Graph played = graph;
  if (chooser == Chooser::least) keep_to_sure_arcs(played, target);
  // The least cost comes down from above, since a free cycle would keep it at 0.
  constexpr double above_all = 1e6;
  Values cost(graph.size(), chooser == Chooser::least ? above_all : 0);
  iterate(cost, [&](int node) {
    return choose(chooser, played.nodes[node],
                  [&](const Arc& arc) { return arc.cost + mean(arc, cost); });
  });
  return cost;
}

Values probabilities(const Graph& graph, const Nodes& target, std::optional<std::int64_t> horizon,
                     Chooser chooser, Fairness fairness) {
  const auto is_timed = [&](const Arc& arc) { return horizon && arc.cost > 0; };
  // Where the daemon may stop, or go on for ever at no cost, it can lose the target.
  Graph free = graph;
  for (Node& node : free.nodes) std::erase_if(node.arcs, is_timed);
  const bool least = chooser == Chooser::least;
  const Nodes lost = least ? final_nodes(free, !target, fairness) : Nodes(graph.size());

  // It must leave every other free cycle in the end, so the least comes down from 1.
  Values chance(graph.size(), 0.0);
  for (std::int64_t budget = 0; budget <= horizon.value_or(0); ++budget) {
    const Values with_one_less = std::exchange(chance, Values(graph.size(), least ? 1.0 : 0.0));
    iterate(chance, [&](int node) {
      if (target[node] || lost[node]) return target[node] ? 1.0 : 0.0;
      return choose(chooser, graph.nodes[node], [&](const Arc& arc) {
        return mean(arc, is_timed(arc) ? with_one_less : chance);
      });
    });
  }
  return chance;
}

}  // namespace settle::reference
