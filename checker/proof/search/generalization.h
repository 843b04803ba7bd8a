// Turns a cube that no step enters into strong clauses.
//
// It drops atoms as in Hassan, Bradley and Somenzi, "Better generalization in IC3". Then it finds
// the highest level at which the cube is excluded, and only there lets each cell have more values.
// At a lower level a counter would get the bound that it reaches in so many steps, and not its
// range. At last it tries the clause for the other processes.
#pragma once

#include <utility>
#include <vector>

#include "checker/proof/search/frames.h"
#include "checker/proof/search/renamings.h"

namespace settle::sat {

class Generalizer {
 public:
  Generalizer(const Model& model, Budget& budget, Frames& frames);

  // No step may enter the cube from the level below. Returns the level at which it is now excluded.
  int learn(Cube cube, int level) { return learn(std::move(cube), level, true); }

 private:
  int learn(Cube cube, int level, bool may_learn_more);
  bool is_excluded(Cube& cube, int level);
  void drop_atoms(Cube& cube, int level, bool may_learn_more);
  bool find_excluded_superset(Cube& cube, int level, const Cube& kept, bool may_learn_more);
  void widen_bound(Cube& cube, const Atom& bound, int level);
  void widen_equation(Cube& cube, const Atom& equation, int level);
  void exclude_with_images(const Cube& cube, int level);

  const Model& model_;
  Budget& budget_;
  Frames& frames_;
  Renamings renamings_;
  std::vector<int> credit_;  // by renaming: it falls with each image that is not excluded
  std::vector<int> uses_;    // by cell: in how many clauses it has occurred
};

}  // namespace settle::sat
