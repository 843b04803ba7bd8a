#include "checker/exhaustion/space/multiset_space.h"

#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/space/meeting_graph.h"
#include "checker/exhaustion/steps/local_moves.h"
#include "core/base/supervision.h"

namespace settle::engine {
namespace {

// The sizes of the cells of one member.
std::vector<int> cell_sizes_of_a_member(const Instance& instance) {
  std::vector<int> sizes;
  for (const Cell& cell : instance.cells()) {
    if (cell.owner == 0) sizes.push_back(static_cast<int>(cell.domain.size()));
  }
  return sizes;
}

class MultisetSpace final : public Space {
 public:
  explicit MultisetSpace(const SpaceBasis& basis)
      : Space(basis),
        sizes_(cell_sizes_of_a_member(model().instance())),
        numbering_(model().instance().network().size(),
                   std::accumulate(sizes_.begin(), sizes_.end(), 1, std::multiplies())) {
    for (int state = 0; state < numbering_.states(); ++state) {
      int rest = state;
      for (const int size : sizes_) digits_.push_back(std::exchange(rest, rest / size) % size);
    }
  }

  Node size() const override { return numbering_.size(); }

  bool has_wide_weights() const override { return indexing().configurations() >= 0x1p64L; }
  Count wide_weight(Node node) const override {
    return Count::of_digits(orders_of(node).get_str());
  }

  std::uint64_t weight(Node node) const override {
    assert(!has_wide_weights());
    const Members& members = members_of(node);
    std::uint64_t orders = 1;
    for (int i = 0, alike = 0; i < numbering_.members(); ++i) {
      alike = i > 0 && members[i] == members[i - 1] ? alike + 1 : 1;
      orders = alike == 1 ? orders * (i + 1)
                          : orders / alike * (i + 1) + orders % alike * (i + 1) / alike;
    }
    return orders;
  }

  // Of a set with most of the nodes, it counts the others.
  Count count(const NodeSet& set) const override {
    mpz_class all;
    mpz_ui_pow_ui(all.get_mpz_t(), numbering_.states(), numbering_.members());
    const mpz_class total = set.count() > size() / 2 ? all - orders_in(~set) : orders_in(set);
    return Count::of_digits(total.get_str());
  }

  void decode(Node node, Digits& digits) const override { spell(members_of(node), digits); }

  Node locate(const Digits& digits) const override {
    Members members(numbering_.members());
    for (int i = 0; i < numbering_.members(); ++i) members[i] = state_of(digits, i);
    std::ranges::sort(members);
    return numbering_.number_of(members);
  }

  bool repeats_earlier_actor(int actor, const Digits& digits) const override {
    return actor > 0 && state_of(digits, actor) == state_of(digits, actor - 1);
  }

  // Claims ask for one condition and its negation again and again, so the last one is kept.
  NodeSet select(Term condition) override {
    if (model().terms().is_constant(condition)) return Space::select(condition);
    if (const TermNode node = model().terms()[condition];
        node.op == Op::equal && node.b == false_term)
      return ~select(node.a);
    if (condition == selected_.first) return selected_.second;
    if (numbering_.members() > 2 && is_about_pairs(condition) &&
        select_among(condition, with_two_states()).empty())
      return NodeSet(size());
    selected_ = {condition, Space::select(condition)};
    return selected_.second;
  }

  Graph graph(const StepRules& rules) override {
    std::optional<Graph>& known = graphs_[rules.picks_uniformly ? 1 : 0];
    if (known) return *known;
    const MarkLayout marks = layout({.picks_uniformly = rules.picks_uniformly});
    LocalMoves local;
    const auto meetings = [&](int a, int b) { return meetings_of({a, b}, marks, local); };
    return known.emplace(meeting_graph(numbering_, meetings, rules.picks_uniformly,
                                       marks.programs(), basis().marks.only(0)));
  }

 private:
  using Members = MultisetNumbering::Members;

  // The multinomial coefficient of its counts.
  mpz_class orders_of(Node node) const {
    const Members& members = members_of(node);
    mpz_class orders = 1;
    mpz_class places;
    for (auto first = members.begin(); first != members.end();) {
      const auto end = std::upper_bound(first, members.end(), *first);
      mpz_bin_uiui(places.get_mpz_t(), end - members.begin(), end - first);
      orders *= places;
      first = end;
    }
    return orders;
  }

