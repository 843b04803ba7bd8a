#include "checker/exhaustion/space/orbit_space.h"

#include <cassert>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/tuning.h"
#include "core/base/vector_unit.h"

namespace settle::engine {
namespace {

using Index = std::uint32_t;

constexpr std::size_t lanes = 8;

// What the elements of a group make of each value of one chunk.
struct ChunkShares {
  std::uint64_t inverse = 0;  // as the chunk has it
  std::uint64_t size = 0;
  const Index* rows = nullptr;  // by value, then by element
};

// Replaces each index by its least image. The indices are independent, so their loads overlap.
FOR_EACH_VECTOR_UNIT
void to_least_images(std::span<Node> indices, std::span<const ChunkShares> chunks,
                     std::size_t elements) {
  __extension__ using Wide = unsigned __int128;
  using Lanes [[gnu::vector_size(32), gnu::aligned(4), gnu::may_alias]] = Index;
  std::array<const Index*, std::tuple_size_v<Chunks::Split>> rows;
  for (Node& index : indices) {
    // Most groups have at most two vectors of elements, which are summed as the rows are found.
    Lanes low{};
    Lanes high{};
    Node rest = index;
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      const auto above = static_cast<Node>(Wide{rest} * chunks[i].inverse >> 64);
      const Node value = std::exchange(rest, above) - above * chunks[i].size;
      rows[i] = chunks[i].rows + value * elements;
      low += *reinterpret_cast<const Lanes*>(rows[i]);
      high += *reinterpret_cast<const Lanes*>(rows[i] + (elements > lanes ? lanes : 0));
    }
    Lanes least = low < high ? low : high;
    for (std::size_t element = 2 * lanes; element < elements; element += lanes) {
      Lanes sum{};
      for (std::size_t i = 0; i < chunks.size(); ++i)
        sum += *reinterpret_cast<const Lanes*>(rows[i] + element);
      least = sum < least ? sum : least;
    }
    Lanes other = __builtin_shufflevector(least, least, 4, 5, 6, 7, 0, 1, 2, 3);
    least = other < least ? other : least;
    other = __builtin_shufflevector(least, least, 2, 3, 0, 1, 6, 7, 4, 5);
    least = other < least ? other : least;
    other = __builtin_shufflevector(least, least, 1, 0, 3, 2, 5, 4, 7, 6);
    index = (other < least ? other : least)[0];
  }
}

// Replaces each member of a set by the number of those before it.
FOR_EACH_VECTOR_UNIT
void to_ranks(std::span<Node> members, const std::uint64_t* words, const Index* before_word) {
  for (Node& member : members) {
    assert((words[member / 64] >> member % 64 & 1) != 0);
    member = before_word[member / 64] +
             std::popcount(words[member / 64] & ((std::uint64_t{1} << member % 64) - 1));
  }
}

// Marks each index first + i whose image, base + shares[i], is smaller, so that it is not least.
FOR_EACH_VECTOR_UNIT
void mark_those_above(Index first, Index base, const Index* __restrict shares,
                      Index* __restrict marks, Index count) {
  for (Index i = 0; i < count; ++i) marks[i] |= base + shares[i] < first + i ? 1 : 0;
}

// The images of an index under the elements of a group. Each is the sum of a share from each chunk.
class Images {
 public:
  Images(const Indexing& indexing, const std::vector<Symmetry>& group)
      : chunks_(Chunks::of(indexing, chunk_size_for(indexing, group.size())).value()),
        elements_(group.size()),
        padded_((elements_ + lanes - 1) / lanes * lanes) {
    for (const Chunks::Chunk& chunk : chunks_.all()) {
      CountedVector<Index> shares(padded_);
      for (int level = chunk.first; level < chunk.last; ++level)
        shares = with_cell(shares, indexing, indexing.cell_at(level), group);
      rows_.push_back({chunk.inverse, chunk.size, shares.data()});
      shares_.push_back(std::move(shares));
    }
  }

  const Chunks& chunks() const { return chunks_; }
  std::size_t elements() const { return elements_; }
  // What each element makes of one value of a chunk.
  const Index* row(std::size_t chunk, Node value) const { return &shares_[chunk][value * padded_]; }

  void to_least(std::span<Node> indices) const { to_least_images(indices, rows_, padded_); }

  void list(Node index, std::vector<Index>& images) const {
    Chunks::Split split;
    chunks_.split(index, split);
    images.assign(elements_, 0);
    for (std::size_t i = 0; i < shares_.size(); ++i)
      std::transform(images.begin(), images.end(), row(i, split[i]), images.begin(), std::plus());
  }

 private:
  // Larger chunks are fewer, and serve while their rows stay in the cache and are soon filled.
  static std::uint64_t chunk_size_for(const Indexing& indexing, std::size_t elements) {
    const bool is_large = indexing.configurations() > tuning::small_product;
    return is_large && elements <= 2 * lanes ? 1024 : 256;
  }

