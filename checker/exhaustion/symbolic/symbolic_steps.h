// The steps that a daemon allows, as decision diagrams that also say who takes which action.
//
// If actors move one at a time, each has a diagram of its own. Otherwise one diagram has all the
// steps: each actor stays or moves, within the rules of the model's concurrency. The steps that a
// search wants are picked by a term, and then turned into a relation.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "checker/exhaustion/symbolic/relations.h"
#include "checker/exhaustion/symbolic/symbolic_space.h"
#include "core/semantics/trace.h"

namespace settle::engine {

// Some of the steps.
struct StepChoice {
  friend auto operator<=>(const StepChoice&, const StepChoice&) = default;

  bool environment = true;
  Term condition = true_term;  // a predicate on steps
  // A step may then count the constraints that it takes as served, and a constraint that is
  // disabled may count as served without a step.
  bool with_round = false;
  int first_level = 0;  // the actors whose level comes before this one stay
};

class SymbolicSteps {
 public:
  explicit SymbolicSteps(SymbolicSpace& space) : space_(space), relations_(space) {}

  SymbolicSpace& space() const { return space_; }

  bool has_steps(const StepChoice& choice) { return !parts_of(choice, Movers::all).empty(); }
  // Where one of the steps leads from the set or, backwards, where one leads into it from.
  DiagramSet image(const DiagramSet& set, const StepChoice& choice, Direction direction);
  // The same for any number of steps, within a superset.
  DiagramSet closure(DiagramSet set, const DiagramSet& within, const StepChoice& choice,
                     Direction direction);

  // Some of what single movers lead to from the set: as much as about this effort finds.
  DiagramSet part_of_closure(const DiagramSet& set, std::uint64_t effort);

  // The moves of a step between the two, with as few movers as can be. There must be such a step.
  // It has no move if it only serves disabled constraints.
  Step step_between(const Assignment& from, const Assignment& to, const StepChoice& choice);

  // A predicate on steps: that the actor takes one of the actions for which wanted(action) holds.
  Term takes(int actor, const std::function<bool(int)>& wanted) const;

 private:
  // The steps of some actors, during which all others stay.
  struct Part {
    DiagramSet steps;
    std::vector<int> actors;
    std::vector<int> written;                                // the levels, in ascending order
    mutable std::map<Direction, Relations::Part> relations;  // once they are made
  };
  using Parts = std::vector<std::shared_ptr<const Part>>;
  enum class Movers { single, all };

  Diagram moves_of(int actor, bool jointly);
  Diagram keeps(int level);
  Diagram stays(int actor);
  Diagram is_enabled(int actor);
  std::shared_ptr<const Part> part_of(Diagram steps, std::vector<int> actors);
  std::shared_ptr<const Part> joint_steps(bool environment);
  void keep_within(const std::function<Diagram(const Part&)>& wanted, Parts& parts);
  Parts plain_parts(bool environment, Movers movers);
  void keep_where(Term condition, Parts& parts);
  void add_round(bool environment, Parts& parts);
  const Parts& parts_of(const StepChoice& choice, Movers movers);
  Relations::Relation relation_of(const StepChoice& choice, Movers movers, Direction direction);

  SymbolicSpace& space_;
  Relations relations_;
  std::map<std::pair<StepChoice, Movers>, Parts> parts_;
  std::map<std::tuple<StepChoice, Movers, Direction>, Relations::Relation> known_relations_;
};

}  // namespace settle::engine
