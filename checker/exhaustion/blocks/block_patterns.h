// The edges between two blocks, as shifts and masks.
//
// What a transition does within a block depends only on what is left of its guard once the outer
// part is known. So most pairs of blocks share their pattern of edges with many others.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <map>
#include <unordered_map>
#include <utility>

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

  Pattern of(std::vector<Shift> shifts) {
    std::sort(shifts.begin(), shifts.end());
    if (const auto known = known_.find(shifts); known != known_.end()) return known->second;
    std::map<std::int64_t, Bits> masks;
    for (const auto [distance, guard] : shifts) {
      Bits& mask = masks.try_emplace(distance, layout_.words()).first->second;
      const Bits& bits = bits_of(guard, layout_.inner_level);
      for (Node i = 0; 64 * i < layout_.bits; ++i) mask[i] |= bits[i];
    }
    const Pattern pattern = known_[std::move(shifts)] = add(masks);
    if (masks.size() == 1) return pattern;
    Bits sources(layout_.words());
    for (const auto& [distance, mask] : masks)
      std::ranges::transform(sources, mask, sources.begin(), std::bit_or());
    const auto [entry, added] = loops_.try_emplace(sources);
    if (added) entry->second = add({{0, sources}});
    into_full_[pattern] = entry->second;
    return pattern;
  }

  // One that does the same if every node of the other block is a target, with just one edge from
  // each node.
  Pattern into_full(Pattern pattern) const { return into_full_[pattern]; }

  // The edges that change the digit at one inner level into its image.
  Pattern of_renaming(int level, const Table& images) {
    const Indexing::Place& place = layout_.place(level);
    std::map<std::int64_t, Bits> masks;
    for (Node run = 0; run * place.stride < layout_.bits; ++run) {
      const Node digit = run % place.size;
      const auto distance = static_cast<std::int64_t>((images[digit] - digit) * place.stride);
      Bits& mask = masks.try_emplace(distance, layout_.words()).first->second;
      for (Node node = run * place.stride; node < (run + 1) * place.stride; ++node)
        mask[node / 64] |= std::uint64_t{1} << node % 64;
    }
    return add(masks);
  }

  // It lasts until a pattern is added.
  BlockEdges edges(Pattern pattern, const std::uint64_t* targets) const {
    return {lines_[pattern], &begins_[pattern * (layout_.lines + 1)], edges_.data(),
            masks_.front().data(), targets};
  }
  std::uint64_t bytes() const {
    return sizeof(LineEdges) * edges_.size() + 3 * sizeof(Line) * masks_.size() + bytes_of_bits_;
  }

 private:
  using Bits = std::vector<std::uint64_t>;
  using Line = std::array<std::uint64_t, words_in_line>;

  // The guard's truth table over the levels from this one on, followed by a spare word.
  const Bits& bits_of(Diagram guard, int level) {
    const std::uint64_t key = std::uint64_t{guard} << 32 | level;
    if (const auto known = bits_.find(key); known != bits_.end()) return known->second;
    if (level == layout_.indexing.cells()) return bits_[key] = {guard};
    const Indexing::Place& place = layout_.place(level);
    Bits bits(place.size * place.stride / 64 + 2);
    for (Node digit = 0; digit < place.size; ++digit) {
      const Diagram below = diagrams_.child(guard, level, digit);
      if (below == Diagrams::nowhere) continue;
      const Bits& part = bits_of(below, level + 1);
      std::uint64_t* const to = &bits[digit * place.stride / 64];
      const Node shift = digit * place.stride % 64;
      for (Node i = 0; 64 * i < place.stride; ++i) {
        to[i] |= part[i] << shift;
        to[i + 1] |= part[i] >> 1 >> (63 - shift);
      }
    }
    bytes_of_bits_ += 8 * bits.size();
    return bits_[key] = std::move(bits);
  }

  std::uint32_t number_of(const Line& mask) {
    const auto [entry, added] = mask_numbers_.try_emplace(mask, masks_.size());
    if (added) masks_.push_back(mask);
    return entry->second;
  }

  Pattern add(const std::map<std::int64_t, Bits>& masks_by_distance) {
    LineSet lines = 0;
    for (std::size_t line = 0; line < layout_.lines; ++line) {
      begins_.push_back(static_cast<std::uint32_t>(edges_.size()));
      for (const auto& [distance, bits] : masks_by_distance) {
        Line mask;
        std::copy_n(&bits[line * words_in_line], words_in_line, mask.begin());
        if (mask == Line()) continue;
        const auto end = static_cast<std::int64_t>(line * bits_in_line) + distance;
        assert(std::cmp_less(end, layout_.bits) && end > -std::int64_t{bits_in_line});
        edges_.push_back({number_of(mask), static_cast<std::int16_t>(end >> 6),
                          static_cast<std::uint16_t>(end & 63)});
        lines |= LineSet{1} << line;
      }
    }
    begins_.push_back(static_cast<std::uint32_t>(edges_.size()));
    lines_.push_back(lines);
    return into_full_.emplace_back(lines_.size() - 1);
  }

  const BlockLayout& layout_;
  const Diagrams& diagrams_;
  CountedVector<LineSet> lines_;
  CountedVector<Pattern> into_full_;
  CountedVector<std::uint32_t> begins_;
  CountedVector<LineEdges> edges_;
  CountedVector<Line> masks_;
  std::unordered_map<Line, std::uint32_t, WordsHash> mask_numbers_;
  std::unordered_map<std::uint64_t, Bits> bits_;  // by the diagram and the level
  std::uint64_t bytes_of_bits_ = 0;
  std::map<std::vector<Shift>, Pattern> known_;
  std::unordered_map<Bits, Pattern, WordsHash> loops_;  // by the nodes that have one
};

}  // namespace settle::engine
