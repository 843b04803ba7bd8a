#include "checker/exhaustion/space/meeting_graph.h"

#include <bit>
#include <memory>
#include <set>

#include "checker/runtime/memory.h"

namespace settle::engine {
namespace {

// What each pair of states a <= b does, whichever of them is the initiator. The meetings that
// surely change nothing are left out.
struct MeetingTable {
  struct Outcome {
    MultisetNumbering::Change change;
    double probability = 1;
    bool first = true;  // it starts a choice of the daemon
  };
  struct Entry {
    std::size_t begin = 0;  // of its outcomes
    std::uint32_t size = 0;
    int busy = 0;  // how many meetings they come from, counting both orders of two states
  };
  // Sets of the states b >= a, for one a and 64 states.
  struct Partners {
    std::uint64_t busy = 0;
    std::uint64_t idle = 0;
  };

  MeetingTable(int state_count, const MeetingsOf& meetings_of, bool is_uniform)
      : states(state_count),
        words((states + 63) / 64),
        uniform(is_uniform),
        entries(std::size_t(states) * states),
        partners(std::size_t(states) * words) {
    for (int a = 0; a < states; ++a) {
      for (int b = a; b < states; ++b) {
        std::vector<Meeting> meetings = meetings_of(a, b);
        if (a != b) std::ranges::move(meetings_of(b, a), std::back_inserter(meetings));
        add({a, b}, std::move(meetings));
      }
    }
  }

  void add(MultisetNumbering::Pair pair, std::vector<Meeting> meetings) {
    const auto is_idle = [&](const Meeting& meeting) {
      return meeting.size() == 1 && meeting.contains(pair);
    };
    Partners& of_first = partners[pair[0] * words + pair[1] / 64];
    const std::uint64_t second = std::uint64_t{1} << pair[1] % 64;
    if (std::erase_if(meetings, is_idle) > 0) of_first.idle |= second;
    if (meetings.empty()) return;
    of_first.busy |= second;
    Entry& entry = entries[pair[0] * states + pair[1]];
    entry = {outcomes.size(), 0, static_cast<int>(meetings.size())};
    for (; uniform && meetings.size() > 1; meetings.pop_back()) {
      for (const auto& [after, probability] : meetings.back()) meetings[0][after] += probability;
    }
    for (const Meeting& meeting : std::set(meetings.begin(), meetings.end())) {
      bool first = true;
      for (const auto& [after, probability] : meeting)
        outcomes.push_back({{pair, after}, probability, std::exchange(first, false)});
    }
    entry.size = static_cast<std::uint32_t>(outcomes.size() - entry.begin);
    most_outcomes = std::max<std::size_t>(most_outcomes, entry.size);
  }

  int states;
  int words;
  bool uniform;
  CountedVector<Entry> entries;
  CountedVector<Partners> partners;
  CountedVector<Outcome> outcomes;
  std::size_t most_outcomes = 0;  // of one entry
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

  Steps& expand(Node node) {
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
    for (const int state : members_) counts_[state] = 0;
    numbering_.move_to(node, members_);
    std::ranges::fill(present_, 0);
    // The members ascend, so the words of the sets are finished one after another.
    std::uint64_t present = 0;
    std::uint64_t repeated = 0;
    unsigned earlier = ~0U;
    int alike = 0;
    for (const unsigned state : members_) {
      if (state / 64 != earlier / 64) present = repeated = 0;
      const int repeats = state == std::exchange(earlier, state) ? 1 : 0;
      counts_[state] = alike = alike * repeats + 1;
      present_[state / 64] = present |= std::uint64_t{1} << state % 64;
      repeated_[state / 64] = repeated |= std::uint64_t(repeats) << state % 64;
    }
  }

  // Calls visit(a, b) for each two states a <= b that can meet and do something. Says whether some
  // meeting does nothing.
  template <class Visit>
  bool for_each_busy_pair(const Visit& visit) const {
    const int words = table_->words;
    std::uint64_t idle = 0;
    for (int own = 0; own < words; ++own) {
      for (std::uint64_t rest = present_[own]; rest != 0; rest &= rest - 1) {
        const int a = 64 * own + std::countr_zero(rest);
        for (int word = own; word < words; ++word) {
          const std::uint64_t others =
              word == own ? rest & ((rest - 1) | repeated_[own]) : present_[word];
          const MeetingTable::Partners partners = table_->partners[a * words + word];
          idle |= partners.idle & others;
          for (std::uint64_t busy = partners.busy & others; busy != 0; busy &= busy - 1)
            visit(a, 64 * word + std::countr_zero(busy));
        }
      }
    }
    return idle != 0;
  }

  // Returns how many there are. One edge stands for all the meetings that do nothing.
  template <Detail detail>
  std::size_t list_edges(Node node) {
    const Node* const sums = sums_.data();
    const double share = 1.0 / pairs_;
    std::size_t size = 0;
    int idle_pairs = pairs_;
    const bool may_idle = for_each_busy_pair([&](int a, int b) {
      const MeetingTable::Entry entry = table_->entries[a * table_->states + b];
      const int ways = counts_[a] * (counts_[b] - (a == b ? 1 : 0));
      idle_pairs -= ways * entry.busy;
      for (const auto& outcome : std::span(table_->outcomes).subspan(entry.begin, entry.size)) {
        targets_[size] = node + outcome.change.gain(sums);
        if constexpr (detail == Detail::choices) {
          firsts_[size] = outcome.first;
          probabilities_[size] = outcome.probability;
        } else if constexpr (detail == Detail::joined_choices) {
          probabilities_[size] = outcome.probability * (ways * share);
        }
        ++size;
      }
    });
    assert(!table_->uniform || may_idle == (idle_pairs > 0));
    targets_[size] = node;
    firsts_[size] = true;
    probabilities_[size] = detail == Detail::joined_choices ? idle_pairs * share : 1;
    return size + (may_idle ? 1 : 0);
  }

  const MultisetNumbering& numbering_;
  std::shared_ptr<const MeetingTable> table_;
  MarkSet mover_;
  bool keeps_choices_;
  int pairs_;  // of an initiator and a responder
  // Of the last node.
  MultisetNumbering::Members members_;
  CountedVector<int> counts_;              // by state
  CountedVector<std::uint64_t> present_;   // the states that some member has, as bits
  CountedVector<std::uint64_t> repeated_;  // of those, the ones that several have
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
