#include "checker/exhaustion/blocks/block_relation.h"

#include <algorithm>
#include <cassert>
#include <limits>
#include <numeric>

namespace settle::engine {
namespace {

using Shifts = std::vector<BlockPatterns::Shift>;

// The pattern of some transitions in each block, as a decision diagram over the outer part.
class PatternDiagram {
 public:
  PatternDiagram(const BlockLayout& layout, const Diagrams& diagrams, BlockPatterns& patterns,
                 const Shifts& shifts, const std::function<void(std::uint64_t)>& charge)
      : layout_(layout), diagrams_(diagrams), patterns_(patterns) {
    Known known;
    root_ = build(shifts, 0, known, charge);
  }

  // About how many stored blocks there are in which some transition starts.
  std::uint64_t count() const {
    return static_cast<std::uint64_t>(share_of(root_) * layout_.blocks);
  }
  // Calls visit(block, pattern) for those from `begin` to `end`.
  template <class Visit>
  void for_each(Node begin, Node end, const Visit& visit) const {
    walk(root_, 0, 0, begin, end, visit);
  }

 private:
  using Known = std::map<Shifts, std::uint32_t>;
  struct Vertex {
    int level = 0;
    std::uint32_t data = 0;  // where its children begin or, at the inner level, the pattern
    double share = 0;        // of the blocks, that have a pattern
  };

  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  double share_of(std::uint32_t at) const { return at == none ? 0 : vertices_[at].share; }

  // In a quotient, the top level has just one digit.
  Node digits_at(int level) const {
    const Indexing::Place& place = layout_.place(level);
    return std::min(place.size, layout_.nodes() / place.stride);
  }

  std::uint32_t build(const Shifts& shifts, int from_level, Known& known,
                      const std::function<void(std::uint64_t)>& charge) {
    if (shifts.empty()) return none;
    if (const auto found = known.find(shifts); found != known.end()) return found->second;
    Vertex vertex{layout_.inner_level};
    for (const auto& shift : shifts)
      vertex.level = std::clamp(diagrams_.level(shift.guard), from_level, vertex.level);
    if (vertex.level == layout_.inner_level) {
      vertex.data = patterns_.of(shifts);
      vertex.share = 1;
    } else {
      vertex.data = static_cast<std::uint32_t>(children_.size());
      children_.resize(children_.size() + digits_at(vertex.level));
      for (Node digit = 0; digit < digits_at(vertex.level); ++digit) {
        Shifts left;
        for (const auto [distance, guard] : shifts) {
          const Diagram below = diagrams_.child(guard, vertex.level, digit);
          if (below != Diagrams::nowhere) left.push_back({distance, below});
        }
        const std::uint32_t child = build(left, vertex.level + 1, known, charge);
        children_[vertex.data + digit] = child;
        vertex.share += share_of(child) / static_cast<double>(digits_at(vertex.level));
      }
    }
    charge(sizeof(BlockPatterns::Shift) * shifts.size());
    vertices_.push_back(vertex);
    return known[shifts] = static_cast<std::uint32_t>(vertices_.size() - 1);
  }

  // The blocks from `begin` to `end` lie below this vertex, which covers those from `first` on.
  template <class Visit>
  void walk(std::uint32_t at, int level, Node first, Node begin, Node end,
            const Visit& visit) const {
    if (at == none) return;
    const Vertex vertex = vertices_[at];
    if (vertex.level == layout_.inner_level) {
      for (Node block = begin; block < end; ++block) visit(static_cast<Block>(block), vertex.data);
      return;
    }
    const Node stride = layout_.place(level).stride / layout_.bits;
    Node digit = begin == first ? 0 : (begin - first) / stride;
    for (first += digit * stride; first < end; first += stride, ++digit) {
      walk(vertex.level == level ? children_[vertex.data + digit] : at, level + 1, first,
           std::max(begin, first), std::min(end, first + stride), visit);
    }
  }

  const BlockLayout& layout_;
  const Diagrams& diagrams_;
  BlockPatterns& patterns_;
  std::vector<Vertex> vertices_;
  std::vector<std::uint32_t> children_;
  std::uint32_t root_ = none;
};

// The transitions of one actor that add the same distance to the block number. Actors are kept
// apart so that each pattern depends on few outer cells.
struct Bundle {
  bool turns = false;   // it changes the top digit
  bool shifts = false;  // it changes the inner part
  int actor = 0;
  std::int64_t distance = 0;

