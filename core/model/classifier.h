// Tables that tell, from a configuration's index, the values that some terms have there.
//
// The index is cut into a few chunks, each the digits of several cells. A classifier is a decision
// diagram that reads a chunk at a time, and only the chunks that matter to it.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/model/diagram.h"

namespace settle {

class Chunks {
 public:
  static constexpr std::uint64_t max_index = std::uint64_t{1} << 40;
  static constexpr std::uint64_t max_size = std::uint64_t{1} << 20;

  // The levels [first, last) of the indexing.
  struct Chunk {
    int first = 0, last = 0;
    std::uint64_t size = 1;
    std::uint64_t inverse = 0;  // 2^64 / size, rounded up
  };
  using Split = std::array<std::uint32_t, 41>;  // the last is always 0

  // There is no result if the product is past max_index, or some cell past max_size. A chunk of
  // several cells has at most `wanted_size` values.
  static std::optional<Chunks> of(const Indexing& indexing, std::uint64_t wanted_size = 256);

  const std::vector<Chunk>& all() const { return chunks_; }  // the least significant first

  void split(std::uint64_t index, Split& digits) const {
    __extension__ using Wide = unsigned __int128;
    digits.back() = 0;
    std::uint32_t* digit = digits.data();
    for (const Chunk& chunk : chunks_) {
      const auto rest = static_cast<std::uint64_t>(Wide{index} * chunk.inverse >> 64);
      *digit++ = static_cast<std::uint32_t>(index - rest * chunk.size);
      index = rest;
    }
    assert(index == 0 || chunks_.empty());
  }

 private:
  std::vector<Chunk> chunks_;
};

class Classifier {
 public:
  // Sorts the configurations into classes, within each of which all the terms are constant.
  // `found` gets one member of each class, in the order of their numbers. There is no result if
  // the tables would be too large.
  static std::optional<Classifier> build(Diagrams& diagrams, const Indexing& indexing,
                                         const Chunks& chunks, std::span<const Term> terms,
                                         const std::function<void(const Digits&)>& found);

  std::uint32_t classify(const Chunks::Split& digits) const {
    std::uint32_t place = 0;
    for (const std::uint32_t chunk : reads_) place = table_[place + digits[chunk]];
    return place;
  }

 private:
  friend class Classifiers;

  std::vector<std::uint32_t> reads_;
  std::vector<std::uint32_t> table_;  // where to go on, or after the last chunk the class
  std::size_t last_rows_ = 0;         // where the classes begin in it
};

// Several classifiers in one table, with their classes numbered through. Each is padded to the same
// number of reads, so that a loop over them has no branch to guess.
class Classifiers {
 public:
  // Each comes with the number that its class 0 gets. A null classifier has just one class.
  explicit Classifiers(const std::vector<std::pair<const Classifier*, std::uint32_t>>& parts);

  // The class that one of them gives.
  std::uint32_t classify(std::size_t which, const Chunks::Split& digits) const {
    const std::uint32_t* const plan = &plan_[which * (depth_ + 1)];
    std::uint32_t place = plan[0];
    for (std::size_t i = 1; i <= depth_; ++i) place = table_[place + digits[plan[i]]];
    return place;
  }

  // Calls visit(class) for each classifier in turn.
  template <class Visit>
  void classify(const Chunks::Split& digits, const Visit& visit) const {
    switch (depth_) {
      case 1:
        return run(digits, visit, std::integral_constant<std::size_t, 1>());
      case 2:
        return run(digits, visit, std::integral_constant<std::size_t, 2>());
      case 3:
        return run(digits, visit, std::integral_constant<std::size_t, 3>());
      case 4:
        return run(digits, visit, std::integral_constant<std::size_t, 4>());
      default:
        return run(digits, visit, depth_);
    }
  }

 private:
  template <class Visit, class Depth>
  void run(const Chunks::Split& digits, const Visit& visit, Depth depth) const {
    const std::uint32_t* const table = table_.data();
    const std::uint32_t* const end = plan_.data() + plan_.size();
    for (const std::uint32_t* plan = plan_.data(); plan != end; plan += depth + 1) {
      std::uint32_t place = plan[0];
      for (std::size_t i = 1; i <= depth; ++i) place = table[place + digits[plan[i]]];
      visit(place);
    }
  }

  std::size_t depth_ = 1;
  std::vector<std::uint32_t> plan_;  // for each, where it starts and the chunks that it reads
  std::vector<std::uint32_t> table_;
};

}  // namespace settle
