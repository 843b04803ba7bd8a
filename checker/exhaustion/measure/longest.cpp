#include "checker/exhaustion/measure/longest.h"

#include <cassert>
#include <limits>
#include <set>
#include <stdexcept>

#include "core/base/vector_unit.h"

namespace settle::engine {
namespace {

// In steps or moves. The clone for newer processors counts moves with one instruction.
FOR_EACH_VECTOR_UNIT
std::uint64_t longest_over(const Steps& steps, const NodeTimes& all_times, Unit unit,
                           MarkSet programs) {
  const NodeTimes::View times = all_times.view();
  const Node* const target = steps.target;
  const MarkSet* const moved = steps.moved;
  std::uint64_t time = 0;
  for (std::size_t i = 0, size = steps.size; i < size; ++i)
    time =
        std::max(time, std::uint64_t{times[target[i]]} + time_of_step(unit, moved[i] & programs));
  return time;
}

}  // namespace

Acceptance LongestTimes::pumping(Unit unit, MarkSet programs) {
  // Rounds end again and again on exactly the weakly fair cycles.
  return {unit == Unit::rounds ? Acceptance::Rule::fair : Acceptance::Rule::some_program_moves,
          programs};
}

LongestTimes::LongestTimes(const Graph& graph, const NodeSet& roots, NodeSet region, Clock clock,
                           const Acceptance& miss, Context& context)
    : LongestTimes(graph, clock, miss, context) {
  add(graph, roots, region);
}

LongestTimes::LongestTimes(const Graph& graph, Clock clock, Acceptance miss, Context& context)
    : graph_(graph),
      unit_(clock.unit),
      arrivals_(clock.arrivals),
      all_may_move_(clock.all_may_move),
      context_(context),
      miss_(std::move(miss)),
      times_(graph.size),
      slack_(unit_ == Unit::rounds ? graph.size : 0, context) {}

LongestTimes::LongestTimes(const Graph& graph, TimeBits times, Unit unit, Context& context)
    : graph_(graph),
      unit_(unit),
      context_(context),
      times_(0),
      bits_(std::move(times)),
      slack_(0, context) {}

void LongestTimes::add(const Graph& searched, const NodeSet& roots, NodeSet& open) {
  const ComponentSearch search{
      .visit_all = true, .pass = "longest paths", .visit = [this](const Component& component) {
        return visit(component);
      }};
  pumps_ = pumps_ || !search_components(searched, roots, open, search, context_);
}

std::uint32_t LongestTimes::from_bits(Node node) const {
  std::uint32_t time = 0;
  for (std::size_t i = 0; i < bits_->size(); ++i) time |= ((*bits_)[i].test(node) ? 1U : 0U) << i;
  return time;
}

std::uint32_t LongestTimes::cost(Node target, MarkSet moved) const {
  if (arrivals_ != nullptr) return arrivals_->test(target) ? 1 : 0;
  return unit_ == Unit::rounds ? 0 : time_of_step(unit_, moved & graph_.programs);
}

bool LongestTimes::takes_time(const Component& cycles) const {
  if (arrivals_ == nullptr) return pumping(unit_, graph_.programs).unmet(cycles.summary).empty();
  return std::ranges::any_of(cycles.nodes, [&](Node node) { return arrivals_->test(node); });
}

bool LongestTimes::record(Node node, std::uint64_t time) {
  if (time > std::numeric_limits<std::uint32_t>::max()) {
    throw Unfinished(Unfinished::Cause::size, "the worst case is past 2^32");
  }
  assert(time >= from(node));  // the times rise to their least fixpoint
  const bool rises = from(node) != time;
  times_.raise(node, static_cast<std::uint32_t>(time));
  return rises;
}

// Works out the node from its targets, and says whether that changed it.
bool LongestTimes::improve(Node node, const Steps& steps, int worker) {
  if (unit_ == Unit::rounds) {
    const RoundSlack::Update update = slack_.update(node, steps, times_, worker);
    return record(node, update.time) || update.changed;
  }
  if (arrivals_ == nullptr) {
    const std::uint64_t least = all_may_move_ ? cost(node, steps.enabled) : 0;
    return record(node, std::max(least, longest_over(steps, times_, unit_, graph_.programs)));
  }
  std::uint64_t time = 0;
  for (const Node target : steps.targets())
    time = std::max(time, std::uint64_t{from(target)} + cost(target, {}));
  return record(node, time);
}

bool LongestTimes::visit(const Component& component) {
  const std::span<const Node> nodes = component.nodes;
  if (component.summary.may_end || (component.cyclic && miss_.unmet(component.summary).empty())) {
    may_avoid_target_ = true;
  }
  if (!component.cyclic) {
    improve(nodes.front(), component.steps_of(nodes.front()), component.worker);
    return true;
  }
  if (takes_time(component)) return false;
  if (unit_ != Unit::rounds) {
    // Its inner edges are free, so all its nodes have one time.
    std::uint32_t time = 0;
    for (const Node node : nodes) {
      improve(node, component.steps_of(node), component.worker);
      time = std::max(time, from(node));
    }
    for (const Node node : nodes) record(node, time);
    return true;
  }
  iterate_rounds(component);
  return true;
}

void LongestTimes::iterate_rounds(const Component& cycles) {
  const std::span<const Node> nodes = cycles.nodes;
  KeptSteps& kept = kept_steps_[cycles.worker];
  kept.drop_from(0);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Steps& steps = cycles.steps_of(nodes[i]);
    slack_.reset(nodes[i], steps.enabled, cycles.worker);
    kept.push(i, steps);
  }
  for (bool changed = true; std::exchange(changed, false); context_.poll()) {
    for (std::size_t i = nodes.size(); i-- > 0;) {
      const Steps* const known = kept.at(i);
      const Steps& steps = known != nullptr ? *known : cycles.steps_of(nodes[i]);
      changed = improve(nodes[i], steps, cycles.worker) || changed;
    }
  }
}

