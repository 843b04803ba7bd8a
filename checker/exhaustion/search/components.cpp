#include "checker/exhaustion/search/components.h"

#include <cassert>
#include <mutex>
#include <thread>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/search/giant_component.h"
#include "checker/exhaustion/search/greedy_walks.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/tuning.h"
#include "core/base/error.h"

namespace settle::engine {
namespace {

// Tarjan's stack, with a chained hash table for lookups. Nodes are popped in reverse order of their
// pushing, so each is then the head of its chain. Once the table nears the size of the graph, it
// becomes an array with an entry for each node.
class LiveNodes {
 public:
  // A position is counted from 1, and 0 means none.
  using Position = std::uint32_t;

  explicit LiveNodes(Node graph_size) : graph_size_(graph_size) {}

  Position size() const { return static_cast<Position>(nodes_.size()); }
  std::span<const Node> from(Position first) const { return std::span(nodes_).subspan(first - 1); }

  Position find(Node node) const {
    Position at = heads_[bucket(node)];
    if (is_direct_) return at;
    while (at != 0 && nodes_[at - 1] != node) at = older_[at - 1];
    return at;
  }

  Position push(Node node) {
    assert(find(node) == 0);
    if (2 * nodes_.size() >= std::size_t{1} << bits_) grow();
    nodes_.push_back(node);
    older_.push_back(std::exchange(heads_[bucket(node)], size()));
    return size();
  }

  void pop_from(Position first) {
    while (size() >= first) {
      assert(heads_[bucket(nodes_.back())] == size());
      heads_[bucket(nodes_.back())] = older_.back();
      nodes_.pop_back();
      older_.pop_back();
    }
  }

 private:
  std::size_t bucket(Node node) const {
    return is_direct_ ? node : node * 0x9e3779b97f4a7c15U >> (64 - bits_);
  }

  void grow() {
    if (bits_ == 32) throw Unfinished(Unfinished::Cause::size, "a component has over 2^31 nodes");
    const std::size_t buckets = std::size_t{1} << ++bits_;
    if (is_direct_) return;
    is_direct_ = 4 * buckets >= graph_size_;
    heads_ = ZeroedArray<Position>(is_direct_ ? graph_size_ : buckets);
    for (Position at = 1; at <= size(); ++at) {
      older_[at - 1] = std::exchange(heads_[bucket(nodes_[at - 1])], at);
    }
  }

  Node graph_size_;
  bool is_direct_ = false;
  int bits_ = 9;
  ZeroedArray<Position> heads_{std::size_t{1} << bits_};
  CountedVector<Node> nodes_;
  CountedVector<Position> older_;
};

struct Shared {
  const Graph& graph;
  const ComponentSearch& search;
  NodeSet& open;
  Context& context;
  NodeSet claimed;  // the nodes of cyclic components that some worker has taken on
  std::atomic<bool> any_claimed = false;
  std::atomic<bool> stopped = false;
  std::mutex large_stack;
  // If set, a worker whose stack grows large picks a pivot, and all workers abandon their searches.
  bool seeks_a_pivot = false;
  std::atomic<bool> has_pivot = false;
  Node pivot = 0;

  bool is_over() const {
    return stopped.load(std::memory_order_relaxed) || has_pivot.load(std::memory_order_relaxed);
  }
};

class Searcher {
 public:
  explicit Searcher(Shared& shared)
      : shared_(shared),
        tuning_(tuning_of(shared.context)),
        open_(shared.open),
        expand_{shared.graph.expander(shared.search.coins), shared.context},
        live_(shared.graph.size) {}

  void search_from(Node root, int worker) {
    worker_ = worker;
    enter(root, {});
    while (!frames_.empty() && !shared_.is_over()) {
      Frame& frame = frames_.back();
      if (pending_count_ > frame.first_pending) {
        const Walk::Edge edge = pending_[--pending_count_];
        if (open_.test(edge.target) && !follow_if_live(frame, edge)) enter(edge.target, edge.moved);
      } else if (frame.has_more) {
        frame.has_more = false;
        gather_open_edges(expand_(live_.from(frame.position).front()));
        trim_pending(frame);
      } else {
        leave();
      }
    }
    assert(shared_.is_over() || (live_.size() == 0 && pending_count_ == 0));
    end_turn();
  }

