#include "checker/exhaustion/space/meeting_graph.h"

#include <bit>
#include <memory>
#include <set>

#include "checker/runtime/memory.h"

namespace settle::engine {
namespace {

// What each pair of states a <= b does, whichever of them is the initiator.
struct MeetingTable {
  struct Outcome {
    MultisetNumbering::Change change;
    double probability = 1;
    bool first = true;  // it starts a choice of the daemon
  };
  struct Entry {
    std::size_t begin = 0;  // of its outcomes
    std::uint32_t size = 0;
    int busy_orders = 0;  // in how many of their orders the two can do something
  };
  using States = CountedVector<std::uint64_t>;  // as bits

  MeetingTable(int state_count, const MeetingsOf& meetings_of, bool is_uniform)
      : states(state_count),
        words((states + 63) / 64),
        uniform(is_uniform),
        entries(std::size_t(states) * states),
        busy_with_itself(words),
        busy_with_higher(words),
        higher_partners(std::size_t(states) * words) {
    const auto insert = [](std::uint64_t* set, int state) {
      set[state / 64] |= std::uint64_t{1} << state % 64;
    };
    for (int a = 0; a < states; ++a) {
      if (add(a, a, meetings_of)) insert(busy_with_itself.data(), a);
      for (int b = a + 1; b < states; ++b) {
        if (!add(a, b, meetings_of)) continue;
        insert(busy_with_higher.data(), a);
        insert(&higher_partners[std::size_t(a) * words], b);
      }
    }
  }

  // Says whether the two can do something.
  bool add(int a, int b, const MeetingsOf& meetings_of) {
    Entry& entry = entries[a * states + b];
    const std::vector<Meeting> idle{{{{a, b}, 1}}};
    std::vector<Meeting> meetings;
    for (const auto& [initiator, responder] : std::set<MultisetNumbering::Pair>{{a, b}, {b, a}}) {
      const std::vector<Meeting> own = meetings_of(initiator, responder);
      if (own == idle) continue;
      meetings.insert(meetings.end(), own.begin(), own.end());
      ++entry.busy_orders;
    }
    for (; uniform && meetings.size() > 1; meetings.pop_back()) {
      for (const auto& [after, probability] : meetings.back()) meetings[0][after] += probability;
    }
    entry.begin = outcomes.size();
    for (const Meeting& meeting : std::set(meetings.begin(), meetings.end())) {
      bool first = true;
      for (const auto& [after, probability] : meeting)
        outcomes.push_back({{{a, b}, after}, probability, std::exchange(first, false)});
    }
    entry.size = static_cast<std::uint32_t>(outcomes.size() - entry.begin);
    most_outcomes = std::max<std::size_t>(most_outcomes, entry.size);
    return entry.size > 0;
  }

  int states;
  int words;  // of a set of states
  bool uniform;
  CountedVector<Entry> entries;
  CountedVector<Outcome> outcomes;
  std::size_t most_outcomes = 0;  // of one entry
  States busy_with_itself;
  States busy_with_higher;
  States higher_partners;  // a set for each state
};

class alignas(apart) MeetingExpander {
 public:
  MeetingExpander(const MultisetNumbering& numbering, std::shared_ptr<const MeetingTable> table,
                  MarkSet mover, Coins coins)
      : numbering_(numbering),
        table_(std::move(table)),
        mover_(mover),
        keeps_choices_(coins == Coins::random),
        pairs_(numbering.members() * (numbering.members() - 1)),
        members_(numbering.members()),
        counts_(numbering.states()),
        present_(table_->words),
        repeated_(table_->words),
        targets_(pairs_ / 2 * table_->most_outcomes + 1),
        marks_(targets_.size()),
        firsts_(targets_.size()),
        probabilities_(targets_.size()) {}

  [[gnu::flatten]] Steps& expand(Node node) {
    count_members(node);
    numbering_.sum_up(counts_, sums_);
    const std::size_t size = !keeps_choices_   ? list_edges<Detail::targets>(node)
                             : table_->uniform ? list_edges<Detail::joined_choices>(node)
                                               : list_edges<Detail::choices>(node);
    std::fill_n(marks_.data(), size, mover_);
    steps_ = {mover_, size, targets_.data(), marks_.data()};
    if (!keeps_choices_) return steps_;
    steps_.first = firsts_.data();
    steps_.probability = probabilities_.data();
    if (!table_->uniform) return steps_;
    std::fill_n(firsts_.data(), size, false);
    firsts_[0] = true;
    steps_.joined = pairs_;
    return steps_;
  }

