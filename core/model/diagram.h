// Terms as reduced, ordered decision diagrams with one level for each cell.
//
// A diagram shares all that its term has in common between configurations. That is how the centre
// of a star, which reads every cell, still gets a small table: it remembers only what matters of
// the neighbours so far. Diagrams are canonical, so they also prove that two terms are equal.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "core/model/indexing.h"
#include "core/model/term_diagrams.h"

namespace settle {

class Diagrams final : public TermDiagrams {
 public:
  // Gives up on a request after about `effort` edges. It calls `poll` before each, which may throw.
  Diagrams(const Terms& terms, const Indexing& indexing, std::uint64_t effort,
           std::function<void()> poll);

  // These return std::nullopt if the diagrams are too large. A result lasts until the next request.
  // The terms read cells, or nested claims, which come before all levels.
  std::optional<std::vector<Diagram>> build(std::span<const Term> roots);
  // A diagram with one leaf for each combination of values that the roots take, unless
  // there are more than `most`.
  std::optional<Diagram> classes(std::span<const Term> roots, std::size_t most);

  // Whether it can prove the two terms equal. Of terms that are too large, it compares the parts.
  bool prove_equal(Term a, Term b);

  // The other members throw TooLarge once they have used up the effort that `allow` gave them.
  // Their results last until one of the requests above is made.
  struct Change {
    int level = 0;
    std::int64_t amount = 0;

    friend auto operator<=>(const Change&, const Change&) = default;
  };
  // The parts of a set in which `values` is constant, by that constant.
  std::map<std::int64_t, Diagram> split(Diagram set, Diagram values);
  // The preimage: the configurations that enter the set when the changes are added to their digits.
  // The changes go by ascending level. On a level that the set ignores, a digit may leave its
  // range.
  Diagram before(std::span<const Change> changes, Diagram set);

  // The share of all configurations in which it is not 0. It must read no nested claim.
  long double share_of(Diagram diagram) const;
  // Visits each leaf with a configuration that leads to it, and returns the levels on the way.
  std::vector<bool> for_each_leaf(Diagram diagram,
                                  const std::function<void(Diagram, const Digits&)>& visit) const;

 private:
  struct Allowance {
    int comparisons = 0;
    std::size_t too_large = 0;
  };

  bool prove_equal(Term a, Term b, Allowance& allowance);
  Diagram of_input(const Input& input) override;
  Diagram before(Operation operation, std::span<const Change> changes, Diagram set);

  const Indexing& indexing_;
  std::uint64_t effort_;
  std::unordered_set<Term> too_large_;
};

}  // namespace settle