  void end_turn() {
    if (turn_) turn_.unlock();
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
    frame.cyclic = true;
    return true;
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
    const std::size_t first_pending = pending_count_;
    gather_open_edges(steps);
    if (pending_count_ == first_pending) return finish_singleton(node, steps.enabled, &steps);
    const Position position = live_.push(node);
    frames_.push_back({Summary(steps.enabled), entered_by, first_pending, position, position});
    trim_pending(frames_.back());
    // Workers that enter one huge component would each keep all of it.
    if (position != tuning_.large_stack || turn_) return;
    ++shared_.context.counts.large_stacks;
    if (!shared_.seeks_a_pivot) {
      turn_ = std::unique_lock(shared_.large_stack);
    } else if (!shared_.has_pivot.exchange(true)) {
      shared_.pivot = live_.from((position + 1) / 2).front();
    }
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
        finish_singleton(nodes.front(), frame.summary.enabled_somewhere, nullptr);
      }
      live_.pop_from(frame.position);
    }
    frames_.pop_back();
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
  LiveNodes live_;
  CountedVector<Frame> frames_;
  CountedVector<Walk::Edge> pending_;
  std::size_t pending_count_ = 0;
  std::unique_lock<std::mutex> turn_;
  Node closed_ = 0;
};

// Goes on until all is closed, a visit ends the search, or there is a pivot.
void search_by_stacks(const NodeSet& roots, Shared& shared) {
  const Graph& graph = shared.graph;
  const NodeSet& open = shared.open;
  Context& context = shared.context;
  PerWorker<Searcher> searchers(context, [&] { return Searcher(shared); });
  context.begin_pass(shared.search.pass, open.count());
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
    Searcher& searcher = searchers[worker];
    try {
      for (Node i = 0; i < stretches; ++i) search_stretch((own + i) % stretches, searcher, worker);
    } catch (...) {
      shared.stopped = true;
      searcher.end_turn();
      throw;
    }
  });
  context.poll();
}

// Visits and closes a component of several nodes. Says whether the search goes on.
bool finish_giant(const Graph& graph, const NodeSet& members, NodeSet& open,
                  const ComponentSearch& search, Context& context) {
  PerWorker<Expander> expanders = expanders_of(graph, search.coins, context);
  const Summary of_one(expanders[0](members.least().value()).enabled);
  PerWorker<Summary> summaries(context, [&] { return of_one; });
  for_each_node(members, "a giant component", context, [&](Node node, int worker) {
    const Steps& steps = expanders[worker](node);
    Summary own(steps.enabled);
    for (std::size_t i = 0; i < steps.size; ++i) {
      if (members.test(steps.target[i])) own.moved |= steps.moved[i];
    }
    summaries[worker].add(own);
  });
  Summary summary = of_one;
  summaries.for_each([&](const Summary& part) { summary.add(part); });
  CountedVector<Node> nodes;
  nodes.reserve(members.count());
  members.for_each([&](Node node) { nodes.push_back(node); });
  ++context.counts.giant_components;
  const bool goes_on = search.visit({nodes, true, summary, 0, expanders[0]});
  open -= members;
  return goes_on;
}

bool search_with_pivots(const Graph& graph, const NodeSet& roots, NodeSet& open,
                        const ComponentSearch& search, Context& context, bool seeks_pivots) {
  const Graph edges = with_coins(graph, search.coins);
  while (true) {
    Shared shared{graph, search, open, context, NodeSet(graph.size)};
    shared.seeks_a_pivot = seeks_pivots;
    search_by_stacks(roots, shared);
    if (shared.stopped || !shared.has_pivot) return !shared.stopped;
    const auto giant = open.test(shared.pivot)
                           ? component_by_sweeps(edges, open, shared.pivot, context)
                           : std::nullopt;
    // A small component means that a long path filled the stack, so no more pivots are tried.
    seeks_pivots =
        giant && giant->members.count() > std::max(1U, tuning_of(context).large_stack / 4);
    if (seeks_pivots && !(search_with_pivots(graph, giant->behind, open, search, context, false) &&
                          finish_giant(graph, giant->members, open, search, context))) {
      return false;
    }
  }
}

}  // namespace

bool search_components(const Graph& graph, const NodeSet& roots, NodeSet& open,
                       const ComponentSearch& search, Context& context) {
  return search_with_pivots(graph, roots, open, search, context,
                            context.threads() >= tuning_of(context).threads_for_sweeps);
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
