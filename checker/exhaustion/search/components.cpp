#include "checker/exhaustion/search/components.h"

#include <cassert>
#include <mutex>
#include <thread>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/search/giant_component.h"
#include "checker/exhaustion/search/greedy_walks.h"
#include "checker/exhaustion/search/kept_steps.h"
#include "checker/exhaustion/search/live_nodes.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/tuning.h"
#include "core/base/hash.h"

namespace settle::engine {
namespace {

// Which cycles are worth growing into a giant component.
struct CycleLimits {
  Node least_length = 0;
  Node most_abandoned = 0;  // of the nodes on the stack, which are then searched again
};

struct Shared {
  const Graph& graph;
  const ComponentSearch& search;
  NodeSet& open;
  Context& context;
  CycleLimits limits;
  GiantComponent* giant = nullptr;  // the one that is growing
  NodeSet claimed{graph.size};      // the nodes of cyclic components that some worker has taken on
  std::atomic<bool> any_claimed = false;
  std::atomic<bool> stopped = false;
  std::mutex large_stack;
  // Once a worker has found a long cycle, all workers abandon their searches.
  std::atomic<bool> has_cycle = false;
  CountedVector<Node> cycle;

  bool is_over() const {
    return stopped.load(std::memory_order_relaxed) || has_cycle.load(std::memory_order_relaxed);
  }
};

class Searcher {
 public:
  explicit Searcher(Shared& shared)
      : shared_(shared),
        tuning_(tuning_of(shared.context)),
        open_(shared.open),
        expand_{shared.graph.expander(shared.search.coins), shared.context},
        live_(shared.graph.size),
        kept_(tuning_.many_pending_edges / 8) {}

  void search_from(Node root, int worker) {
    worker_ = worker;
    has_met_a_cycle_ = false;
    try {
      enter(root, {});
      while (!frames_.empty() && !shared_.is_over()) advance();
    } catch (...) {
      shared_.stopped = true;
      end_turn();
      throw;
    }
    assert(shared_.is_over() || (live_.size() == 0 && pending_count_ == 0));
    end_turn();
  }

 private:
  using Position = LiveNodes::Position;

  struct Frame {
    Summary summary;
    MarkSet entered_by;
    std::size_t first_pending = 0;
    Position position = 0;
    Position low = 0;
    bool cyclic = false;
    bool has_more = false;  // some of its edges were not kept, and must be made again
  };

  void end_turn() {
    if (turn_) turn_.unlock();
  }

  void advance() {
    Frame& frame = frames_.back();
    if (pending_count_ > frame.first_pending) {
      const Walk::Edge edge = pending_[--pending_count_];
      if (open_.test(edge.target) && !follow_if_live(frame, edge)) enter(edge.target, edge.moved);
    } else if (frame.has_more) {
      frame.has_more = false;
      gather_open_edges(expand_(node_of(frame)));
      trim_pending(frame);
    } else {
      leave();
    }
  }

  Node node_of(const Frame& frame) const { return live_.from(frame.position).front(); }

  void note_closed(Node count) {
    constexpr Node nodes_between_reports = 1 << 14;
    if ((closed_ += count) > nodes_between_reports)
      shared_.context.advance(std::exchange(closed_, 0));
  }

  void gather_open_edges(const Steps& steps) {
    if (pending_count_ + steps.size > pending_.size()) pending_.resize(pending_count_ + steps.size);
    // No branch depends on a bit, so that the loads of many bits are under way at once.
    const NodeSet::View open = open_.view();
    const Node* const target = steps.target;
    Walk::Edge* out = pending_.data() + pending_count_;
    for (std::size_t begin = 0, size = steps.size; begin < size; begin += 64) {
      std::uint64_t found = 0;
      for (std::size_t i = std::min(size, begin + 64); i-- > begin;) {
        found = 2 * found + (open.test(target[i]) ? 1 : 0);
      }
      for (; found != 0; found &= found - 1) {
        const std::size_t i = begin + std::countr_zero(found);
        *out++ = {target[i], steps.moved[i]};
      }
    }
    pending_count_ = out - pending_.data();
  }

  // An edge to a live node lies within a component.
  bool follow_if_live(Frame& frame, Walk::Edge edge) {
    const Position position = live_.find(edge.target);
    if (position == 0) return false;
    frame.low = std::min(frame.low, position);
    frame.summary.moved |= edge.moved;
    frame.cyclic = has_met_a_cycle_ = true;
    if (live_.size() - position >= shared_.limits.least_length) offer_cycle(live_.from(position));
    return true;
  }

  // The nodes lie in one component. They replace the giant component that is growing, if any, only
  // if they are many more, so that the work which is lost stays small.
  void offer_cycle(std::span<const Node> nodes) {
    if (live_.size() > shared_.limits.most_abandoned) return;
    if (shared_.giant != nullptr && nodes.size() < 2 * shared_.giant->rough_size()) return;
    if (!shared_.has_cycle.exchange(true)) shared_.cycle.assign(nodes.begin(), nodes.end());
  }

