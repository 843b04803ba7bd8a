// Configurations that random executions of the stages come to.
//
// No invariant excludes one of them, which tells at once that a clause is too strong. They only
// guide a search, so it does no harm that they ignore the daemon's bound.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "checker/proof/search/cubes.h"
#include "checker/proof/search/stages.h"

namespace settle::sat {

class Samples {
 public:
  // It spends a small part of the budget. The other members may throw OutOfEffort.
  Samples(const Model& model, Budget& budget, const Stages& stages);

  std::size_t size() const { return size_; }
  // An atom that is no test of a cell counts as false in each.
  std::size_t count_in(const Cube& cube) { return those_in(cube).count(); }
  bool some_lie_in(const Cube& cube) { return those_in(cube).any(); }
  // The cell's digit in one of those.
  std::optional<std::int64_t> digit_in(const Cube& cube, int cell);
  // The part, with enough further atoms of the whole that no sample lies in it, if that can be.
  Cube kept_apart(Cube part, const Cube& whole);

 private:
  using Set = boost::dynamic_bitset<>;
  struct Change {
    std::size_t sample = 0;
    std::int64_t digit = 0;
  };

  void add(const Digits& digits, std::size_t stage);
  Set those_in(const Cube& cube);
  const Set& those_with(const Atom& atom);

  Budget& budget_;
  std::size_t size_ = 0;
  std::vector<std::vector<Change>> changes_;  // by cell: each sample that differs from the last
  std::vector<Set> entered_;                  // by stage
  std::map<Term, Set> by_atom_;
};

}  // namespace settle::sat
