// The loops over blocks, on each vector unit that this processor has, against their definition.
#include "checker/exhaustion/blocks/block_kernels.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "checker/exhaustion/blocks/block_set.h"

namespace settle::engine {
namespace {

constexpr std::size_t drawn_lines = 3;
constexpr std::int64_t drawn_bits = drawn_lines * bits_in_line;

bool bit_at(const std::uint64_t* words, std::int64_t bit) {
  return (words[bit >> 6] >> (bit & 63) & 1) != 0;
}

BlockBuffer random_block(std::mt19937_64& random) {
  BlockBuffer block;
  for (std::size_t i = 0; i < drawn_lines * words_in_line; ++i) {
    const std::uint64_t half = random();
    block.words()[i] = half & random();
  }
  return block;
}

TEST(BlockKernels, DropJustTheNodesWithAnEdgeToATarget) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    BlockBuffer nodes = random_block(random);
    BlockBuffer targets = random_block(random);
    BlockBuffer masks = random_block(random);
    BlockBuffer ignored = random_block(random);
    const std::int64_t distance = static_cast<std::int64_t>(random() % 1023) - 511;
    std::vector<LineEdges> edges;
    for (std::uint32_t line = 0; line < drawn_lines; ++line) {
      const std::int64_t end = std::int64_t{line} * 512 + distance;
      edges.push_back(
          {line, static_cast<std::int16_t>(end >> 6), static_cast<std::uint16_t>(end & 63)});
    }
    const std::uint32_t begins[] = {0, 1, 2, 3};
    const bool ignores = round % 2 == 0;
    const BlockEdges into{0b111,         begins,          edges.data(),
                          masks.words(), targets.words(), ignores ? ignored.words() : nullptr};
    for (const BlockKernels& kernels : BlockKernels::supported()) {
      BlockBuffer left;
      LineSet lines = kernels.copy_without(left.words(), nodes.words(), nullptr, drawn_lines);
      kernels.drop_predecessors(left.words(), lines, into);
      EXPECT_EQ(lines, kernels.copy_without(left.words(), left.words(), nullptr, drawn_lines));
      std::uint32_t dropped = 0;
      for (std::int64_t node = 0; node < drawn_bits; ++node) {
        const bool leads_on = bit_at(masks.words(), node) &&
                              bit_at(targets.words(), node + distance) &&
                              !(ignores && bit_at(ignored.words(), node));
        ASSERT_EQ(bit_at(left.words(), node), bit_at(nodes.words(), node) && !leads_on) << distance;
        dropped += bit_at(nodes.words(), node) && leads_on ? 1 : 0;
      }
      if (!ignores) {
        EXPECT_EQ(kernels.has_predecessor(nodes.words(), into), dropped != 0);
        EXPECT_FALSE(kernels.has_predecessor(left.words(), into));
      }
      BlockBuffer rest;
      EXPECT_EQ(kernels.count_without(rest.words(), nodes.words(), left.words(), drawn_lines),
                dropped);
      kernels.count_with(rest.words(), rest.words(), left.words(), drawn_lines);
      EXPECT_EQ(kernels.copy_without(left.words(), nodes.words(), rest.words(), drawn_lines), 0);
    }
  }
}

}  // namespace
}  // namespace settle::engine