  mpz_class orders_in(const NodeSet& set) const {
    PerWorker<mpz_class> sums(context());
    const bool are_wide = has_wide_weights();
    for_each_node(set, "counting", context(), [&](Node node, int worker) {
      if (are_wide) {
        sums[worker] += orders_of(node);
      } else {
        sums[worker] += weight(node);
      }
    });
    mpz_class total;
    sums.for_each([&](const mpz_class& sum) { total += sum; });
    return total;
  }

  // They last until this thread asks again.
  const Members& members_of(Node node) const {
    thread_local Members members;
    if (std::ssize(members) != numbering_.members() || members.back() >= numbering_.states())
      members.assign(numbering_.members(), 0);
    numbering_.move_to(node, members);
    return members;
  }

  ColumnReader columns_of(std::span<const Node> nodes) const override {
    thread_local std::vector<int> states;  // by member, and then by node
    states.resize(numbering_.members() * Routine::batch);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      int* column = states.data();
      for (const int state : members_of(nodes[i]))
        std::exchange(column, column + Routine::batch)[i] = state;
    }
    return [this, count = nodes.size()](int cell, std::int64_t* digits) {
      const std::size_t cells = sizes_.size();
      const int* const column = &states[cell / cells * Routine::batch];
      const std::int64_t* const digit_of = &digits_[cell % cells];
      for (std::size_t i = 0; i < count; ++i) digits[i] = digit_of[column[i] * cells];
    };
  }

  // Whether it is a disjunction of terms that each read two members at most, as the condition for
  // an error in a meeting is. If that holds anywhere, it holds at a node with just two states.
  bool is_about_pairs(Term condition) const {
    const Terms& terms = model().terms();
    const auto is_part = [&](Term term) { return terms[term].op != Op::either; };
    return std::ranges::all_of(terms.subterms({&condition, 1}, is_part), [&](Term term) {
      if (!is_part(term)) return true;
      std::set<std::size_t> readers;
      for (const Term input : terms.inputs({&term, 1}))
        readers.insert(terms.input_of(input).index / sizes_.size());
      return readers.size() <= 2;
    });
  }

  CountedVector<Node> with_two_states() const {
    CountedVector<Node> nodes;
    Members members;
    for (int high = 0; high < numbering_.states(); ++high) {
      for (int low = 0; low <= high; ++low) {
        members.assign(numbering_.members(), high);
        for (int& state : members) {
          state = low;
          nodes.push_back(numbering_.number_of(members));
        }
      }
    }
    return nodes;
  }

  void spell(std::span<const int> states, Digits& digits) const {
    digits.resize(states.size() * sizes_.size());
    auto out = digits.begin();
    for (const int state : states) {
      for (std::size_t i = 0; i < sizes_.size(); ++i) *out++ = digits_[state * sizes_.size() + i];
    }
  }

  int state_of(const Digits& digits, Process p) const {
    std::int64_t state = 0;
    for (std::size_t i = sizes_.size(); i-- > 0;)
      state = state * sizes_[i] + digits[p * sizes_.size() + i];
    return static_cast<int>(state);
  }

  // Evaluates the meeting of processes 0 and 1. All other members get the responder's state, so
  // that any evaluation error belongs to this pair.
  std::vector<Meeting> meetings_of(MultisetNumbering::Pair pair, const MarkLayout& marks,
                                   LocalMoves& local) const {
    Supervision::tick(64 * static_cast<std::uint64_t>(numbering_.members()));
    std::vector<int> states(numbering_.members(), pair[1]);
    states[0] = pair[0];
    Digits digits;
    spell(states, digits);
    local.fill(marks, indexing(), 0, digits);
    std::vector<Meeting> meetings;
    for (const Moves::Outcome& outcome : local.moves.outcomes) {
      if (model().instance().protocol().actions[outcome.action].partner != 1) continue;
      Digits after = digits;
      for (const auto [cell, digit] : local.moves.writes_of(outcome)) after[cell] = digit;
      MultisetNumbering::Pair result{state_of(after, 0), state_of(after, 1)};
      std::ranges::sort(result);
      if (outcome.first) meetings.emplace_back();
      meetings.back()[result] += outcome.probability;
    }
    return meetings;
  }

  std::vector<int> sizes_;
  MultisetNumbering numbering_;
  Digits digits_;  // of each state in turn
  std::pair<Term, NodeSet> selected_{false_term, {}};
  std::array<std::optional<Graph>, 2> graphs_;  // the second is for the uniform scheduler
};

}  // namespace

std::unique_ptr<Space> multiset_space(const SpaceBasis& basis) {
  return std::make_unique<MultisetSpace>(basis);
}

}  // namespace settle::engine