  // On a deep stack, a frame keeps only a few of the edges that it has yet to follow.
  void trim_pending(Frame& frame) {
    if (frame.first_pending < tuning_.many_pending_edges) return;
    std::size_t kept = frame.first_pending;
    for (std::size_t i = kept; i < pending_count_; ++i) {
      if (!follow_if_live(frame, pending_[i])) pending_[kept++] = pending_[i];
    }
    pending_count_ = std::min(kept, frame.first_pending + tuning::edges_per_deep_frame);
    frame.has_more = pending_count_ < kept;
  }

  void enter(Node node, MarkSet entered_by) {
    const Steps& steps = expand_(node);
    if (shared_.giant != nullptr && leads_into(steps, shared_.giant->members()))
      return join_giant(node, entered_by, steps);
    const std::size_t first_pending = pending_count_;
    gather_open_edges(steps);
    if (pending_count_ == first_pending) return finish_singleton(node, steps.enabled, &steps);
    if (shared_.giant != nullptr ||
        (has_met_a_cycle_ && live_.size() >= shared_.limits.least_length)) {
      // A random walk closes a long cycle far sooner than a search in a fixed order does.
      Walk::Edge* const first = pending_.data() + first_pending;
      const std::size_t count = pending_count_ - first_pending;
      std::rotate(first, first + ((mix(node, worker_) >> 32) * count >> 32), first + count);
    }
    if (shared_.search.visit_all) kept_.push(frames_.size(), steps);
    const Position position = live_.push(node);
    frames_.push_back({Summary(steps.enabled), entered_by, first_pending, position, position});
    trim_pending(frames_.back());
    // Workers that follow one long path would each keep all of it.
    if (position != tuning_.large_stack || turn_) return;
    ++shared_.context.counts.large_stacks;
    turn_ = std::unique_lock(shared_.large_stack);
  }

  // The giant component leads to the root, and every live node leads to this one, which leads back
  // into the component. So they all belong to it, and the search from the root is over.
  void join_giant(Node node, MarkSet entered_by, const Steps& steps) {
    GiantComponent::Part part = shared_.giant->part_of(worker_);
    part.add_member(node);
    for (const Node live : live_.from(1)) part.add_member(live);
    part.add_summary(Summary(steps.enabled), entered_by);
    part.add_edges(node, steps);
    for (; !frames_.empty(); frames_.pop_back()) {
      const Frame& frame = frames_.back();
      part.add_summary(frame.summary, frame.entered_by);
      if (frame.has_more) part.add_edges(node_of(frame), expand_(node_of(frame)));
      while (pending_count_ > frame.first_pending)
        part.add_edge(node_of(frame), pending_[--pending_count_]);
    }
    live_.pop_from(1);
    kept_.drop_from(0);
  }

  void leave() {
    const Frame& frame = frames_.back();
    assert(frames_.front().position <= frame.low && frame.low <= frame.position);
    if (frame.low < frame.position) {
      Frame& parent = *(frames_.end() - 2);
      parent.low = std::min(parent.low, frame.low);
      parent.summary.add(frame.summary);
      parent.summary.moved |= frame.entered_by;
      parent.cyclic = true;
    } else {
      const std::span<const Node> nodes = live_.from(frame.position);
      assert(frame.cyclic || nodes.size() == 1);
      if (frame.cyclic) {
        finish_cyclic(nodes, frame.summary);
      } else {
        finish_singleton(nodes.front(), frame.summary.enabled_somewhere,
                         kept_.at(frames_.size() - 1));
      }
      live_.pop_from(frame.position);
    }
    frames_.pop_back();
    kept_.drop_from(frames_.size());
  }

  // A worker that closes a component has claimed all of it first. So if another one sees only a
  // part of that component, because the rest is closed, it finds the part claimed and leaves it
  // alone.
  void finish_singleton(Node node, MarkSet enabled, const Steps* steps) {
    if (shared_.any_claimed.load(std::memory_order_acquire) && shared_.claimed.test(node)) {
      return wait_until_closed({&node, 1});
    }
    if (shared_.search.visit_all || enabled.empty()) {
      visit({{&node, 1}, false, Summary(enabled), worker_, expand_.expand, steps});
    }
    open_.drop(node);
    note_closed(1);
  }

  void finish_cyclic(std::span<const Node> nodes, const Summary& summary) {
    if (!shared_.any_claimed) shared_.any_claimed = true;
    if (!shared_.claimed.claim(*std::min_element(nodes.begin(), nodes.end()))) {
      return wait_until_closed(nodes);
    }
    for (const Node node : nodes) shared_.claimed.claim(node);
    assert(std::ranges::all_of(nodes, [&](Node node) { return open_.test(node); }));
    visit({nodes, true, summary, worker_, expand_.expand});
    for (const Node node : nodes) open_.drop(node);
    note_closed(nodes.size());
  }

  void visit(const Component& component) {
    if (!shared_.stopped.load(std::memory_order_relaxed) && !shared_.search.visit(component)) {
      shared_.stopped = true;
    }
  }

  void wait_until_closed(std::span<const Node> nodes) const {
    for (const Node node : nodes) {
      while (open_.test(node) && !shared_.stopped) std::this_thread::yield();
    }
  }

