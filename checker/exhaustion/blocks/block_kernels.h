// The loops over the bits of one block, compiled for several kinds of vector unit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace settle::engine {

// A block is stored in lines of 512 bits.
inline constexpr std::size_t words_in_line = 8;
inline constexpr std::size_t bits_in_line = 64 * words_in_line;
inline constexpr std::size_t most_lines = 64;

using LineSet = std::uint64_t;  // a bit for each line of a block

// Edges of one length from the nodes of one line into some block.
struct LineEdges {
  std::uint32_t mask = 0;  // the line that says which nodes have such an edge, among all masks
  // Where, in that block, the edge from the line's first node would end.
  std::int16_t word = 0;
  std::uint16_t bit = 0;
};

// The edges from one block into another, and the members of some set in that other block.
struct BlockEdges {
  LineSet lines = 0;                      // those that have edges
  const std::uint32_t* begins = nullptr;  // for each line and one more, where its edges begin
  const LineEdges* edges = nullptr;
  const std::uint64_t* masks = nullptr;
  const std::uint64_t* targets = nullptr;  // the line before it and the one after can be read too
  const std::uint64_t* ignored = nullptr;  // if it is given, the edges of these nodes do not count
};

// Every block is aligned to a line.
struct BlockKernels {
  // The best that this processor can run.
  static const BlockKernels& best();
  // All that it can run.
  static std::span<const BlockKernels> supported();

  // Sets `out` to the bits of `a` that are not in `b`, which may be null. Returns the lines that
  // are not empty.
  LineSet (*copy_without)(std::uint64_t* out, const std::uint64_t* a, const std::uint64_t* b,
                          std::size_t lines);
  // These set `out`, which may be `a`, to `a` without or with the bits of `b`, and count its bits.
  using Change = std::uint32_t (*)(std::uint64_t* out, const std::uint64_t* a,
                                   const std::uint64_t* b, std::size_t lines);
  Change count_without;
  Change count_with;
  // Takes the nodes with an edge to a target out of `nodes`. `lines` are those that are not empty,
  // before and afterwards. Returns about how many LineEdges it went through.
  std::uint64_t (*drop_predecessors)(std::uint64_t* nodes, LineSet& lines, const BlockEdges& into);
  // Whether one of the nodes has an edge to a target. No node is ignored.
  bool (*has_predecessor)(const std::uint64_t* nodes, const BlockEdges& into);
};

}  // namespace settle::engine