std::optional<Node> LongestTimes::worst(const NodeSet& roots) const {
  if (bits_) {
    NodeSet longest = roots;
    for (auto bit = bits_->rbegin(); bit != bits_->rend(); ++bit) {
      if (longest.intersects(*bit)) longest &= *bit;
    }
    return longest.least();
  }
  std::optional<Node> found;
  for (Node node = 0; (node = roots.next(node, roots.size())) < roots.size(); ++node) {
    if (!found || from(node) > from(*found)) found = node;
    if (from(node) == longest()) break;
  }
  return found;
}

// Follows only edges that lie on a longest path. A breadth-first search finds the nearest edge that
// takes time, so the walk never goes around a cycle of free edges.
Walk LongestTimes::walk(Node start, const std::function<bool(Node)>& arrived) const {
  struct Place {
    Walk::Edge by;
    MarkSet waiting;  // the constraints that the round under way waits for; none between rounds
    std::uint32_t left = 0;
    std::size_t parent = 0;
  };
  Expander expand = graph_.expander(Coins::adversarial);
  Expander peek = graph_.expander(Coins::adversarial);
  // The place after an edge, if that edge loses no time.
  const auto follow = [&](const Place& place, MarkSet enabled,
                          Walk::Edge edge) -> std::optional<Place> {
    const std::uint32_t time = from(edge.target);
    if (unit_ != Unit::rounds) {
      if (time + cost(edge.target, edge.moved) != place.left) return std::nullopt;
      return Place{edge, {}, time};
    }
    const MarkSet waiting =
        (place.waiting.empty() ? enabled : place.waiting & enabled) - edge.moved;
    if (time + (slack_.gains(edge.target, waiting) ? 1 : 0) != place.left) return std::nullopt;
    if (arrived(edge.target) || !waiting.intersects(peek(edge.target).enabled))
      return Place{edge, {}, time};
    return Place{edge, waiting, place.left};
  };

  // Edges with fewer marks come first, and an edge into `arrivals_` counts as having one more.
  const auto comes_first = [&](Walk::Edge a, Walk::Edge b) {
    const auto rank = [&](Walk::Edge edge) {
      const int arrives = arrivals_ != nullptr && arrivals_->test(edge.target) ? 1 : 0;
      return std::tuple(edge.moved.count() + arrives, arrives, edge.moved, edge.target);
    };
    return rank(a) < rank(b);
  };

  Walk result{start};
  CountedVector<Place> queue{{{start, {}}, {}, from(start)}};
  std::set<std::pair<Node, MarkSet>> seen;
  const auto is_done = [&](const Place& place) {
    return place.left == 0 && arrived(place.by.target);
  };
  for (std::size_t next = 0; !is_done(queue.front());) {
    if (next == queue.size()) throw std::logic_error("a longest path cannot be followed");
    context_.poll();
    const Steps& steps = expand(queue[next].by.target);
    std::vector<Walk::Edge> edges;
    for (std::size_t i = 0; i < steps.size; ++i) edges.push_back({steps.target[i], steps.moved[i]});
    std::sort(edges.begin(), edges.end(), comes_first);
    const std::size_t parent = next++;
    for (const Walk::Edge edge : edges) {
      std::optional<Place> place = follow(queue[parent], steps.enabled, edge);
      if (!place || !seen.emplace(edge.target, place->waiting).second) continue;
      place->parent = parent;
      queue.push_back(*place);
      if (place->left == queue.front().left && !is_done(*place)) continue;
      const auto stretch = std::ssize(result.edges);
      for (std::size_t at = queue.size() - 1; at != 0; at = queue[at].parent) {
        result.edges.push_back(queue[at].by);
      }
      std::reverse(result.edges.begin() + stretch, result.edges.end());
      queue = {*place};
      seen.clear();
      next = 0;
      break;
    }
  }
  return result;
}

}  // namespace settle::engine
