// A space as a Kripke structure: its reachable configurations, and the truth of predicates in them.
#pragma once

#include <list>
#include <memory>

#include "checker/exhaustion/planner/planner.h"
#include "checker/exhaustion/space/space.h"

namespace settle::engine {

class ExecutionGraph;

class KripkeStructure {
 public:
  struct Traits {
    bool renames_processes = false;  // the space is a quotient by a group that does
    bool all_reachable = false;      // every node of the space is known to be reachable
  };

  // Throws Error if a reachable configuration has an evaluation error.
  KripkeStructure(Space& space, Planner& planner, const Traits& traits);
  ~KripkeStructure();

  Space& space() const { return space_; }
  const Model& model() const { return space_.model(); }
  Context& context() const { return space_.context(); }
  Planner& planner() const { return planner_; }
  const Traits& traits() const { return traits_; }
  const SharedSet& initial() const { return initial_; }
  const SharedSet& reachable() const { return reachable_; }

  // The executions from these configurations, under the daemon's bound or without it. The last few
  // are kept.
  std::shared_ptr<ExecutionGraph> executions(SharedSet starts, bool environment,
                                             bool bounded = true);

  // The members of a set that the structure keeps, where a term holds. The last result is kept,
  // since the cases of a claim often start alike.
  SharedSet starts_with(Term condition, const SharedSet& among);

  // The members of `among` where a term holds. It may read nested claims, which are worked out only
  // where the rest of the term does not decide.
  NodeSet select(Term condition, const NodeSet& among);
  bool is_plain(Term term) const;  // it reads no nested claim

  // Throws the error that the condition has at the least member, if there is one.
  void refuse(const NodeSet& erroneous, const Expr& condition,
              const std::vector<Value>& bindings = {}) const;

 private:
  NodeSet select_nested(const NestedClaim& claim, const NodeSet& among);
  void check_steps_in(ExecutionGraph& executions);

  Space& space_;
  Planner& planner_;
  Traits traits_;
  SharedSet initial_;
  SharedSet reachable_;
  std::tuple<Term, SharedSet, SharedSet> last_starts_;
  std::list<std::shared_ptr<ExecutionGraph>> recent_;  // the latest first
};

}  // namespace settle::engine
