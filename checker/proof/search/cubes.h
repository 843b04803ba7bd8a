// Sets of configurations that are conjunctions of tests of cells. A clause is the negation of one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/model/model.h"
#include "specs/network_proof.h"

namespace settle::sat {

// A test of a cell, a comparison of two, or some other condition as a whole.
struct Atom {
  using Test = NetworkProof::Phrase::Test;
  static constexpr int no_cell = -1;

  static Atom of(const Model& model, int cell, Test test, std::int64_t position, bool is_negated);
  static Atom less(const Model& model, int cell, int other, bool is_negated);
  static Atom of(Term condition) { return {.term = condition}; }

  bool implies(const Atom& weaker) const;  // as far as one sees at once

  friend auto operator<=>(const Atom&, const Atom&) = default;

  int cell = no_cell;
  Test test = Test::none;
  std::int64_t position = 0;
  int other = no_cell;  // of a comparison
  bool is_negated = false;
  Term term{};
};

// The configurations that meet all atoms, in this stage and in the later ones.
struct Cube {
  // As far as one sees at once.
  bool contains(const Cube& other) const;
  // It has a bit for each cell, so a cube contains only those that have all of its bits.
  std::uint64_t signature() const;
  void add(const Atom& atom);
  Term term(const Model& model) const;  // it leaves out the stage

  friend auto operator<=>(const Cube&, const Cube&) = default;

  std::size_t stage = 0;
  std::vector<Atom> atoms;  // ascending
};

// Adds atoms which together say that the cell has this digit: two bounds for a number, a test for
// each element of a set, and otherwise one equation.
void add_atoms_of_digit(const Model& model, int cell, std::int64_t digit, Cube& cube);

// A cube that contains this one. In place of the bounds of some numbers, it has the order among
// them that those imply. There is none if they imply none.
std::optional<Cube> with_comparisons(const Model& model, const Cube& cube);

}  // namespace settle::sat
