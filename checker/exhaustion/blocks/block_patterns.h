// The edges between two blocks, as shifts and masks.
//
// What a transition does within a block depends only on what is left of its guard once the outer
// part is known. So most pairs of blocks share their pattern of edges with many others.
#pragma once

#include <array>
#include <map>
#include <unordered_map>

#include "checker/exhaustion/blocks/block_set.h"
#include "core/base/hash.h"
#include "core/model/diagram.h"

namespace settle::engine {

class BlockPatterns {
 public:
  using Pattern = std::uint32_t;
  // An edge from each node in the guard to the node `distance` further on. The guard reads only the
  // inner part.
  struct Shift {
    std::int64_t distance = 0;
    Diagram guard = Diagrams::nowhere;

    friend auto operator<=>(const Shift&, const Shift&) = default;
  };

  BlockPatterns(const BlockLayout& layout, const Diagrams& diagrams)
      : layout_(layout), diagrams_(diagrams) {}

  Pattern of(std::vector<Shift> shifts);
  // The edges that change the digit at one inner level into its image.
  Pattern of_renaming(int level, const Table& images);

  // It lasts until a pattern is added.
  BlockEdges edges(Pattern pattern, const std::uint64_t* targets) const {
    return {lines_[pattern], &begins_[pattern * (layout_.lines + 1)], edges_.data(),
            masks_.front().data(), targets};
  }
  std::uint64_t bytes() const;

 private:
  using Bits = std::vector<std::uint64_t>;
  using Line = std::array<std::uint64_t, words_in_line>;

  const Bits& bits_of(Diagram guard, int level);
  std::uint32_t number_of(const Line& mask);
  Pattern add(const std::map<std::int64_t, Bits>& masks_by_distance);

  const BlockLayout& layout_;
  const Diagrams& diagrams_;
  CountedVector<LineSet> lines_;
  CountedVector<std::uint32_t> begins_;
  CountedVector<LineEdges> edges_;
  CountedVector<Line> masks_;
  std::unordered_map<Line, std::uint32_t, WordsHash> mask_numbers_;
  std::unordered_map<std::uint64_t, Bits> bits_;  // by the diagram and the level
  std::uint64_t bytes_of_bits_ = 0;
  std::map<std::vector<Shift>, Pattern> known_;
};

}  // namespace settle::engine
