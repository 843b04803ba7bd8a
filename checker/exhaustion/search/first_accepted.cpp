#include "checker/exhaustion/search/first_accepted.h"

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

class FairWalk {
 public:
  FairWalk(const Graph& graph, const NodeSet& roots, const NodeSet& region, Coins coins,
           Context& context)
      : roots_(roots),
        region_(region),
        expand_{confine(graph, region).expander(coins), context},
        seen_(graph.size) {}

  const NodeSet& seen() const { return seen_; }

  // Goes on until it has looked at so many edges in all, and says whether there is more to see.
  bool go_on(std::uint64_t edges) {
    while (edges_ < edges) {
      if (stack_.empty() && !enter_a_root()) return false;
      step();
    }
    return true;
  }

 private:
  struct Frame {
    Node node = 0;
    MarkSet waiting;  // the constraints that have not had their turn in this round
  };

  bool enter_a_root() {
    for (; (root_ = roots_.next_shared(region_, root_, roots_.size())) < roots_.size(); ++root_) {
      if (!seen_.claim(root_)) continue;
      stack_.push_back({root_});
      return true;
    }
    return false;
  }

  // A node is expanded again for each of its children, so that the stack keeps no edges.
  void step() {
    const Steps& steps = expand_(stack_.back().node);
    edges_ += steps.size + 1;
    MarkSet waiting = stack_.back().waiting & steps.enabled;
    if (waiting.empty()) waiting = steps.enabled;
    const auto is_new = [&](std::size_t i) { return !seen_.test(steps.target[i]); };
    std::optional<Walk::Edge> edge = with_fewest_marks(
        steps, [&](std::size_t i) { return steps.moved[i].intersects(waiting) && is_new(i); });
    if (!edge) edge = with_fewest_marks(steps, is_new);
    if (!edge) return stack_.pop_back();
    seen_.set(edge->target);
    stack_.push_back({edge->target, waiting - edge->moved});
  }

  const NodeSet& roots_;
  const NodeSet& region_;
  PollingExpander expand_;
  NodeSet seen_;
  CountedVector<Frame> stack_;
  Node root_ = 0;
  std::uint64_t edges_ = 0;
};

}  // namespace

std::optional<AcceptedNodes> first_accepted(const Graph& graph, const NodeSet& roots,
                                            const NodeSet& region, const Acceptance& acceptance,
                                            Context& context, std::uint64_t most_edges) {
  // Under random coins the walk keeps to choices that cannot leave the region, so it must start
  // from all that other choices lead to.
  std::optional<NodeSet> all_roots;
  if (acceptance.coins == Coins::random && !(region - roots).empty())
    all_roots = reach(confine(graph, region), roots & region, context);
  FairWalk walk(graph, all_roots ? *all_roots : roots, region, acceptance.coins, context);
  // Each search goes through some sets of all the nodes.
  for (std::uint64_t edges = tuning_of(context).first_walk + graph.size / 1024;; edges *= 3) {
    context.begin_pass("a first fair cycle", 0);
    const bool has_more = walk.go_on(std::min(edges, most_edges));
    AcceptedNodes found = find_accepted(graph, walk.seen(), walk.seen(), acceptance, context);
    if (!found.ends.empty() || !found.cycles.empty()) return found;
    if (!has_more || edges >= most_edges) return std::nullopt;
  }
}

void prefer_cycles_nearby(const Graph& graph, const NodeSet& region, const Acceptance& acceptance,
                          NodeSet& cycles, Context& context) {
  const Expander expand = graph.expander(Coins::adversarial);
  std::vector<Node> queue{cycles.least().value()};
  NodeSet nearby = NodeSet::only(queue.front(), graph.size);
  for (std::size_t next = 0; next < queue.size() && queue.size() < tuning::nodes_near_a_cycle;
       ++next) {
    const Steps& steps = expand(queue[next]);
    for (const Node target : steps.targets()) {
      if (queue.size() < tuning::nodes_near_a_cycle && region.test(target) && nearby.claim(target))
        queue.push_back(target);
    }
  }
  NodeSet found = find_accepted(graph, nearby, nearby, acceptance, context).cycles;
  if (!found.empty()) cycles = std::move(found);
}

}  // namespace settle::engine
