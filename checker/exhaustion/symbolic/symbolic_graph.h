// Some of the steps of a model, as a graph whose nodes are taken in sets.
#pragma once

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
  SymbolicGraph with_labels() const;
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
  // The cycles in the set, and some of what they lead to. It may be told that a few of them will
  // do.
  Set cycles_in(const Set& set, bool wants_all = true) const;

 private:
  Set cycle_on_a_walk(const Set& set) const;

  SymbolicSteps* steps_;
  const MarkLayout* layout_;
  StepChoice choice_;
};

}  // namespace settle::engine