  friend auto operator<=>(const Bundle&, const Bundle&) = default;
};

std::map<Bundle, Shifts> bundles_of(const BlockLayout& layout,
                                    const std::vector<const SymbolicTransition*>& transitions) {
  std::map<Bundle, Shifts> bundles;
  for (const SymbolicTransition* transition : transitions) {
    Bundle bundle{.actor = transition->movers.front().actor};
    std::int64_t inner = 0;
    for (const auto [level, amount] : transition->changes) {
      const auto stride = static_cast<std::int64_t>(layout.place(level).stride);
      if (level >= layout.inner_level) {
        inner += amount * stride;
        continue;
      }
      bundle.distance += amount * (stride / static_cast<std::int64_t>(layout.bits));
      bundle.turns = bundle.turns || layout.place(level).stride >= layout.nodes();
    }
    bundle.shifts = inner != 0;
    bundles[bundle].push_back({inner, transition->guard});
  }
  return bundles;
}

}  // namespace

BlockRotations::BlockRotations(const BlockLayout& layout, BlockPatterns& patterns,
                               const Symmetry* rotation)
    : layout_(layout) {
  if (rotation == nullptr) return;
  const Indexing& indexing = layout.indexing;
  rotations_.resize(layout.place(0).size);
  Symmetry power = *rotation;
  for (std::size_t done = 1; done < rotations_.size(); ++done, power = power.then(*rotation)) {
    const Table& top = power.digits[indexing.cell_at(0)];
    Rotation& turn = rotations_[std::find(top.begin(), top.end(), 0) - top.begin()];
    turn.digits = power.digits;
    for (int level = layout.inner_level; level < indexing.cells(); ++level) {
      const Table& images = power.digits[indexing.cell_at(level)];
      if (!std::is_sorted(images.begin(), images.end()))
        turn.patterns.push_back(patterns.of_renaming(level, images));
    }
  }
}

std::pair<Block, std::uint32_t> BlockRotations::stored(Node block) const {
  if (block < layout_.blocks) return {block, 0};
  const Node top_digit = block / layout_.blocks;
  Node image = 0;
  for (int level = layout_.inner_level; level-- > 1;) {
    const Indexing::Place& place = layout_.place(level);
    image += rotations_[top_digit].digits[layout_.indexing.cell_at(level)][block % place.size] *
             place.stride;
    block /= place.size;
  }
  return {image / layout_.bits, top_digit};
}

BlockRelation::BlockRelation(const BlockLayout& layout, const Diagrams& diagrams,
                             BlockPatterns& patterns, const BlockRotations& turns,
                             const std::vector<const SymbolicTransition*>& transitions,
                             std::uint64_t most_bytes)
    : begins_(layout.blocks + 2) {
  std::uint64_t bytes = 0;
  const std::function<void(std::uint64_t)> charge = [&](std::uint64_t more) {
    constexpr int bits_between_polls = 16;
    if ((bytes + more) >> bits_between_polls != bytes >> bits_between_polls) layout.context.poll();
    if ((bytes += more) + patterns.bytes() > most_bytes) throw BlocksTooCostly();
  };
  std::vector<std::pair<std::int64_t, PatternDiagram>> bundles;
  for (const auto& [bundle, shifts] : bundles_of(layout, transitions)) {
    bundles.emplace_back(bundle.distance,
                         PatternDiagram(layout, diagrams, patterns, shifts, charge));
    charge((sizeof(Neighbour) + (turns.empty() ? 0 : sizeof(std::uint32_t))) *
           bundles.back().second.count());
  }
  layout.for_each_run([&](Block begin, Block end) {
    for (const auto& bundle : bundles) {
      bundle.second.for_each(begin, end, [&](Block block, BlockPatterns::Pattern /*pattern*/) {
        ++begins_[block + 2];
      });
    }
  });
  std::partial_sum(begins_.data(), begins_.data() + begins_.size(), begins_.data());
  neighbours_ = ZeroedArray<Neighbour>(begins_[layout.blocks + 1]);
  if (!turns.empty()) top_digits_ = ZeroedArray<std::uint32_t>(neighbours_.size());
  layout.for_each_run([&](Block begin, Block end) {
    for (const auto& bundle : bundles) {
      bundle.second.for_each(begin, end, [&](Block block, BlockPatterns::Pattern pattern) {
        const auto [target, top_digit] = turns.stored(block + bundle.first);
        assert(target < layout.blocks);
        if (top_digit != 0) top_digits_[begins_[block + 1]] = top_digit;
        neighbours_[begins_[block + 1]++] = {target, pattern};
      });
    }
  });
}

}  // namespace settle::engine
