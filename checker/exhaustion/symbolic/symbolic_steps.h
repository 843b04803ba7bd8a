// Images and closures under the steps that a daemon allows, or under some of them.
//
// The steps are split into parts by their first mover, and each part becomes a relation when it is
// first needed. If actors move one at a time, that mover is the only one.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "checker/exhaustion/symbolic/relations.h"
#include "checker/exhaustion/symbolic/step_diagrams.h"

namespace settle::engine {

// Some of the steps.
struct StepChoice {
  friend auto operator<=>(const StepChoice&, const StepChoice&) = default;

  bool environment = true;
  Term condition = true_term;  // a predicate on steps
  // A step may then count the constraints that it takes as served, and a constraint that is
  // disabled may count as served without a step.
  bool with_round = false;
  // A preimage then also says which alternative each actor takes. It is for a model with coins.
  bool with_labels = false;
  // So many of the actors stay, in the order of their levels. The next one may be made to move.
  // Neither is for a daemon that forces actors to move.
  std::size_t staying = 0;
  bool first_moves = false;
};

class SymbolicSteps {
 public:
  explicit SymbolicSteps(SymbolicSpace& space)
      : space_(space), diagrams_(space), relations_(space) {}

  SymbolicSpace& space() const { return space_; }
  const StepDiagrams& diagrams() const { return diagrams_; }

  bool has_steps(const StepChoice& choice);
  // Where one of the steps leads from the set or, backwards, where one leads into it from.
  DiagramSet image(const DiagramSet& set, const StepChoice& choice, Direction direction);
  // The same for any number of steps, within a superset.
  DiagramSet closure(DiagramSet set, const DiagramSet& within, const StepChoice& choice,
                     Direction direction);
  // Some of what single movers lead to from the set: as much as about this effort finds.
  DiagramSet part_of_closure(const DiagramSet& set, std::uint64_t effort);

  // The moves of a step between the two, with as few movers as can be. There must be such a step.
  // It has no move if it only serves a disabled constraint.
  Step step_between(const Assignment& from, const Assignment& to, const StepChoice& choice);

 private:
  enum class Size { single_movers, any };

  std::vector<int> actors_of(const StepChoice& choice) const;
  Term seen_by(const Movers& movers, Term condition) const;
  std::vector<Movers> parts_of(const StepChoice& choice, Size size, bool may_split = true) const;
  Relations::Part serving_when_disabled(int constraint, bool environment, Direction direction);
  Relations::Relation relation_of(const StepChoice& choice, Size size, Direction direction);

  SymbolicSpace& space_;
  StepDiagrams diagrams_;
  Relations relations_;
  std::map<std::pair<Movers, Direction>, Relations::Part> known_parts_;
  std::map<std::tuple<StepChoice, Size, Direction>, Relations::Relation> known_relations_;
};

}  // namespace settle::engine