 private:
  enum class Detail { targets, choices, joined_choices };

  void count_members(Node node) {
    int* const counts = counts_.data();
    std::uint64_t* const present = present_.data();
    std::uint64_t* const repeated = repeated_.data();
    for (const int state : members_) counts[state] = 0;
    const int highest = members_.back();
    numbering_.move_to(node, members_);
    // The members ascend, so the words of the sets are finished one after another.
    auto member = members_.cbegin();
    for (int word = 0; word <= std::max(highest, members_.back()) / 64; ++word) {
      std::uint64_t once = 0;
      std::uint64_t twice = 0;
      for (; member != members_.cend() && *member < 64 * (word + 1); ++member) {
        const std::uint64_t bit = std::uint64_t{1} << (*member & 63);
        twice |= once & bit;
        once |= bit;
        ++counts[*member];
      }
      present[word] = once;
      repeated[word] = twice;
    }
  }

  // Calls visit(state) for each state in both sets.
  template <class Visit>
  void for_each_in(const std::uint64_t* some, const MeetingTable::States& others,
                   const Visit& visit) const {
    for (int word = 0, words = table_->words; word < words; ++word) {
      for (std::uint64_t rest = some[word] & others[word]; rest != 0; rest &= rest - 1)
        visit(64 * word + std::countr_zero(rest));
    }
  }

  // Returns how many there are. One edge stands for all the pairs that can do nothing.
  template <Detail detail>
  std::size_t list_edges(Node node) {
    const MeetingTable& table = *table_;
    const MeetingTable::Outcome* const outcomes = table.outcomes.data();
    const Node* const sums = sums_.data();
    const int* const counts = counts_.data();
    Node* const targets = targets_.data();
    bool* const firsts = firsts_.data();
    double* const probabilities = probabilities_.data();
    const double share = 1.0 / pairs_;
    std::size_t size = 0;
    int idle_pairs = pairs_;
    const auto meet = [&](const MeetingTable::Entry& entry, int ways) {
      idle_pairs -= ways * entry.busy_orders;
      const MeetingTable::Outcome* outcome = outcomes + entry.begin;
      const std::size_t end = size + entry.size;
      do {
        targets[size] = node + outcome->change.gain(sums);
        if constexpr (detail == Detail::choices) {
          firsts[size] = outcome->first;
          probabilities[size] = outcome->probability;
        } else if constexpr (detail == Detail::joined_choices) {
          probabilities[size] = outcome->probability * (ways * share);
        }
        ++outcome;
      } while (++size < end);
    };
    for_each_in(table.busy_with_itself.data(), repeated_, [&](int a) {
      meet(table.entries[a * table.states + a], counts[a] * (counts[a] - 1));
    });
    for_each_in(table.busy_with_higher.data(), present_, [&](int a) {
      const MeetingTable::Entry* const entries = &table.entries[std::size_t(a) * table.states];
      for_each_in(&table.higher_partners[std::size_t(a) * table.words], present_,
                  [&](int b) { meet(entries[b], counts[a] * counts[b]); });
    });
    targets[size] = node;
    firsts[size] = true;
    probabilities[size] = detail == Detail::joined_choices ? idle_pairs * share : 1;
    return size + (idle_pairs > 0 ? 1 : 0);
  }

  const MultisetNumbering& numbering_;
  std::shared_ptr<const MeetingTable> table_;
  MarkSet mover_;
  bool keeps_choices_;
  int pairs_;  // of an initiator and a responder
  // Of the last node.
  MultisetNumbering::Members members_;
  CountedVector<int> counts_;      // by state
  MeetingTable::States present_;   // those that some member has
  MeetingTable::States repeated_;  // those that several have
  MultisetNumbering::PrefixSums sums_;
  ZeroedArray<Node> targets_;
  ZeroedArray<MarkSet> marks_;
  ZeroedArray<bool> firsts_;
  ZeroedArray<double> probabilities_;
  Steps steps_;
};

}  // namespace

Graph meeting_graph(const MultisetNumbering& numbering, const MeetingsOf& meetings_of, bool uniform,
                    MarkSet programs, MarkSet mover) {
  const auto table = std::make_shared<const MeetingTable>(numbering.states(), meetings_of, uniform);
  return {numbering.size(), programs, [&numbering, table, mover](Coins coins) -> Expander {
            return [state = std::make_shared<MeetingExpander>(numbering, table, mover, coins)](
                       Node node) -> Steps& { return state->expand(node); };
          }};
}

}  // namespace settle::engine
