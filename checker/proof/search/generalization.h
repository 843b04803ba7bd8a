// Turns a cube that no step enters into strong clauses.
//
// It drops atoms as in Hassan, Bradley and Somenzi, "Better generalization in IC3". Then it finds
// the highest level at which the cube is excluded, and only there lets each cell have more values.
// At a lower level a counter would get the bound that it reaches in so many steps, and not its
// range. For the same reason no clause may exclude a sample, however late that is reached. At last
// it tries the clause for the other processes.
#pragma once

#include <optional>
#include <vector>

#include "checker/proof/search/frames.h"
#include "checker/proof/search/renamings.h"
#include "checker/proof/search/samples.h"

namespace settle::sat {

class Generalizer {
 public:
  Generalizer(const Model& model, Budget& budget, PdrFrames& frames, Samples& samples);

  // Excludes the cube at the level or a higher one, which it returns. If a step enters the cube
  // from the level below, or an execution starts in it, the frames' solver has that solution.
  std::optional<int> exclude(Cube cube, int level);

 private:
  int learn(Cube cube, int level, bool may_learn_more);
  bool is_too_large(const Cube& cube) { return spares_samples_ && samples_.some_lie_in(cube); }
  bool is_excluded(Cube& cube, int level);
  bool has_a_wide_cell(const Cube& cube) const;
  bool exclude_for_good(Cube cube, int& tries);
  void drop_atoms(Cube& cube, int level, bool may_learn_more);
  bool find_excluded_superset(Cube& cube, int level, const Cube& kept, bool may_learn_more);
  void widen_bound(Cube& cube, const Atom& bound, int level);
  void widen_equation(Cube& cube, const Atom& equation, int level);
  std::vector<Cube> images_of(const Cube& cube);
  std::vector<Cube> images_of_its_halves(const Cube& cube);

  const Model& model_;
  Budget& budget_;
  PdrFrames& frames_;
  Samples& samples_;
  Renamings renamings_;
  bool spares_samples_ = true;  // it cannot, if one lies in the cube that it was given
  std::vector<int> uses_;       // by cell: in how many clauses it has occurred
};

}  // namespace settle::sat
