#include "checker/search/reach.h"

#include <mutex>

#include "checker/graph/loops.h"

namespace settle::engine {
namespace {

using Level = CountedVector<Node>;

class Search {
 public:
  Search(const Graph& graph, const NodeSet& sources, Watch& watch)
      : sources_(sources),
        watch_(watch),
        expanders_(graph, Coins::adversarial, watch),
        seen_(sources) {
    watch.begin_pass("breadth-first search", 0);
  }

  // Calls visit(node, steps, worker) for each node of a level, or for each source if there is none.
  template <class Visit>
  void scan(const Level* level, const Visit& visit) {
    for_each_block(level != nullptr ? level->size() : sources_.size(), watch_,
                   [&](Node begin, Node end, int worker) {
                     Expander& expand = expanders_[worker];
                     for (Node i = begin; (level != nullptr ? i : i = sources_.next(i, end)) < end;
                          ++i) {
                       const Node node = level != nullptr ? (*level)[i] : i;
                       visit(node, expand(node), worker);
                     }
                   });
  }

  Level advance(const Level* level) {
    scan(level, [&](Node /*node*/, const Steps& steps, int worker) {
      for (std::size_t i = 0; i < steps.size; ++i) {
        if (seen_.claim(steps.target[i])) found_[worker].push_back(steps.target[i]);
      }
    });
    Level next;
    found_.for_each([&](Level& part) {
      next.insert(next.end(), part.begin(), part.end());
      part.clear();
    });
    return next;
  }

  // The plainest edge to a node from the level before it.
  std::pair<Node, Walk::Edge> edge_to(Node target, const Level* level) {
    std::mutex mutex;
    std::optional<std::pair<Node, Walk::Edge>> best;
    scan(level, [&](Node node, const Steps& steps, int /*worker*/) {
      if (std::count(steps.target, steps.target + steps.size, target) == 0) return;
      const Walk::Edge edge =
          *plainest(steps, [&](std::size_t i) { return steps.target[i] == target; });
      const std::scoped_lock lock(mutex);
      if (!best || std::pair(std::popcount(edge.moved), node) <
                       std::pair(std::popcount(best->second.moved), best->first)) {
        best = {node, edge};
      }
    });
    return best.value();
  }

  NodeSet take_seen() { return std::move(seen_); }

 private:
  const NodeSet& sources_;
  Watch& watch_;
  Expanders expanders_;
  NodeSet seen_;
  PerWorker<Level> found_;
};

}  // namespace

NodeSet reach(const Graph& graph, const NodeSet& sources, Watch& watch) {
  Search search(graph, sources, watch);
  for (Level level = search.advance(nullptr); !level.empty();) level = search.advance(&level);
  return search.take_seen();
}

std::optional<Walk> shortest_walk(const Graph& graph, const NodeSet& sources, const NodeSet& goals,
                                  Watch& watch) {
  if (sources.intersects(goals)) return Walk{*(sources & goals).least()};
  Search search(graph, sources, watch);
  CountedVector<Level> levels;
  const auto last_level = [&] { return levels.empty() ? nullptr : &levels.back(); };
  Walk walk{graph.size};
  while (true) {
    Level level = search.advance(last_level());
    if (level.empty()) return std::nullopt;
    for (const Node node : level) {
      if (goals.test(node)) walk.start = std::min(walk.start, node);
    }
    if (walk.start < graph.size) break;
    levels.push_back(std::move(level));
  }
  for (;; levels.pop_back()) {
    std::tie(walk.start, walk.edges.emplace_back()) = search.edge_to(walk.start, last_level());
    if (levels.empty()) break;
  }
  std::reverse(walk.edges.begin(), walk.edges.end());
  return walk;
}

NodeSet with_edge_into(const Graph& graph, const NodeSet& sources, const NodeSet& targets,
                       Watch& watch) {
  Expanders expanders(graph, Coins::adversarial, watch);
  return keep_if(sources, "the steps", watch, [&](Node node, int worker) {
    const Steps& steps = expanders[worker](node);
    return std::any_of(steps.target, steps.target + steps.size,
                       [&](Node target) { return targets.test(target); });
  });
}

Graph confine(const Graph& graph, const NodeSet& region) {
  return adapt(graph, [&region](Node /*node*/, Steps& steps) {
    steps.filter_choices([&](std::size_t begin, std::size_t end) {
      return std::all_of(steps.target + begin, steps.target + end,
                         [&](Node target) { return region.test(target); });
    });
  });
}

}  // namespace settle::engine
