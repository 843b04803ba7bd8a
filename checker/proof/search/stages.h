// The executions that a query speaks of, as a few stages that follow each other.
//
// For `from P: T leadsto Q` there are three: from an initial configuration to one with P, from
// there to one with T, and the wait in which Q stays false. The solver picks where each begins.
// What a query looks for lies in the last stage. A stage that any configuration can stand at the
// end of is left out, so without `initial` and `from` there is only one.
#pragma once

#include <vector>

#include "checker/proof/search/bound_monitor.h"
#include "specs/query.h"

namespace settle::sat {

struct Stage {
  Term entry = true_term;  // holds where it begins
  Term stay = true_term;   // holds throughout; only the last stage may have one
  bool environment = true;
  bool ends_approach = false;  // the claim's execution starts here, with the bound's counters zero
  Term invariant = true_term;  // is known to hold from here on

  friend auto operator<=>(const Stage&, const Stage&) = default;
};

using Stages = std::vector<Stage>;

// What is looked for in the last stage: a configuration or a step.
struct Target {
  static Target configuration(Term condition) { return {condition}; }
  static Target step(const BadStep& bad) {
    return {bad.before, true, bad.step.value_or(true_term), bad.after};
  }

  Term before = true_term;
  bool is_step = false;
  Term during = true_term;
  Term after = true_term;
};

Stages reachable_stages(const Model& model);
Stages stages_of(const Model& model, const Query& query);
Stages with_wait(Terms& terms, Stages stages, const Wait& wait);
// Of a query that has a wait. If its target is about steps, the last stage goes on beyond it.
Stages stages_of_wait(const Model& model, const Query& query);
bool starts_everywhere(const Stages& stages);

// A path of an unrolling that goes through the stages. It may begin in the middle of any of them,
// as a step of an induction does, unless `is_from_the_start` is assumed.
class StagedPath {
 public:
  StagedPath(Unrolling& unrolling, Stages stages);
  StagedPath(const StagedPath&) = delete;
  StagedPath& operator=(const StagedPath&) = delete;

  Literal is_from_the_start();
  // It has this many steps, and each configuration is one of its stage.
  Literal lasts(int steps);
  // Some actor that the stage allows moves at that time.
  Literal steps_on(int time);
  Literal has_entered(std::size_t stage, int time);
  Literal enters(std::size_t stage, int time);
  Literal is_in_its_stage(int time);  // it meets all that holds throughout the stage
  Literal meets(const Target& target, int time);
  Literal in_last_stage(int time) { return has_entered(stages_.size() - 1, time); }
  Literal same_state(int a, int b);  // the configuration and the stage
  BoundMonitor& bound() { return bound_; }

  // These read the last solution. In a trace, times count from the end of the approach.
  Trace trace(int steps) const;
  int start_of_last_stage() const { return start_of(stages_.size() - 1); }
  int end_of_approach() const;

 private:
  Literal restarts(int time);
  int start_of(std::size_t stage) const;

  Unrolling& unrolling_;
  Circuit& circuit_;
  Stages stages_;
  BoundMonitor bound_;
  std::vector<Literals> entered_;  // by time and stage
  Literals lasts_;                 // by the number of steps
};

}  // namespace settle::sat
