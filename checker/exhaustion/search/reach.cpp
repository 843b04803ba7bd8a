#include "checker/exhaustion/search/reach.h"

#include <cassert>
#include <mutex>
#include <span>

#include "checker/exhaustion/graph/loops.h"

namespace settle::engine {
namespace {

using Nodes = CountedVector<Node>;
// The nodes at one distance. The first level is std::nullopt, since the sources are a set and no
// list.
using Level = std::optional<std::span<const Node>>;

class Search {
 public:
  Search(const Graph& graph, const NodeSet& sources, Context& context)
      : sources_(sources),
        context_(context),
        expanders_(expanders_of(graph, Coins::adversarial, context)),
        seen_(sources),
        found_(context) {
    context.begin_pass("breadth-first search", 0);
  }

  // Calls visit(node, steps, worker) for each node of a level.
  template <class Visit>
  void scan(const Level& level, const Visit& visit) {
    const auto visit_block = [&](Node begin, Node end, int worker) {
      Expander& expand = expanders_[worker];
      for (Node i = begin; (level ? i : i = sources_.next(i, end)) < end; ++i) {
        const Node node = level ? (*level)[i] : i;
        visit(node, expand(node), worker);
      }
    };
    for_each_range(level ? level->size() : sources_.size(), context_, visit_block);
  }

  // Appends the next level to `out`, in which this one may lie.
  void advance(const Level& level, Nodes& out) {
    scan(level, [&](Node /*node*/, const Steps& steps, int worker) {
      for (std::size_t i = 0; i < steps.size; ++i) {
        if (seen_.claim(steps.target[i])) found_[worker].push_back(steps.target[i]);
      }
    });
    found_.for_each([&](Nodes& part) {
      out.insert(out.end(), part.begin(), part.end());
      part.clear();
    });
  }

  // The edge with the fewest marks to a node from the level before it.
  std::pair<Node, Walk::Edge> edge_to(Node target, const Level& level) {
    std::mutex mutex;
    std::optional<std::pair<Node, Walk::Edge>> best;
    scan(level, [&](Node node, const Steps& steps, int /*worker*/) {
      if (std::count(steps.target, steps.target + steps.size, target) == 0) return;
      const Walk::Edge edge =
          *with_fewest_marks(steps, [&](std::size_t i) { return steps.target[i] == target; });
      const std::scoped_lock lock(mutex);
      if (!best || std::pair(edge.moved.count(), node) <
                       std::pair(best->second.moved.count(), best->first)) {
        best = {node, edge};
      }
    });
    return best.value();
  }

  NodeSet take_seen() { return std::move(seen_); }

 private:
  const NodeSet& sources_;
  Context& context_;
  PerWorker<Expander> expanders_;
  NodeSet seen_;
  PerWorker<Nodes> found_;
};

}  // namespace

NodeSet reach(const Graph& graph, const NodeSet& sources, Context& context,
              const std::function<bool(Node)>& enough) {
  Search search(graph, sources, context);
  Nodes level;
  search.advance(std::nullopt, level);
  for (Node seen = enough ? sources.count() : 0; !level.empty();) {
    if (enough && enough(seen += level.size())) break;
    const Nodes before = std::exchange(level, {});
    search.advance(before, level);
  }
  return search.take_seen();
}

NodeSet reach_within(const Graph& graph, const NodeSet& sources, const NodeSet& region,
                     Context& context) {
  return sources == region ? sources : reach(confine(graph, region), sources, context);
}

std::optional<Walk> shortest_walk(const Graph& graph, const NodeSet& sources, const NodeSet& goals,
                                  Context& context) {
  if (sources.intersects(goals)) return Walk{*(sources & goals).least()};
  Search search(graph, sources, context);
  // All levels lie in one array, since there may be millions of small ones.
  Nodes met;
  CountedVector<std::size_t> ends{0};
  const auto last_level = [&]() -> Level {
    if (ends.size() == 1) return std::nullopt;
    return std::span(met).first(ends.back()).subspan(*(ends.end() - 2));
  };
  Walk walk{graph.size};
  while (true) {
    search.advance(last_level(), met);
    if (met.size() == ends.back()) return std::nullopt;
    for (const Node node : std::span(met).subspan(ends.back())) {
      if (goals.test(node)) walk.start = std::min(walk.start, node);
    }
    if (walk.start < graph.size) break;
    ends.push_back(met.size());
  }
  for (; !ends.empty(); ends.pop_back()) {
    std::tie(walk.start, walk.edges.emplace_back()) = search.edge_to(walk.start, last_level());
  }
  std::reverse(walk.edges.begin(), walk.edges.end());
  assert(sources.test(walk.start) && goals.test(walk.last()));
  return walk;
}

NodeSet with_edge_into(const Graph& graph, const NodeSet& sources, const NodeSet& targets,
                       Context& context, Seek seek) {
  PerWorker<Expander> expanders = expanders_of(graph, Coins::adversarial, context);
  std::atomic<bool> has_enough = false;
  return keep_if(sources, "the steps", context, [&](Node node, int worker) {
    if (has_enough || !leads_into(expanders[worker](node), targets)) return false;
    if (seek == Seek::at_least_one) has_enough = true;
    return true;
  });
}

Graph confine(const Graph& graph, const NodeSet& region) {
  return adapt(graph, [&region](Node /*node*/, Steps& steps) {
    steps.filter_choices([&](std::size_t i) { return region.test(steps.target[i]); });
  });
}

}  // namespace settle::engine
