#include "checker/exhaustion/search/fair_components.h"

#include <cassert>
#include <mutex>

#include "checker/exhaustion/search/prune.h"
#include "core/base/error.h"

namespace settle::engine {
namespace {

// The parts of the graph that may still hold an accepted component.
class Partition {
 public:
  // Without labels it keeps only their union, which is enough to tell components apart.
  Partition(Node size, bool labelled) : nodes(size), labels_(labelled ? size : 0) {}

  // The edges with one of the `excluded` marks are no longer part of it.
  void add(std::span<const Node> part, MarkSet excluded) {
    for (const Node node : part) nodes.claim(node);
    if (labels_.size() == 0 || part.empty()) return;
    std::unique_lock lock(mutex_);
    if (sizes_.size() == ~std::uint32_t{0}) {
      throw Unfinished(Unfinished::Cause::size, "there are over 2^32 components");
    }
    sizes_.push_back(part.size());
    excluded_.push_back(excluded);
    const auto label = static_cast<std::uint32_t>(sizes_.size());
    lock.unlock();
    for (const Node node : part) labels_[node] = label;
  }

  Node size_of_part(Node node) const { return sizes_[labels_[node] - 1]; }
  MarkSet excluded_at(Node node) const {
    return labels_.size() == 0 ? MarkSet() : excluded_[labels_[node] - 1];
  }

  // The graph with only the choices that stay in their part.
  Graph confine(const Graph& graph) const {
    return adapt(graph, [this](Node node, Steps& steps) {
      const MarkSet excluded = excluded_at(node);
      steps.filter_choices([&](std::size_t i) {
        return labels_[steps.target[i]] == labels_[node] && !steps.moved[i].intersects(excluded);
      });
    });
  }

  NodeSet nodes;

 private:
  ZeroedArray<std::uint32_t> labels_;
  CountedVector<Node> sizes_;
  CountedVector<MarkSet> excluded_;
  std::mutex mutex_;
};

bool has_recurrent_node(const Acceptance& acceptance, std::span<const Node> nodes) {
  return acceptance.recurrent == nullptr ||
         std::ranges::any_of(nodes, [&](Node node) { return acceptance.recurrent->test(node); });
}

}  // namespace

Acceptance Acceptance::of_daemon(const MarkLayout& marks, Coins coins) {
  return {Rule::fair,
          marks.programs(),
          coins,
          marks.constraints_with(Fairness::unfair),
          marks.constraints_with(Fairness::strong),
          nullptr,
          marks.lossy_links()};
}

Acceptance Acceptance::weakened() const {
  Acceptance weaker = *this;
  weaker.strong = {};
  weaker.lossy_links.clear();
  return weaker;
}

MarkSet Acceptance::unmet(const Summary& summary) const {
  if (rule == Rule::any) return {};
  const bool program_moved = summary.moved.intersects(programs);
  if (rule == Rule::some_program_moves) return program_moved ? MarkSet() : programs;
  MarkSet due = summary.enabled_everywhere | (summary.enabled_somewhere & strong);
  for (const LossMarks& link : lossy_links) {
    if (summary.moved.intersects(link.loss)) due |= link.delivery;
  }
  return due - summary.moved - (program_moved ? unfair : MarkSet());
}

MarkSet Acceptance::met_by_edge(MarkSet unmet, MarkSet enabled, MarkSet moved) const {
  const bool program_moved = moved.intersects(programs);
  if (rule == Rule::some_program_moves) return program_moved ? unmet : MarkSet();
  MarkSet excused = unmet - enabled - strong;
  for (const LossMarks& link : lossy_links) excused -= link.delivery;
  return (unmet & moved) | excused | (program_moved ? unmet & unfair : MarkSet());
}

Graph without_marks(const Graph& graph, MarkSet excluded) {
  if (excluded.empty()) return graph;
  return adapt(graph, [excluded](Node /*node*/, Steps& steps) {
    steps.filter([&](std::size_t i) { return !steps.moved[i].intersects(excluded); });
  });
}

bool search_fair_components(const Graph& graph, const NodeSet& roots, NodeSet region,
                            const Acceptance& acceptance, const FairSearch& search,
                            Context& context) {
  const bool random = acceptance.coins == Coins::random;
  const bool drops_edges = random || !acceptance.lossy_links.empty();
  const bool refines = drops_edges || !acceptance.strong.empty();
  const Acceptance necessary = acceptance.weakened();

  std::unique_ptr<Partition> partition;
  std::unique_ptr<Partition> next;
  const auto visit = [&](const Component& component) {
    const std::span<const Node> nodes = component.nodes;
    if (!partition && search.at_end && component.summary.may_end) {
      for (const Node node : nodes) {
        const bool ends =
            component.steps_of(node).may_end() && has_recurrent_node(acceptance, {&node, 1});
        if (ends && !search.at_end(node)) return false;
      }
    }
    if (!component.cyclic || !necessary.unmet(component.summary).empty()) return true;
    if (!has_recurrent_node(acceptance, nodes)) return true;
    MarkSet excluded = partition ? partition->excluded_at(nodes.front()) : MarkSet();
    if (random && (!partition || partition->size_of_part(nodes.front()) != nodes.size())) {
      next->add(nodes, excluded);
      return true;
    }
    const MarkSet starved = acceptance.unmet(component.summary);
    if (starved.empty()) return search.at_component(nodes, excluded);
    for (const LossMarks& link : acceptance.lossy_links) {
      if (starved.intersects(link.delivery)) excluded |= link.loss;
    }
    CountedVector<Node> rest;
    for (const Node node : nodes) {
      if (!component.steps_of(node).enabled.intersects(starved)) rest.push_back(node);
    }
    assert(drops_edges || rest.size() < nodes.size());  // so the refinement ends
    next->add(rest, excluded);
    return true;
  };

  while (true) {
    next = std::make_unique<Partition>(refines ? graph.size : 0, drops_edges);
    const ComponentSearch round{partition ? acceptance.coins : Coins::adversarial, false,
                                "fair cycles", visit};
    if (!search_components(partition && drops_edges ? partition->confine(graph) : graph,
                           partition ? partition->nodes : roots, region, round, context)) {
      return false;
    }
    if (next->nodes.empty()) return true;
    partition = std::move(next);
    region = partition->nodes;
    if (random) prune(partition->confine(graph), region, context);
  }
}

bool has_accepted_run(const Graph& graph, const NodeSet& roots, NodeSet region,
                      const Acceptance& acceptance, Context& context) {
  const auto stop = [](const auto&... /*place*/) { return false; };
  return !search_fair_components(graph, roots, std::move(region), acceptance, {stop, stop},
                                 context);
}

AcceptedNodes find_accepted(const Graph& graph, const NodeSet& roots, NodeSet region,
                            const Acceptance& acceptance, Context& context) {
  AcceptedNodes accepted{NodeSet(graph.size), NodeSet(graph.size)};
  const auto at_component = [&](std::span<const Node> nodes, MarkSet /*excluded*/) {
    for (const Node node : nodes) accepted.cycles.claim(node);
    return true;
  };
  const auto at_end = [&](Node node) {
    accepted.ends.claim(node);
    return true;
  };
  search_fair_components(graph, roots, std::move(region), acceptance, {at_component, at_end},
                         context);
  return accepted;
}

}  // namespace settle::engine