  // The padding repeats the first element.
  CountedVector<Index> with_cell(const CountedVector<Index>& shares, const Indexing& indexing,
                                 int cell, const std::vector<Symmetry>& group) const {
    const Node digits = indexing[cell].size;
    std::vector<Index> own;
    for (Node digit = 0; digit < digits; ++digit) {
      for (std::size_t i = 0; i < padded_; ++i) {
        const Symmetry& element = group[i < elements_ ? i : 0];
        own.push_back(
            static_cast<Index>(element.digits[cell][digit] * indexing[element.cells[cell]].stride));
      }
    }
    CountedVector<Index> longer(shares.size() * digits);
    for (Node value = 0; value < longer.size() / padded_; ++value) {
      std::transform(&shares[value / digits * padded_], &shares[value / digits * padded_] + padded_,
                     &own[value % digits * padded_], &longer[value * padded_], std::plus());
    }
    return longer;
  }

  Chunks chunks_;
  std::size_t elements_;
  std::size_t padded_;
  std::vector<CountedVector<Index>> shares_;  // by chunk, then by its value, then by element
  std::vector<ChunkShares> rows_;
};

// Finds the indices that are the least of their orbits. It fixes one chunk after another, from the
// most significant on, and follows only the elements that may still give a smaller image.
class LeastIndices {
 public:
  LeastIndices(const Images& images, Node size) : images_(images), found_(size) {
    const auto& chunks = images.chunks().all();
    below_.emplace_back(images.elements());
    strides_.push_back(1);
    for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
      std::vector<Index> most(images.elements());
      for (Node value = 0; value < chunks[chunk].size; ++value) {
        for (std::size_t i = 0; i < most.size(); ++i)
          most[i] = std::max(most[i], images.row(chunk, value)[i]);
      }
      std::transform(most.begin(), most.end(), below_.back().begin(), most.begin(), std::plus());
      below_.push_back(std::move(most));
      strides_.push_back(strides_.back() * chunks[chunk].size);
    }
    for (std::size_t i = 0; i < images.elements(); ++i) {
      for (Node value = 0; value < strides_[1]; ++value)
        last_shares_.push_back(images.row(0, value)[i]);
    }
  }

  NodeSet find(Context& context) && {
    const std::size_t chunks = strides_.size() - 1;
    std::vector<Partial> all;
    for (Index element = 0; element < images_.elements(); ++element) all.push_back({element});
    context.begin_pass("finding the orbits", found_.size());
    const Node tasks = chunks == 1 ? 1 : images_.chunks().all().back().size;
    context.parallel_for(tasks, [&](Node value, int /*worker*/) {
      Scratch scratch{std::vector<std::vector<Partial>>(chunks), std::vector<Index>(strides_[1])};
      chunks == 1 ? finish(0, all, scratch) : fix(chunks - 1, value, 0, all, scratch);
      context.advance(found_.size() / tasks);
    });
    return std::move(found_);
  }

 private:
  // An element, and what the chunks so far add to its image.
  struct Partial {
    Index element = 0;
    Index image = 0;
  };
  struct Scratch {
    std::vector<std::vector<Partial>> partials;  // by chunk
    std::vector<Index> marks;
  };

  void fix(std::size_t chunk, Node value, Node first, const std::vector<Partial>& partials,
           Scratch& scratch) {
    first += value * strides_[chunk];
    std::vector<Partial>& left = scratch.partials[chunk];
    left.clear();
    const Index* const row = images_.row(chunk, value);
    for (auto [element, image] : partials) {
      image += row[element];
      if (image + below_[chunk][element] < first) return;
      if (image < first + strides_[chunk]) left.push_back({element, image});
    }
    if (chunk == 1) return finish(first, left, scratch);
    for (Node next = 0; next * strides_[chunk - 1] < strides_[chunk]; ++next)
      fix(chunk - 1, next, first, left, scratch);
  }

  void finish(Node first, const std::vector<Partial>& partials, Scratch& scratch) {
    const auto count = static_cast<Index>(strides_[1]);
    std::ranges::fill(scratch.marks, 0);
    for (const auto [element, image] : partials) {
      mark_those_above(static_cast<Index>(first), image, &last_shares_[Node{element} * count],
                       scratch.marks.data(), count);
    }
    for (Node begin = first, end = 0; begin < first + count; begin = end) {
      end = std::min(first + count, begin / 64 * 64 + 64);
      std::uint64_t bits = 0;
      for (Node index = begin; index < end; ++index)
        bits |= std::uint64_t{scratch.marks[index - first] ^ 1} << index % 64;
      if (bits != 0) std::atomic_ref(found_.words()[begin / 64]).fetch_or(bits);
    }
  }

