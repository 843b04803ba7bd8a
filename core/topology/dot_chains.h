// cgraph's grammar is right-recursive in the edges of one statement, so its parser runs out of
// stack on a chain of some 2,500 nodes. This finds where to cut such a chain into statements that
// say the same: `a -- b -- c [weight=2]` is `a -- b [weight=2]; b -- c [weight=2]`.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace settle {

// The attributes, a semicolon and the operand are to be inserted at the offset.
struct ChainCut {
  std::size_t offset = 0;       // of an edge operator
  std::string_view operand;     // the node, nodes or subgraph before that operator
  std::string_view attributes;  // the lists that end the chain
};

// By offset. The text need not be valid DOT.
std::vector<ChainCut> find_chain_cuts(std::string_view dot);

}  // namespace settle
