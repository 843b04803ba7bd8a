// The executions of one query as an algebra of sets, for the fixpoints that blocks share.
//
// It follows the edges against their direction, so its EX is the image. What steps lead to is
// mostly a far smaller set than where they come from, and has a smaller diagram.
#pragma once

#include <optional>
#include <vector>

#include "checker/exhaustion/search/scc_hull.h"
#include "checker/exhaustion/steps/mark_layout.h"
#include "checker/exhaustion/symbolic/symbolic_steps.h"

namespace settle::engine {

class SymbolicGraph {
 public:
  using Set = DiagramSet;

  // The layout must outlive it, and be for the same actors as the choice.
  SymbolicGraph(SymbolicSteps& steps, const MarkLayout& layout, StepChoice choice)
      : steps_(&steps), layout_(&layout), choice_(choice) {}

  SymbolicSpace& space() const { return steps_->space(); }
  SymbolicSteps& steps() const { return *steps_; }
  const MarkLayout& layout() const { return *layout_; }
  const StepChoice& choice() const { return choice_; }

  // The graph of those steps of which a predicate holds.
  SymbolicGraph where(Term on_steps) const;
  SymbolicGraph with_round() const;
  // Predicates on steps: that one has some of the marks, and how many of them it has.
  Term has(MarkSet marks) const;
  Term count_of(MarkSet marks) const;
  MarkSet marks_of(const Step& step) const;

  Set post(const Set& set) const { return steps_->image(set, choice_, Direction::forwards); }
  Set pre(const Set& set) const { return steps_->image(set, choice_, Direction::backwards); }
  // What the set leads to, and what leads to it, along paths within a superset.
  Set reached_from(const Set& set, const Set& within) const {
    return steps_->closure(set, within, choice_, Direction::forwards);
  }
  Set leading_to(const Set& set, const Set& within) const {
    return steps_->closure(set, within, choice_, Direction::backwards);
  }
  // Where one of the constraints is enabled, whatever predicate the steps must meet.
  Set enabled(MarkSet constraints) const;
  // Keeps the cycles and some of what they lead to.
  void keep_cycles(Set& set) const;

 private:
  SymbolicSteps* steps_;
  const MarkLayout* layout_;
  StepChoice choice_;
};

// Some nodes among which each top component is accepted.
struct SymbolicHull {
  SymbolicGraph graph;  // it may lack the steps of some lossy links
  std::vector<Goal> goals;
  DiagramSet nodes;
  std::optional<DiagramSet> recurrent;
};

// There is no result if no cycle in the set is accepted. If the graph has all the steps, no
// execution may end in the set, unless at a node that is not recurrent.
std::optional<SymbolicHull> hull_of(const SymbolicGraph& graph, const DiagramSet& set,
                                    const Acceptance& acceptance,
                                    const std::optional<DiagramSet>& recurrent);

}  // namespace settle::engine
