// That some nodes of a graph can reach a target, where the edges and the targets are literals.
//
// Layers of distances would be hard on the solver. So each of its solutions is tested instead, and
// a set of nodes that has no target and no way out gives a clause. These are the loop formulas of
// Lin and Zhao, "ASSAT: computing answer sets of a logic program by SAT solvers".
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "checker/proof/sat/solver.h"

namespace settle::synthesis {

struct Reachability {
  using Edges = std::vector<std::pair<sat::Literal, int>>;

  // Says whether the solver's last solution fails it, and then adds clauses against that.
  bool refutes(sat::Solver& solver) const;

  std::vector<Edges> edges;  // these three go by node
  sat::Literals must_reach;  // it holds in all that such a node leads to before a target
  sat::Literals targets;
};

}  // namespace settle::synthesis
