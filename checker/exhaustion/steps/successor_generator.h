// Puts the local moves of single actors together into the steps that the model's concurrency
// allows.
//
// A move adds a number to the node, so a step adds the sum. The subsets of movers come by doubling:
// each further actor is added to every step made so far, at one addition for each edge.
#pragma once

#include <vector>

#include "checker/exhaustion/steps/local_moves.h"
#include "checker/exhaustion/steps/mover_groups.h"
#include "checker/runtime/memory.h"

namespace settle::engine {

class SuccessorGenerator {
 public:
  static constexpr std::size_t max_steps = std::size_t{1} << 24;

  SuccessorGenerator(const MarkLayout& layout, Coins coins);

  // Takes edges out of a graph that was made from the cells which each mover changes and reads.
  using Refinement = std::function<void(InterferenceGraph&)>;
  // The steps from a node. Throws Unfinished past max_steps.
  Steps& compose(Node origin, MarkSet enabled, EnabledActors enabled_actors,
                 const Refinement& refine = {});
  // The usual case, in which each enabled actor has one option and may move with any others or with
  // none, and the marks are inline. The caller writes the steps of the single movers, and with
  // `joins` this adds the steps of all their subsets.
  Node* single_targets() { return single_targets_.data(); }
  MarkSet* single_marks() { return single_marks_.data(); }
  Steps& compose_singles(Node origin, MarkSet enabled, std::size_t count, bool joins) {
    steps_ = {enabled, count, single_targets(), single_marks()};
    if (count > 1 && joins) join_singles(origin);
    return steps_;
  }

  // The same with the steps of these groups of the single movers, none of which may be dense.
  Steps& compose_groups(Node origin, MarkSet enabled, std::size_t count, const MoverGroups& groups);

  [[noreturn]] static void refuse_steps();

 private:
  void reserve(std::size_t edges) {
    if (edges > target_.size()) grow(edges);
  }
  void join_singles(Node origin);
  void grow(std::size_t edges);
  void seed(std::size_t at, Node origin);
  std::size_t extend(std::size_t begin, std::size_t end, std::size_t to, const LocalMoves& local);
  std::size_t extend_choices(std::size_t begin, std::size_t end, std::size_t to,
                             const LocalMoves& local);
  std::size_t force(std::size_t begin, std::size_t end, const LocalMoves& local);
  std::size_t multiply(std::size_t begin, std::size_t end, const LocalMoves& local);
  std::size_t add_singles(Node origin, EnabledActors enabled_actors);
  std::size_t add_lone_faults(Node origin, std::size_t end, EnabledActors enabled_actors);
  std::size_t add_subsets(std::size_t end, MoverSet movers, EnabledActors enabled_actors);
  std::size_t add_groups(Node origin, EnabledActors enabled_actors, const Refinement& refine);

  const MarkLayout& layout_;
  Coins coins_;
  bool one_at_a_time_;
  bool keeps_choices_ = false;  // whether the steps under way keep their choices apart
  CountedVector<Node> single_targets_;
  CountedVector<MarkSet> single_marks_;
  ZeroedArray<Node> target_;
  ZeroedArray<MarkSet> moved_;
  ZeroedArray<bool> first_;
  ZeroedArray<double> probability_;
  Steps steps_;
  MoverGroupsCache groups_;
  std::vector<std::pair<std::size_t, std::size_t>> ranges_;  // where the steps of each group lie
};

}  // namespace settle::engine
