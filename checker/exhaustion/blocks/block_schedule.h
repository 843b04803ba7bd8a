// An order in which threads can update blocks in place.
//
// The blocks are cut into tiles, and the tiles are put into waves: a tile comes after every earlier
// tile that it has an edge with, in either direction. The tiles of one wave can be updated at once,
// and the result is just that of one thread that goes through all blocks in order.
#pragma once

#include <algorithm>

#include "checker/exhaustion/blocks/block_set.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

class BlockSchedule {
 public:
  // for_each_neighbour(block, visit) calls visit(other) for each block that an update of it reads.
  template <class Neighbours>
  BlockSchedule(const BlockLayout& layout, const Neighbours& for_each_neighbour)
      : context_(layout.context) {
    // A tile is all the values of some outer cells, so that most edges stay within it.
    const Node wanted_tiles = tuning::tiles_per_thread * context_.threads();
    for (int level = layout.inner_level; level-- > 0;) {
      const Node longer = tile_length_ * layout.place(level).size;
      if (layout.blocks / longer < wanted_tiles) break;
      tile_length_ = static_cast<Block>(longer);
    }
    tiles_ = layout.blocks / tile_length_;
    if (context_.threads() == 1) return;

    std::vector<std::uint32_t> wave_of(tiles_);
    std::vector<Block> later;
    for (Block tile = 0; tile < tiles_; ++tile) {
      later.clear();
      for (Block block = tile * tile_length_; block < (tile + 1) * tile_length_; ++block) {
        for_each_neighbour(block, [&](Block neighbour) {
          if (neighbour - tile * tile_length_ < tile_length_) return;
          const Block other = neighbour / tile_length_;
          if (other < tile) wave_of[tile] = std::max(wave_of[tile], wave_of[other] + 1);
          if (other > tile) later.push_back(other);
        });
      }
      for (const Block other : later) wave_of[other] = std::max(wave_of[other], wave_of[tile] + 1);
      waves_.resize(std::max<std::size_t>(waves_.size(), wave_of[tile] + 1));
      waves_[wave_of[tile]].push_back(tile);
    }
  }

  // Whether the waves have too few tiles to keep the threads busy.
  bool is_narrow() const { return 2 * waves_.size() * context_.threads() > tiles_; }

  using Visit = std::function<void(Block begin, Block end, int worker)>;
  // Visits every tile. With `descending`, the blocks of a tile must be taken from the last on.
  // `expected_work` decides whether threads are worth their cost.
  void in_place(bool descending, std::uint64_t expected_work, const Visit& visit) const {
    const auto visit_tile = [&](Block tile, int worker) {
      visit(tile * tile_length_, (tile + 1) * tile_length_, worker);
    };
    if (waves_.empty() || expected_work / waves_.size() < tuning_of(context_).shared_block_work) {
      for (Block i = 0; i < tiles_; ++i) visit_tile(descending ? tiles_ - 1 - i : i, 0);
      return;
    }
    for (std::size_t i = 0; i < waves_.size(); ++i) {
      const std::vector<Block>& wave = waves_[descending ? waves_.size() - 1 - i : i];
      context_.parallel_for(wave.size(), [&](Node k, int worker) { visit_tile(wave[k], worker); });
    }
  }

  // For a pass that writes no block which it reads.
  void in_any_order(std::uint64_t expected_work, const Visit& visit) const {
    if (expected_work < tuning_of(context_).shared_block_work)
      return visit(0, tiles_ * tile_length_, 0);
    const Node runs = std::min<Node>(tiles_, Node{32} * context_.threads());
    context_.parallel_for(runs, [&](Node run, int worker) {
      const auto begin_of = [&](Node i) {
        return static_cast<Block>(tiles_ * i / runs) * tile_length_;
      };
      visit(begin_of(run), begin_of(run + 1), worker);
    });
  }

 private:
  const Context& context_;
  Block tile_length_ = 1;
  Block tiles_ = 0;
  std::vector<std::vector<Block>> waves_;
};

}  // namespace settle::engine
