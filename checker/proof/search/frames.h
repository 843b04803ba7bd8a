// The frames of property-directed reachability: for each k, clauses that hold for k steps.
//
// Each clause is kept once, as the cube that it excludes, with the highest level at which it is
// known to hold. Each member may throw OutOfEffort.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "checker/proof/search/step_solver.h"

namespace settle::sat {

class PdrFrames {
 public:
  // The stages and the targets must outlive it.
  PdrFrames(const Model& model, Budget& budget, const Stages& stages,
            const std::vector<Target>& targets);

  int top() const { return top_; }
  StepSolver& solver() { return *solver_; }
  // Replaces the solver if past questions have left much in it. That forgets its last solution.
  void tidy_up();

  // The highest level at which one clause excludes the whole cube, or -1.
  int level_of(const Cube& cube);
  // The cubes are so alike that if one is not excluded at a higher level, the others are not tried.
  void exclude(const std::vector<Cube>& cubes, int level);
  // Excludes most of such cubes, at the highest level up to this one at which that can be done.
  void exclude_if_possible(std::vector<Cube> cubes, int level);

  // Adds a level, and moves each clause up as far as it holds. Those that are inductive together
  // go to every_level.
  void extend();
  // If the clauses of every_level rule out the targets, those which that needs.
  std::optional<std::vector<Cube>> proof();

 private:
  struct Clause {
    Cube cube;
    std::uint64_t signature = 0;
    int level = 0;
    std::size_t family = 0;
  };

  void renew_solver();
  std::vector<Clause*> clauses_at(int level);
  void move_up(int from, int to);
  std::vector<Cube> those_needed(std::vector<Clause*> unused);

  const Model& model_;
  Budget& budget_;
  const Stages& stages_;
  const std::vector<Target>& targets_;
  std::unique_ptr<StepSolver> solver_;
  int variables_at_first_ = 0;  // of the solver
  std::vector<Clause> clauses_;
  std::size_t families_ = 0;
  int top_ = 0;
  int lowest_changed_ = 0;  // since the last extension
};

}  // namespace settle::sat
