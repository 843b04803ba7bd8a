#include "checker/exhaustion/chance/round_table.h"

#include <array>
#include <bit>
#include <cmath>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// The subsets of a set of bits, numbered by the positions of their members in it.
class SubsetNumbers {
 public:
  static const SubsetNumbers& shared() {
    static const SubsetNumbers numbers;
    return numbers;
  }

  // Bits outside the set are ignored. The set lies within so many bytes.
  Node number_of(std::uint64_t bits, std::uint64_t set, int bytes) const {
    Node number = 0;
    for (Node scale = 1; bytes-- > 0; bits >>= 8, set >>= 8) {
      number += of_bytes_[set % 256][bits % 256] * scale;
      scale *= of_bytes_[set % 256][255] + 1;
    }
    return number;
  }

  static std::uint64_t subset(Node number, std::uint64_t set) {
    std::uint64_t bits = 0;
    for (; set != 0; set &= set - 1, number /= 2) bits |= (set & -set) * (number % 2);
    return bits;
  }

 private:
  SubsetNumbers() {
    for (unsigned set = 1; set < 256; ++set) {
      for (unsigned bits = 0; bits < 256; ++bits) {
        const unsigned higher = of_bytes_[set / 2][bits / 2];
        of_bytes_[set][bits] =
            static_cast<std::uint8_t>(set % 2 == 0 ? higher : 2 * higher + bits % 2);
      }
    }
  }

  std::array<std::array<std::uint8_t, 256>, 256> of_bytes_{};
};

}  // namespace

class alignas(apart) RoundTable::Stepper {
 public:
  Stepper(const RoundTable& table, const Graph& base, Coins coins, bool widened)
      : table_(table), expand_(base.expander(coins)), widened_(widened) {}

  Steps& expand(Node pair) {
    if (pair == 0) return steps_ = {};
    // The pairs of one node often come one after another.
    if (pair < first_ || pair > last_) enter(table_.base_of(pair));
    const std::uint64_t enabled = base_->enabled.bits();
    const std::uint64_t waited =
        SubsetNumbers::subset((pair == first_ ? last_ : pair) - first_, enabled);
    steps_.size = 0;
    if (!widened_ || first_ == last_) {
      add_edges(0, base_->size, waited);
    } else if (pair == first_) {
      add_widening(last_);
    } else {
      add_widened_choices(pair, waited);
    }
    steps_ = {base_->enabled, steps_.size, targets_.data(), moved_.data()};
    steps_.joined = base_->joined;
    if (base_->first == nullptr) return steps_;
    steps_.first = firsts_.data();
    steps_.probability = probabilities_.data();
    return steps_;
  }

 private:
  void enter(Node node) {
    base_ = &expand_(node);
    first_ = table_.places_[node].first_pair;
    last_ = first_ + table_.pairs_of(node) - 1;
    choice_ends_.clear();
    for (std::size_t end = 0; widened_ && end < base_->size;)
      choice_ends_.push_back(end = base_->end_of_choice(end));
    if (const std::size_t most = base_->size + MarkSet::inline_marks; most > targets_.size()) {
      targets_ = ZeroedArray<Node>(2 * most);
      moved_ = ZeroedArray<MarkSet>(2 * most);
      firsts_ = ZeroedArray<bool>(2 * most);
      probabilities_ = ZeroedArray<double>(2 * most);
    }
  }

  void add_widened_choices(Node pair, std::uint64_t waited) {
    const MarkSet others = base_->enabled - MarkSet::of_bits(waited);
    std::size_t begin = 0;
    for (const std::size_t end : choice_ends_) {
      if ((base_->moved[begin].bits() & others.bits()) == 0) add_edges(begin, end, waited);
      begin = end;
    }
    for (Node missing = last_ - pair; missing != 0; missing &= missing - 1)
      add_widening(pair + (missing & -missing));
  }

  void add_widening(Node pair) {
    const std::size_t at = steps_.size++;
    targets_[at] = pair;
    moved_[at] = {};
    firsts_[at] = true;
    probabilities_[at] = 1;
  }

  void add_edges(std::size_t begin, std::size_t end, std::uint64_t waited) {
    const std::size_t at = std::exchange(steps_.size, steps_.size + end - begin);
    const Place* const places = table_.places_.data();
    const RoundSymmetry* const symmetry = table_.symmetry_;
    const Node* const base_targets = base_->target;
    const MarkSet* const base_moved = base_->moved;
    const int bytes = table_.bytes_;
    Node* targets = &targets_[at];
    MarkSet* moved = &moved_[at];
    for (std::size_t i = begin; i < end; ++i) {
      const Place place = places[base_targets[i]];
      std::uint64_t left = waited & ~(*moved++ = base_moved[i]).bits();
      if (symmetry != nullptr) left = symmetry->renamed(left, place.element);
      *targets++ = place.first_pair + numbers_.number_of(left, place.enabled, bytes);
    }
    if (base_->first == nullptr) return;
    std::copy(base_->first + begin, base_->first + end, &firsts_[at]);
    std::copy(base_->probability + begin, base_->probability + end, &probabilities_[at]);
  }