  Shared& shared_;
  const Tuning& tuning_;
  NodeSet& open_;
  PollingExpander expand_;
  int worker_ = 0;
  bool has_met_a_cycle_ = false;  // from the present root
  LiveNodes live_;
  KeptSteps kept_;  // of the frames, for the visits of lone nodes
  CountedVector<Frame> frames_;
  CountedVector<Walk::Edge> pending_;
  std::size_t pending_count_ = 0;
  std::unique_lock<std::mutex> turn_;
  Node closed_ = 0;
};

// Goes on until all is closed, a visit ends the search, or a long cycle is found.
void search_from_roots(const NodeSet& roots, Shared& shared) {
  const Graph& graph = shared.graph;
  const NodeSet& open = shared.open;
  Context& context = shared.context;
  PerWorker<Searcher> searchers(context, [&] { return Searcher(shared); });
  // Each worker begins in a stretch of its own, since those that are close search the same nodes
  // and write the same cache lines. Then it helps with the others' stretches.
  const Node length = range_length(graph.size);
  const Node blocks = (graph.size + length - 1) / length;
  const Node stretches = std::min<Node>(blocks, context.threads());
  if (stretches > 1) ++context.counts.shared_component_searches;
  std::vector<std::atomic<Node>> taken(stretches);
  const auto search_stretch = [&](Node stretch, Searcher& searcher, int worker) {
    const Node first = blocks * stretch / stretches;
    for (Node block = 0; (block = first + taken[stretch]++) < blocks * (stretch + 1) / stretches;) {
      const Node end = std::min(graph.size, (block + 1) * length);
      for (Node root = block * length; (root = open.next_shared(roots, root, end)) < end; ++root) {
        if (shared.is_over()) return;
        searcher.search_from(root, worker);
      }
    }
  };
  context.parallel_for(stretches, [&](Node own, int worker) {
    for (Node i = 0; i < stretches; ++i)
      search_stretch((own + i) % stretches, searchers[worker], worker);
  });
  context.poll();
}

// Finds the component of these nodes, and closes it after all that lies behind it. It ends early as
// the search from the roots does. Returns how many nodes it has found to be in the component.
Node search_from_cycle(std::span<const Node> cycle, Shared& shared) {
  Context& context = shared.context;
  const Graph edges = with_coins(shared.graph, shared.search.coins);
  Expander expand = edges.expander(shared.search.coins);
  GiantComponent giant(cycle, Summary(expand(cycle.front()).enabled), shared.open, context);
  shared.giant = &giant;
  {
    PerWorker<Searcher> searchers(context, [&] { return Searcher(shared); });
    giant.grow([&](Node root, int worker) {
      if (!shared.is_over()) searchers[worker].search_from(root, worker);
      return !shared.is_over();
    });
  }
  shared.giant = nullptr;
  if (shared.is_over()) return giant.rough_size();
  ++context.counts.giant_components;
  const ZeroedArray<Node> nodes = giant.list_members();
  shared.stopped =
      !shared.search.visit({{nodes.data(), nodes.size()}, true, giant.summary(edges), 0, expand});
  shared.open -= giant.members();
  return nodes.size();
}

}  // namespace

bool search_components(const Graph& graph, const NodeSet& roots, NodeSet& open,
                       const ComponentSearch& search, Context& context) {
  const Node nodes = open.count();
  context.begin_pass(search.pass, nodes);
  CycleLimits limits{tuning_of(context).long_cycle, nodes / tuning::share_to_abandon};
  for (CountedVector<Node> cycle;;) {
    Shared shared{graph, search, open, context, limits};
    // Another worker may have closed the cycle while it was offered.
    if (cycle.empty() || !open.test(cycle.front())) {
      search_from_roots(roots, shared);
      if (!shared.is_over()) return true;
    } else if (const Node size = search_from_cycle(cycle, shared);
               !shared.is_over() && size < nodes / tuning::share_of_a_giant) {
      limits.least_length = std::max(2 * limits.least_length, size);
    }
    if (shared.stopped) return false;
    cycle = std::move(shared.cycle);
  }
}

NodeSet able_to_reach(const Graph& graph, const NodeSet& roots, const NodeSet& goals,
                      Context& context) {
  // Greedy walks decide most roots if the goals are easy to find. The component search decides the
  // rest.
  NodeSet able = goals;
  for (Node left = (roots - able).count(); left > 0;) {
    add_by_greedy_walks(graph, roots, able, context);
    const Node gained = left - (roots - able).count();
    left = gained < left / 4 ? 0 : left - gained;
    if (gained == 0) break;
  }
  NodeSet open = ~able;
  const auto visit = [&](const Component& component) {
    const auto leads_on = [&](Node node) { return leads_into(component.steps_of(node), able); };
    if (std::ranges::none_of(component.nodes, leads_on)) return true;
    for (const Node node : component.nodes) able.claim(node);
    return true;
  };
  search_components(graph, roots, open, {.visit_all = true, .pass = "reachability", .visit = visit},
                    context);
  return able & roots;
}

}  // namespace settle::engine
