// Guesses what a cube says about other processes.
//
// The renamings are the generators of the graph's automorphisms, and the shifts of all processes by
// one, which suit paths and rings with a root. None is proved to be a symmetry of the model, so
// each image must be checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "checker/proof/sat/budget.h"
#include "checker/proof/search/cubes.h"

namespace settle::sat {

class Renamings {
 public:
  explicit Renamings(const Model& model);

  // The cube and all that renamings make of it, or the cube alone if they are more than `most`.
  std::vector<Cube> orbit(const Cube& cube, std::size_t most, Budget& budget) const;

 private:
  struct Renaming {
    std::vector<Process> processes;
    std::vector<int> cells;  // the image of each, or Atom::no_cell
  };

  // There is none if the other processes lack the cells or the values.
  std::optional<Cube> image_of(const Cube& cube, const Renaming& renaming) const;
  std::optional<std::int64_t> image_of_position(const Atom& atom, const Renaming& renaming) const;

  const Model& model_;
  const Instance& instance_;
  std::vector<Renaming> renamings_;
  std::vector<bool> holds_processes_;  // by cell
};

}  // namespace settle::sat
