#include "checker/exhaustion/monitor/least_counters.h"

#include <limits>
#include <map>
#include <unordered_map>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/monitor/monitor.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// The pairs are met in the order of their shortfalls. So an earlier pair is never worse in that.
class LeastCounters {
 public:
  using Pair = std::uint32_t;

  LeastCounters(const Graph& graph, int bound, const Shortfalls& shortfalls, Context& context)
      : monitor_(bound_monitor(graph.programs.count(), bound)),
        shortfalls_(shortfalls),
        expand_{graph.expander(Coins::adversarial), context},
        peek_(graph.expander(Coins::adversarial)),
        size_(graph.size),
        next_(monitor_.words()),
        kept_(monitor_.words()) {}

  // Goes on until it meets a node outside the region, if one is given, or has met all pairs. It is
  // false if it gives up.
  bool search(const NodeSet& sources, const NodeSet* region) {
    region_ = region;
    sources.for_each(
        [&](Node node) { levels_[shortfalls_.of_start(node)].starts.push_back(node); });
    for (; !levels_.empty(); levels_.erase(levels_.begin())) {
      auto& [shortfall, level] = *levels_.begin();
      std::ranges::fill(next_, 0);
      for (const Node node : level.starts) add({{node}, no_pair, shortfall}, place_of(node), level);
      // The list grows meanwhile.
      for (std::size_t i = 0; i < level.open.size() && !goal_; ++i) {
        if (work_ > tuning::comparisons_for_an_edge * edges_ || pairs_.size() > no_pair / 2)
          return false;
        expand(level.open[i], shortfall, level);
      }
      if (goal_) break;
    }
    return true;
  }

  NodeSet nodes() const {
    NodeSet met(size_);
    for (const Met& pair : pairs_) met.set(pair.by.target);
    return met;
  }

  std::pair<Walk, std::uint32_t> walk_to_goal() const {
    Walk walk;
    Pair pair = goal_.value();
    for (; pairs_[pair].parent != no_pair; pair = pairs_[pair].parent)
      walk.edges.push_back(pairs_[pair].by);
    walk.start = pairs_[pair].by.target;
    std::ranges::reverse(walk.edges);
    return {std::move(walk), pairs_[*goal_].shortfall};
  }

 private:
  static constexpr Pair no_pair = std::numeric_limits<Pair>::max();

  struct Met {
    Walk::Edge by;
    Pair parent = no_pair;
    std::uint32_t shortfall = 0;
    bool is_needless = false;
  };
  struct Least {
    std::uint64_t support = 0;
    Pair pair = 0;
  };
  struct Place {
    MarkSet enabled;
    std::vector<Least> antichain;
  };
  struct Level {
    CountedVector<Node> starts;
    CountedVector<Pair> open;  // those that have an edge to this level
  };

  const std::uint64_t* counters_of(Pair pair) const { return &counters_[pair * next_.size()]; }

  Place& place_of(Node node) {
    const auto [entry, is_new] = places_.try_emplace(node);
    if (is_new) entry->second.enabled = peek_(node).enabled;
    return entry->second;
  }

  // Follows the edges that lead to this level, and puts the pair off to the next one that it has
  // edges to.
  void expand(Pair pair, std::uint32_t shortfall, Level& level) {
    const Met from = pairs_[pair];
    if (from.is_needless) return;
    const Steps& steps = expand_(from.by.target);
    std::optional<std::uint32_t> later;
    for (std::size_t i = 0; i < steps.size && !goal_; ++i) {
      const Walk::Edge edge{steps.target[i], steps.moved[i]};
      const std::uint32_t sum = from.shortfall + shortfalls_.of_edge(from.by.target, edge);
      if (sum > shortfall) later = std::min(later.value_or(sum), sum);
      if (sum != shortfall ||
          !monitor_.advance(counters_of(pair), steps.enabled, edge.moved, next_.data()))
        continue;
      Place& place = place_of(edge.target);
      monitor_.keeps(place.enabled, kept_.data());
      for (std::size_t word = 0; word < next_.size(); ++word) next_[word] &= kept_[word];
      add({edge, pair, shortfall}, place, level);
    }
    if (later) levels_[*later].open.push_back(pair);
  }

  // Its counters are in next_.
  void add(const Met& met, Place& place, Level& level) {
    std::vector<Least>& antichain = place.antichain;
    const std::uint64_t support = monitor_.support(next_.data());
    ++edges_;
    for (const Least least : antichain) {
      ++work_;
      if ((least.support & ~support) == 0 &&
          monitor_.is_at_most(counters_of(least.pair), next_.data()))
        return;
    }
    std::erase_if(antichain, [&](Least least) {
      if ((support & ~least.support) != 0 ||
          !monitor_.is_at_most(next_.data(), counters_of(least.pair)))
        return false;
      pairs_[least.pair].is_needless = pairs_[least.pair].shortfall == met.shortfall;
      return true;
    });
    const auto pair = static_cast<Pair>(pairs_.size());
    antichain.push_back({support, pair});
    pairs_.push_back(met);
    counters_.insert(counters_.end(), next_.begin(), next_.end());
    level.open.push_back(pair);
    if (region_ != nullptr && !region_->test(met.by.target)) goal_ = pair;
  }

  Monitor monitor_;
  const Shortfalls& shortfalls_;
  PollingExpander expand_;
  Expander peek_;
  Node size_;
  const NodeSet* region_ = nullptr;
  std::unordered_map<Node, Place> places_;
  CountedVector<Met> pairs_;
  CountedVector<std::uint64_t> counters_;  // of each pair
  std::map<std::uint32_t, Level> levels_;  // by shortfall
  std::vector<std::uint64_t> next_;
  std::vector<std::uint64_t> kept_;
  std::optional<Pair> goal_;
  std::uint64_t edges_ = 0;
  std::uint64_t work_ = 0;  // in comparisons
};

}  // namespace

std::optional<NodeSet> reach_within_bound(const Graph& graph, int bound, const NodeSet& sources,
                                          Context& context) {
  context.begin_pass("the least counters", 0);
  const auto nothing = [](const auto&... /*place*/) { return 0U; };
  const Shortfalls none{nothing, nothing};
  LeastCounters pairs(graph, bound, none, context);
  return pairs.search(sources, nullptr) ? std::optional(pairs.nodes()) : std::nullopt;
}

std::optional<std::pair<Walk, std::uint32_t>> longest_walk_within_bound(
    const Graph& graph, int bound, const NodeSet& sources, const NodeSet& region,
    const Shortfalls& shortfalls, Context& context) {
  context.begin_pass("the longest walk with the least counters", 0);
  LeastCounters pairs(graph, bound, shortfalls, context);
  return pairs.search(sources, &region) ? std::optional(pairs.walk_to_goal()) : std::nullopt;
}

}  // namespace settle::engine
