// Symmetries of a model: guessed from the graph and the types, and then proved on the diagrams.
#pragma once

#include <vector>

#include "core/model/diagram.h"
#include "core/model/model.h"

namespace settle {

// The value with each process p in it replaced by processes[p].
Value renamed(const Instance& instance, const std::vector<Process>& processes, const Value& value);

// A renaming of configurations.
struct Symmetry {
  static Symmetry identity(const Instance& instance);

  Digits apply(const Digits& digits) const;
  Symmetry then(const Symmetry& next) const;
  bool renames_processes() const;

  friend auto operator<=>(const Symmetry&, const Symmetry&) = default;

  std::vector<Process> processes;  // what becomes of each process,
  std::vector<int> cells;          // of each cell,
  std::vector<Table> digits;       // and of each digit of that cell
};

// The first of these that takes the most significant cell through all of its values and keeps the
// processes, or null. Its representatives are the indices where that cell is 0.
const Symmetry* top_rotation(std::span<const Symmetry> among, const Indexing& indexing);

// The elements of the group that the generators make, leaving out those generators that would make
// it too large to list.
std::vector<Symmetry> list_group(const Instance& instance, const std::vector<Symmetry>& generators);

class Symmetries {
 public:
  Symmetries(const Model& model, Diagrams& diagrams);

  // Each maps the initial configurations to themselves, and the moves of every actor to those of
  // its image. They are rotations of the values of some variables, or automorphisms of the graph.
  // Those take longer to prove, so that is done when they are first asked for.
  std::span<const Symmetry> rotations() const { return {generators_.data(), rotation_count_}; }
  std::span<const Symmetry> generators();

  // Whether it is proved, for each i and each configuration c, that to[i] has the same value in the
  // image of c as from[i] has in c.
  bool maps(const Symmetry& symmetry, std::span<const Term> from, std::span<const Term> to);

 private:
  std::vector<Term> pull_back(const Symmetry& symmetry, std::span<const Term> terms);
  bool commutes_at(const Symmetry& symmetry, int actor, const Digits& digits) const;
  bool try_to_add(const Symmetry& symmetry);
  void try_rotations(const std::vector<int>& variables, std::int64_t count);
  void try_automorphisms();

  const Model& model_;
  Diagrams& diagrams_;
  std::vector<Symmetry> generators_;  // the rotations come first
  std::size_t rotation_count_ = 0;
  bool may_have_automorphisms_ = false;  // that have not been tried
};

}  // namespace settle
