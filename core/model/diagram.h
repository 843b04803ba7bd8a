// Terms as reduced, ordered decision diagrams with one level for each cell.
//
// A diagram shares all that its term has in common between configurations. That is how the centre
// of a star, which reads every cell, still gets a small table: it remembers only what matters of
// the neighbours so far. Diagrams are canonical, so they also prove that two terms are equal.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/model/indexing.h"
#include "core/model/term.h"

namespace settle {

using Diagram = std::uint32_t;

class Diagrams {
 public:
  static constexpr int leaf_level = std::numeric_limits<int>::max();

  // Gives up on a request after about `effort` edges. It calls `poll` before each, which may throw.
  Diagrams(const Terms& terms, const Indexing& indexing, std::uint64_t effort,
           std::function<void()> poll);

  // These return std::nullopt if the diagrams are too large. A result lasts until the next request.
  // The terms read cells, or nested claims, which come before all levels.
  std::optional<std::vector<Diagram>> build(std::span<const Term> roots);
  // A diagram with one leaf for each combination of values that the roots take.
  std::optional<Diagram> classes(std::span<const Term> roots);

  // Whether it can prove the two terms equal. Of terms that are too large, it compares the parts.
  bool prove_equal(Term a, Term b);

  // Sets of configurations, as diagrams whose leaves are 0 and 1. These members throw TooLarge once
  // they have used up the effort that `allow` gave them. Their results last until one of the
  // requests above is made.
  struct TooLarge {};
  struct Change {
    int level = 0;
    std::int64_t amount = 0;

    friend auto operator<=>(const Change&, const Change&) = default;
  };
  static constexpr Diagram nowhere = 0;

  void allow(std::uint64_t effort) { effort_left_ = effort; }
  void spend(std::uint64_t effort);
  Diagram of(Term term);
  Diagram both(Diagram a, Diagram b);
  Diagram either(Diagram a, Diagram b);
  Diagram without(Diagram a, Diagram b);
  // The parts of a set in which `values` is constant, by that constant.
  std::map<std::int64_t, Diagram> split(Diagram set, Diagram values);
  // The preimage: the configurations that enter the set when the changes are added to their digits.
  // The changes go by ascending level. On a level that the set ignores, a digit may leave its
  // range.
  Diagram before(std::span<const Change> changes, Diagram set);

  int level(Diagram diagram) const { return nodes_[diagram].level; }
  std::int64_t value(Diagram leaf) const { return nodes_[leaf].data; }
  // The cofactor for one digit at a level, which must not come after the diagram's top level.
  Diagram child(Diagram diagram, int at_level, std::uint64_t digit) const {
    return level(diagram) == at_level ? edges_[nodes_[diagram].data + digit] : diagram;
  }
  // The share of all configurations in which it is not 0. It must read no nested claim.
  long double share_of(Diagram diagram) const;
  // Visits each leaf with a configuration that leads to it, and returns the levels on the way.
  std::vector<bool> for_each_leaf(Diagram diagram,
                                  const std::function<void(Diagram, const Digits&)>& visit) const;

 private:
  struct Vertex {
    int level = leaf_level;
    std::int64_t data = 0;  // the value of a leaf, or where the edges begin
  };
  struct Operands {
    Diagram a = 0, b = 0, c = 0;

    friend bool operator==(const Operands&, const Operands&) = default;
  };
  // Remembers the results within one operation.
  struct Memo {
    Operands operands;
    Diagram result = 0;
    std::uint32_t operation = 0;
  };
  struct Allowance {
    int comparisons = 0;
    std::size_t too_large = 0;
  };

  bool prove_equal(Term a, Term b, Allowance& allowance);
  void clear();
  std::uint64_t width(int level) const;
  Diagram leaf(std::int64_t value);
  Diagram branch(int level, std::size_t first_in_stack);
  Diagram of_input(const Input& input);
  Diagram of_term(Term term);
  template <class AtLeaves>
  Diagram combine(Operands operands, const AtLeaves& at_leaves);
  template <class AtLeaves>
  Diagram descend(Operands operands, const AtLeaves& at_leaves);
  Diagram descend_before(std::span<const Change> changes, Diagram set);
  Memo& memo_for(Operands operands);
  Diagram remember(Operands operands, Diagram result);
  void begin_operation();

  const Terms& terms_;
  const Indexing& indexing_;
  std::uint64_t effort_;
  std::function<void()> poll_;
  std::uint64_t effort_left_ = 0;
  std::vector<Vertex> nodes_;
  std::vector<Diagram> edges_;
  std::vector<Diagram> stack_;   // the children of the branches under construction
  std::vector<Diagram> unique_;  // a hash table of the branches
  std::vector<Memo> memos_;
  std::size_t memo_count_ = 0;
  std::uint32_t operation_ = 0;
  std::unordered_map<std::int64_t, Diagram> leaves_;
  std::unordered_map<Term, Diagram> built_;
  std::unordered_map<TermNode, Diagram, TermNodeHash> applied_;  // with diagrams for operands
  std::unordered_set<Term> too_large_;
};

}  // namespace settle
