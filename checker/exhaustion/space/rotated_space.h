// The quotient by a rotation of values, whose nodes are the indices with a top digit of 0.
//
// Only terms that the rotation keeps may be selected or evaluated.
#pragma once

#include <cassert>

#include "checker/exhaustion/space/indexed_space.h"
#include "core/model/symmetry.h"

namespace settle::engine {

// The rotation must be a top_rotation. The space needs no memory.
class RotatedSpace final : public Space {
 public:
  RotatedSpace(IndexedSpace& whole, const Symmetry& rotation)
      : Space(whole.basis()),
        whole_(whole),
        rotation_(rotation),
        chunks_(Chunks::of(indexing()).value()),
        top_(indexing().at_level(0)),
        shares_(top_.size) {
    Symmetry power = rotation;
    for (Node turns = 1; turns < top_.size; ++turns, power = power.then(rotation)) {
      const Table& top_digits = power.digits[indexing().cell_at(0)];
      add_shares(power,
                 shares_[std::find(top_digits.begin(), top_digits.end(), 0) - top_digits.begin()]);
    }
  }

  Node size() const override { return top_.stride; }
  Count count(const NodeSet& set) const override { return set.count() * top_.size; }
  std::uint64_t weight(Node /*node*/) const override { return top_.size; }
  void decode(Node node, Digits& digits) const override { whole_.decode(node, digits); }
  Node locate(const Digits& digits) const override {
    return representative_of(whole_.locate(digits));
  }
  NodeSet select(Term condition) override { return whole_.select_below(condition, size()); }
  NodeFunction function_of(Term term) override { return whole_.function_of(term); }

  Graph graph(const StepRules& rules) override {
    return renumbered(whole_.graph(rules), size(), std::identity(),
                      [this](Node index) { return representative_of(index); });
  }

  bool has_blocks() const override { return true; }

 private:
  const Symmetry* rotation() const override { return &rotation_; }

  // For each chunk and each of its values, what it adds to the index of the image.
  void add_shares(const Symmetry& symmetry, std::vector<Node>& shares) const {
    for (const Chunks::Chunk& chunk : chunks_.all()) {
      for (Node value = 0; value < chunk.size; ++value) {
        Node& share = shares.emplace_back();
        Node rest = value;
        for (int level = chunk.last; level-- > chunk.first;) {
          const int cell = indexing().cell_at(level);
          share += symmetry.digits[cell][rest % indexing()[cell].size] * indexing()[cell].stride;
          rest /= indexing()[cell].size;
        }
      }
    }
  }

  Node representative_of(Node index) const {
    if (index < top_.stride) return index;
    Chunks::Split split;
    chunks_.split(index, split);
    const Node* shares = shares_[index < 2 * top_.stride ? 1 : index / top_.stride].data();
    const std::uint32_t* digit = split.data();
    Node image = 0;
    for (const Chunks::Chunk& chunk : chunks_.all()) {
      image += shares[*digit++];
      shares += chunk.size;
    }
    assert(image < top_.stride);
    return image;
  }

  IndexedSpace& whole_;
  Symmetry rotation_;
  Chunks chunks_;
  Indexing::Place top_;
  std::vector<std::vector<Node>> shares_;  // by the digit of the top cell
};

}  // namespace settle::engine
