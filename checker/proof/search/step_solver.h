// The questions about one step that property-directed reachability puts to the solver.
//
// A state is a configuration with its stage. A step is one of the daemon within a stage, or it
// enters later stages and keeps the configuration. The solver holds clauses by level: level 0 has
// just the states where executions start, and each later one has the clauses of that level and
// above. Each member may throw OutOfEffort.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "checker/proof/search/cubes.h"
#include "checker/proof/search/stages.h"

namespace settle::sat {

// The level of the clauses that hold after any number of steps.
inline constexpr int every_level = std::numeric_limits<int>::max();

constexpr int level_below(int level) {
  return level == every_level || level == 0 ? level : level - 1;
}

class StepSolver {
 public:
  StepSolver(const Model& model, Budget& budget, const Stages& stages,
             const std::vector<Target>& targets);

  Circuit& circuit() { return circuit_; }
  // What to assume for a step that leaves a state of the level.
  Literals step_from(int level) { return {activation(level), arrives_}; }
  Literal is_in(const Cube& cube, int time);
  Literal meets_a_target() { return meets_a_target_; }
  void exclude(const Cube& cube, int level);

  // If no execution starts in the cube, a part of its atoms of which that is true too.
  std::optional<Cube> apart_from_start(const Cube& cube);
  // The same, if moreover no step enters the cube from a state of this level.
  std::optional<Cube> apart_from_step(const Cube& cube, int level);
  // The position of a target that a state of the level meets.
  std::optional<std::size_t> target_at(int level);

  // These speak of the solution that the last of those questions has found.
  bool is_a_start() const { return is_a_start_; }
  std::int64_t digit_in_the_cube(int cell);
  bool held_before(const Atom& atom) { return circuit_.value(unrolling_.holds(atom.term, 0)); }
  // A cube around its first state, whose states can do the same. That is lifting.
  Cube predecessors_of(const Cube& cube);
  Cube states_that_meet(const Target& target);

 private:
  struct Mover {
    int actor = 0;
    int action = 0;
    Literal takes{};
  };

  Literal activation(int level);
  Literals literals_of(const Cube& cube, int time);
  Cube first_state();
  std::vector<Mover> movers() const;
  Cube lifted(Cube state, const std::vector<Mover>& movers, Literals needs, Literal goal,
              CellSet cells);
  Cube part_that_refutes(const Literals& clause, const Cube& state);

  const Model& model_;
  const Stages& stages_;
  Unrolling start_;  // it has no step, which makes it quick to ask
  Unrolling unrolling_;
  Circuit& circuit_;
  StagedPath path_;
  std::vector<int> actors_;
  bool forces_moves_ = false;
  std::vector<Mover> possible_movers_;
  Literals meets_;  // by target
  Literal meets_a_target_{};
  Literal arrives_{};  // the second state is one of its stage
  Literals activations_;
  bool is_a_start_ = false;
};

}  // namespace settle::sat
