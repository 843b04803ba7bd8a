// Guesses what a cube says about other processes.
//
// The renamings are the generators of the graph's automorphisms, and the shifts of all processes by
// one, which suit paths and rings with a root. None is proved to be a symmetry of the model, so
// each image must be checked.
#pragma once

#include <optional>
#include <vector>

#include "checker/proof/search/cubes.h"

namespace settle::sat {

class Renamings {
 public:
  explicit Renamings(const Model& model);

  std::size_t size() const { return renamings_.size(); }
  // There is none if the other processes lack the cells or the values, or if it is the same cube.
  std::optional<Cube> image(const Cube& cube, std::size_t renaming) const;

 private:
  struct Renaming {
    std::vector<Process> processes;
    std::vector<int> cells;  // the image of each, or Atom::no_cell
  };

  std::optional<std::int64_t> image_of_position(const Atom& atom, const Renaming& renaming) const;

  const Model& model_;
  const Instance& instance_;
  std::vector<Renaming> renamings_;
  std::vector<bool> holds_processes_;  // by cell
};

}  // namespace settle::sat
