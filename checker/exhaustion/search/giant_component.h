// One strongly connected component, found by all threads together.
//
// It grows from a cycle. Each worker takes a candidate, which is a node that a member leads to, and
// runs Tarjan's search from it. As soon as that search meets an edge to a member, its whole stack
// joins the component, and the edges that it has not followed give new candidates. Whatever it
// finishes before that lies behind the component.
//
// This is the search of Bloemen, Laarman and van de Pol, "Multi-Core On-The-Fly SCC Decomposition",
// with just one shared class in place of their union-find structure. So the stacks stay short, most
// nodes are expanded once, and a node costs three bits until the members are listed.
#pragma once

#include <atomic>
#include <span>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/search/components.h"

namespace settle::engine {

class GiantComponent {
  // What one worker has found.
  struct Findings {
    Summary summary;
    MarkSet doubtful_marks;  // on edges to nodes that were not members at the time
    CountedVector<Node> candidates;
    Node uncounted = 0;  // members
  };

 public:
  // The seed must lie within one component of `open`, and the summary be that of a part of it.
  GiantComponent(std::span<const Node> seed, const Summary& summary, const NodeSet& open,
                 Context& context);

  // Through this, one worker adds to the component. It must add the summary of each of its members,
  // and each of their edges that this summary leaves out and that may lead to an open node.
  class Part {
   public:
    void add_member(Node node) {
      constexpr Node members_between_counts = 1 << 10;
      if (!whole_.members_.claim(node) || ++own_.uncounted < members_between_counts) return;
      whole_.rough_size_ += own_.uncounted;
      whole_.context_.advance(std::exchange(own_.uncounted, 0));
    }
    void add_summary(const Summary& summary, MarkSet also_moved) {
      own_.summary.add(summary);
      own_.summary.moved |= also_moved;
    }
    void add_edges(Node source, const Steps& steps) {
      for (std::size_t i = 0; i < steps.size; ++i)
        add_edge(source, {steps.target[i], steps.moved[i]});
    }
    void add_edge(Node source, Walk::Edge edge) {
      if (whole_.members_.test(edge.target)) {
        own_.summary.moved |= edge.moved;
      } else if (whole_.open_.test(edge.target)) {
        if (whole_.candidates_.claim(edge.target) && own_.candidates.size() < whole_.longest_list_)
          own_.candidates.push_back(edge.target);
        if (edge.moved.is_subset_of(own_.summary.moved)) return;
        own_.doubtful_marks |= edge.moved;
        whole_.doubtful_sources_.claim(source);
      }
    }

   private:
    friend class GiantComponent;
    Part(GiantComponent& whole, Findings& own) : whole_(whole), own_(own) {}

    GiantComponent& whole_;
    Findings& own_;
  };
  Part part_of(int worker) { return {*this, findings_[worker]}; }

  // Calls search_from(node, worker) for the seed and then for each candidate, until none is left or
  // a call returns false. Each call must close its node or add it.
  using SearchFrom = std::function<bool(Node, int)>;
  void grow(const SearchFrom& search_from);

  const NodeSet& members() const { return members_; }
  Node rough_size() const { return rough_size_.load(std::memory_order_relaxed); }

  // These two are for when it has stopped growing.
  ZeroedArray<Node> list_members() const;
  Summary summary(const Graph& graph);

 private:
  bool is_waiting(Node candidate) const {
    return !members_.test(candidate) && open_.test(candidate);
  }
  void sweep_candidates(const std::function<void(Node, int)>& visit) const;

  std::span<const Node> seed_;
  const NodeSet& open_;
  Context& context_;
  NodeSet members_;
  NodeSet candidates_;
  NodeSet doubtful_sources_;
  std::size_t longest_list_;  // a worker with more candidates leaves them to a sweep
  PerWorker<Findings> findings_;
  alignas(apart) std::atomic<Node> rough_size_;
};

}  // namespace settle::engine