  const RoundTable& table_;
  const SubsetNumbers& numbers_ = SubsetNumbers::shared();
  Expander expand_;
  bool widened_;
  // Of the last base node.
  const Steps* base_ = nullptr;
  Node first_ = 0;
  Node last_ = 0;
  CountedVector<std::size_t> choice_ends_;
  ZeroedArray<Node> targets_;
  ZeroedArray<MarkSet> moved_;
  ZeroedArray<bool> firsts_;
  ZeroedArray<double> probabilities_;
  Steps steps_;
};

std::unique_ptr<RoundTable> RoundTable::of(const Graph& base, const NodeSet& waiting,
                                           const RoundSymmetry* symmetry, Context& context) {
  std::unique_ptr<RoundTable> table(new RoundTable(base.size, symmetry));
  PerWorker<Expander> expanders = expanders_of(base, Coins::adversarial, context);
  // By the number of enabled constraints: the nodes, and their edges.
  using Census = std::array<std::pair<Node, Node>, MarkSet::inline_marks + 1>;
  PerWorker<Census> censuses(context);
  const NodeSet representatives =
      keep_if(waiting, "the steps", context, [&](Node node, int worker) {
        if (symmetry != nullptr && symmetry->representative_of(node) != node) return false;
        const Steps& steps = expanders[worker](node);
        table->places_[node].enabled = steps.enabled.bits();
        auto& [nodes, edges] = censuses[worker][steps.enabled.count()];
        ++nodes;
        edges += steps.size;
        return true;
      });
  double pairs = 1;
  double base_edges = 0;
  censuses.for_each([&](const Census& census) {
    for (int enabled = 0; enabled < std::ssize(census); ++enabled) {
      pairs += std::ldexp(census[enabled].first, enabled);
      base_edges += static_cast<double>(census[enabled].second);
      table->edges_ += std::ldexp(census[enabled].second, enabled);
    }
  });
  if (pairs > base_edges * static_cast<double>(tuning_of(context).round_pairs_per_edge) ||
      pairs >= 0x1p32)
    return nullptr;
  context.begin_pass("a table of rounds", 0);
  table->number_pairs(representatives, waiting, static_cast<Node>(pairs));
  return table;
}

void RoundTable::number_pairs(const NodeSet& representatives, const NodeSet& waiting, Node pairs) {
  firsts_ = NodeSet(pairs);
  Node next = 1;
  representatives.for_each([&](Node node) {
    before_.resize(next / 64 + 1, static_cast<std::uint32_t>(representatives_.size()));
    representatives_.push_back(node);
    firsts_.set(next);
    places_[node].first_pair =
        static_cast<std::uint32_t>(std::exchange(next, next + pairs_of(node)));
    while (places_[node].enabled >> 4 * bytes_ >> 4 * bytes_ != 0) ++bytes_;
  });
  before_.resize(pairs / 64 + 1, static_cast<std::uint32_t>(representatives_.size()));
  if (symmetry_ == nullptr) return;
  waiting.for_each([&](Node node) {
    const Place& own = places_[symmetry_->representative_of(node)];
    places_[node] = {own.enabled, own.first_pair, symmetry_->element_of(node)};
  });
}

Node RoundTable::base_of(Node pair) const {
  const int in_word = std::popcount(firsts_.words()[pair / 64] << (63 - pair % 64));
  return representatives_[before_[pair / 64] + in_word - 1];
}

NodeSet RoundTable::at_zero(const NodeSet& base_nodes) const {
  NodeSet pairs(firsts_.size());
  for (const Node node : representatives_) {
    if (base_nodes.test(node)) pairs.set(places_[node].first_pair);
  }
  return pairs;
}

NodeSet RoundTable::lift(const NodeSet& base_nodes) const {
  NodeSet pairs(firsts_.size());
  for (const Node node : representatives_) {
    if (base_nodes.test(node)) pairs.fill(places_[node].first_pair, pairs_of(node));
  }
  return pairs;
}

Graph RoundTable::graph(const Graph& base, bool widened) const {
  return {firsts_.size(), base.programs, [this, base, widened](Coins coins) -> Expander {
            return [stepper = std::make_shared<Stepper>(*this, base, coins, widened)](
                       Node pair) -> Steps& { return stepper->expand(pair); };
          }};
}

}  // namespace settle::engine
