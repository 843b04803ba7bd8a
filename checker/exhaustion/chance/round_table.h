// The product with the round monitor, numbered without a search or a hash table.
//
// A round waits only for constraints that are enabled. So a node with e of them gets 2^e pairs in a
// row, of which the first is between rounds. The pair 0 stands for all that have the target.
//
// It can also be *widened*, for the daemon that seeks the most rounds. Waiting for more never makes
// an execution count more rounds, so that daemon gains nothing if it may add to those waited for.
// But then it need only take the steps whose movers are all waited for. Where any set of movers may
// toss coins, that leaves 4^e outcomes of 6^e.
#pragma once

#include <memory>

#include "checker/exhaustion/chance/round_symmetry.h"

namespace settle::engine {

class RoundTable {
 public:
  // It is null if there would be many more pairs than edges. The marks must be inline. The symmetry
  // may be null, and else must outlive it.
  static std::unique_ptr<RoundTable> of(const Graph& base, const NodeSet& waiting,
                                        const RoundSymmetry* symmetry, Context& context);

  // These are as those of Product, except that the pair 0 has no base node.
  Node base_of(Node pair) const;
  NodeSet at_zero(const NodeSet& base_nodes) const;
  NodeSet lift(const NodeSet& base_nodes) const;
  Graph graph(const Graph& base, bool widened) const;

  double edges() const { return edges_; }  // of all pairs, if it is not widened

 private:
  class Stepper;

  // Of a base node. The first two are those of its representative.
  struct Place {
    std::uint64_t enabled = 0;
    std::uint32_t first_pair = 0;
    std::uint32_t element = 0;
  };

  RoundTable(Node base_size, const RoundSymmetry* symmetry)
      : symmetry_(symmetry), places_(base_size) {}
  void number_pairs(const NodeSet& representatives, const NodeSet& waiting, Node pairs);
  Node pairs_of(Node node) const { return Node{1} << std::popcount(places_[node].enabled); }

  const RoundSymmetry* symmetry_;
  ZeroedArray<Place> places_;
  CountedVector<Node> representatives_;
  NodeSet firsts_;                       // the first pair of each
  CountedVector<std::uint32_t> before_;  // how many of those come before each word of that set
  int bytes_ = 0;                        // that the enabled marks lie within
  double edges_ = 0;
};

}  // namespace settle::engine