  const Images& images_;
  std::vector<Node> strides_;              // by chunk, and the size of the product
  std::vector<std::vector<Index>> below_;  // the most that the chunks below one add, by element
  CountedVector<Index> last_shares_;       // of chunk 0: by element, then by its value
  NodeSet found_;
};

class OrbitSpace final : public Space {
 public:
  OrbitSpace(IndexedSpace& whole, const std::vector<Symmetry>& group)
      : Space(whole.basis()),
        whole_(whole),
        images_(indexing(), group),
        least_(LeastIndices(images_, whole.size()).find(context())),
        ranks_(whole.size() / 64 + 1) {
    representatives_.reserve(least_.count());
    for (Node word = 0; word < ranks_.size(); ++word) {
      if (least_.words()[word] != 0) ranks_[word] = static_cast<Index>(representatives_.size());
      for (std::uint64_t rest = least_.words()[word]; rest != 0; rest &= rest - 1)
        representatives_.push_back(static_cast<Index>(64 * word + std::countr_zero(rest)));
    }
  }

  Node size() const override { return representatives_.size(); }
  void decode(Node node, Digits& digits) const override {
    whole_.decode(representatives_[node], digits);
  }
  Node locate(const Digits& digits) const override {
    Node node = whole_.locate(digits);
    to_orbits({&node, 1});
    return node;
  }

  std::uint64_t weight(Node node) const override {
    thread_local std::vector<Index> images;
    images_.list(representatives_[node], images);
    assert(std::ranges::min(images) == representatives_[node]);
    assert(images.size() % std::ranges::count(images, representatives_[node]) == 0);  // Lagrange
    return images.size() / std::ranges::count(images, representatives_[node]);
  }

  NodeSet select(Term condition) override {
    if (condition == false_term || condition == true_term || !whole_.has_diagram(condition))
      return Space::select(condition);
    const NodeSet everywhere = whole_.select(condition);
    NodeSet set(size());
    for (Node node = 0; node < size(); ++node) {
      const Index index = representatives_[node];
      set.words()[node / 64] |= (everywhere.words()[index / 64] >> index % 64 & 1) << node % 64;
    }
    return set;
  }

  NodeFunction function_of(Term term) override {
    return [this, value = whole_.function_of(term)](Node node) {
      return value(representatives_[node]);
    };
  }

  Graph graph(const StepRules& rules) override {
    const Graph all = whole_.graph(rules);
    if (table_.size() == 0 && is_table_worthwhile(all)) fill_table();
    const Index* const table = table_.size() == 0 ? nullptr : table_.data();
    return derived(all, size(), [this, table](const Expander& expand, Node node) -> Steps& {
      Steps& steps = expand(representatives_[node]);
      if (table == nullptr) {
        to_orbits(steps.targets());
      } else {
        for (Node& target : steps.targets()) target = table[target];
      }
      return steps;
    });
  }

 private:
  void to_orbits(std::span<Node> indices) const {
    images_.to_least(indices);
    to_ranks(indices, least_.words(), ranks_.data());
  }

  // Filling the table costs about 100 images for each configuration. Without it, each edge costs
  // the images under the whole group and about 24 more.
  bool is_table_worthwhile(const Graph& all) const {
    if (2 * sizeof(Index) * whole_.size() > context().memory_left()) return false;
    const Expander expand = all.expander(Coins::adversarial);
    Node edges = 0;
    try {
      for (Node i = 0; i < tuning::orbit_samples; ++i)
        edges += expand(representatives_[(mix(i, 0) >> 16) % size()]).size;
    } catch (const Unfinished&) {
      return true;  // one has too many steps, but it may be out of reach
    }
    return edges * size() * (24 + images_.elements()) > 100 * tuning::orbit_samples * whole_.size();
  }

  void fill_table() {
    ZeroedArray<Index> table(whole_.size());
    context().begin_pass("a table of orbits", size());
    for_each_range(size(), context(), [&](Node begin, Node end, int /*worker*/) {
      std::vector<Index> images;
      for (Node node = begin; node < end; ++node) {
        images_.list(representatives_[node], images);
        for (const Index image : images) table[image] = static_cast<Index>(node);
      }
    });
    table_ = std::move(table);
  }

  IndexedSpace& whole_;
  Images images_;
  NodeSet least_;
  ZeroedArray<Index> ranks_;  // for each word of least_ that has a member, how many come before it
  CountedVector<Index> representatives_;
  ZeroedArray<Index> table_;
};

}  // namespace

std::unique_ptr<Space> orbit_space(IndexedSpace& whole, const std::vector<Symmetry>& group) {
  return std::make_unique<OrbitSpace>(whole, group);
}

}  // namespace settle::engine
