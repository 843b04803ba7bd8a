// Some transitions as a graph on blocks: for each block, the blocks that its nodes have edges into.
#pragma once

#include "checker/exhaustion/blocks/block_patterns.h"
#include "core/model/symmetry.h"
#include "core/model/transitions.h"

namespace settle::engine {

// In the quotient by a rotation, only the blocks whose top digit is 0 are stored. Any other block
// is a stored one with its digits renamed.
class BlockRotations {
 public:
  BlockRotations(const BlockLayout& layout, BlockPatterns& patterns, const Symmetry* rotation);

  bool empty() const { return rotations_.empty(); }
  // The stored block that stands for one of the whole product, and the top digit of the latter.
  std::pair<Block, std::uint32_t> stored(Node block) const;
  // The patterns that make that block from the stored one, when they are applied one after another.
  std::span<const BlockPatterns::Pattern> patterns(std::uint32_t top_digit) const {
    return rotations_[top_digit].patterns;
  }

 private:
  struct Rotation {
    std::vector<Table> digits;
    std::vector<BlockPatterns::Pattern> patterns;
  };

  const BlockLayout& layout_;
  std::vector<Rotation> rotations_;  // by the top digit
};

class BlockRelation {
 public:
  struct Neighbour {
    Block block = 0;
    BlockPatterns::Pattern pattern = 0;
  };

  // Throws BlocksTooCostly once it and the patterns take more than `most_bytes`.
  BlockRelation(const BlockLayout& layout, const Diagrams& diagrams, BlockPatterns& patterns,
                const BlockRotations& turns,
                const std::vector<const SymbolicTransition*>& transitions,
                std::uint64_t most_bytes);

  // Those whose patterns are cheapest come first.
  std::span<const Neighbour> of(Block block) const {
    return {neighbours_.data() + begins_[block], neighbours_.data() + begins_[block + 1]};
  }
  std::size_t size() const { return neighbours_.size(); }
  // These two take one of the neighbours above, and no copy of it.
  std::size_t number_of(const Neighbour& neighbour) const {
    return &neighbour - neighbours_.data();
  }
  // For BlockRotations, unless it is 0.
  std::uint32_t top_digit(const Neighbour& neighbour) const {
    return top_digits_.size() == 0 ? 0 : top_digits_[number_of(neighbour)];
  }

 private:
  ZeroedArray<std::uint32_t> begins_;
  ZeroedArray<Neighbour> neighbours_;
  ZeroedArray<std::uint32_t> top_digits_;  // only in a quotient
};

}  // namespace settle::engine
