// What makes a step, as decision diagrams that also say who takes which action.
//
// The steps of several movers are a conjunction: each actor stays or moves, within the limits of
// the model's concurrency. Each conjunct reads only a few cells and labels.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "checker/exhaustion/symbolic/symbolic_space.h"
#include "core/semantics/trace.h"

namespace settle::engine {

// Some actors, and the steps in which all others stay.
struct Movers {
  friend auto operator<=>(const Movers&, const Movers&) = default;

  std::vector<int> actors;     // by ascending level
  bool first_moves = false;    // if not, some other one may move in its place
  bool with_round = false;     // a step may count the constraints that it takes as served
  bool with_labels = false;    // the digits before a step also say which alternatives it takes
  Term condition = true_term;  // a predicate on steps, which reads only what these actors do
};

class StepDiagrams {
 public:
  explicit StepDiagrams(SymbolicSpace& space) : space_(space) {}

  CellSet cells_changed_by(const std::vector<int>& actors) const;
  // The levels that these steps may change, in ascending order.
  std::vector<int> written_by(const Movers& movers) const;
  // The steps as pairs of digits, without their labels. It says nothing of the other levels.
  Diagram pairs_of(const Movers& movers);
  // The moves of such a step between the two, with as few movers as can be.
  std::optional<Step> step_between(const Assignment& from, const Assignment& to,
                                   const Movers& movers);

  // A predicate on steps: that the actor takes one of the actions for which wanted(action) holds.
  Term takes(int actor, const std::function<bool(int)>& wanted) const;
  bool serves(int constraint, int action) const;

 private:
  Diagram keeps(int level);
  Diagram stays(int actor);
  Diagram nobody_moves(const Movers& movers);
  Diagram moves_of(int actor, bool alone);
  Diagram with_round(int actor, Diagram moves);
  void add_rules_between(const std::vector<int>& actors, std::multimap<int, Diagram>& rules);
  Diagram completion_of(const SharedChannel& channel, const CellSet& noted);
  std::vector<Diagram> rules_of(const Movers& movers);
  Diagram without_labels(const std::vector<Diagram>& rules, const std::vector<int>& kept = {});
  CellSet cells_written_by(const std::vector<int>& actors) const;

  SymbolicSpace& space_;
  std::map<std::pair<int, bool>, DiagramSet> moves_;
};

}  // namespace settle::engine
