// The configurations of a population on a complete graph, up to the order of its members.
//
// A node is a multiset of n local states, numbered in the combinatorial number system: the states
// in ascending order, each raised by its position, are n different numbers. So no node is stored,
// and n members with n states have C(2n - 1, n) nodes in place of n^n. A table gives what two
// states do when they meet. No edge says who moved: each has the mark of the first program.
#pragma once

#include <algorithm>
#include <array>
#include <boost/container/vector.hpp>
#include <cassert>
#include <span>
#include <utility>
#include <vector>

#include "checker/exhaustion/space/space.h"
#include "checker/exhaustion/steps/local_moves.h"
#include "core/base/supervision.h"

namespace settle::engine {

// The planner says when that is sound.
class MultisetSpace final : public Space {
 public:
  explicit MultisetSpace(const SpaceBasis& basis)
      : Space(basis), members_(model().instance().network().size()) {
    for (const Cell& cell : model().instance().cells()) {
      if (cell.owner == 0) sizes_.push_back(static_cast<int>(cell.domain.size()));
    }
    for (const int size : sizes_) states_ *= size;
    for (int state = 0; state < states_; ++state) {
      int rest = state;
      for (const int size : sizes_) digits_.push_back(std::exchange(rest, rest / size) % size);
    }
    // By Pascal's rule, with one more column for the number of all multisets.
    shares_.assign(members_, std::vector<Node>(states_ + 1));
    for (int i = 0; i < members_; ++i) {
      for (int state = 1; state <= states_; ++state)
        shares_[i][state] = shares_[i][state - 1] + (i == 0 ? 1 : shares_[i - 1][state]);
    }
  }

  Node size() const override { return shares_.back().back(); }

  std::uint64_t weight(Node node) const override {
    const Members members = members_of(node);
    std::uint64_t orders = 1;
    for (int i = 0, alike = 0; i < members_; ++i) {
      alike = i > 0 && members[i] == members[i - 1] ? alike + 1 : 1;
      orders = orders / alike * (i + 1) + orders % alike * (i + 1) / alike;
    }
    return orders;
  }

  void decode(Node node, Digits& digits) const override { spell(members_of(node), digits); }

  Node locate(const Digits& digits) const override {
    Members members(members_);
    for (int i = 0; i < members_; ++i) members[i] = state_of(digits, i);
    std::ranges::sort(members);
    return node_of(members);
  }

  Graph graph(const StepRules& rules) override {
    const MarkLayout marks = layout({.picks_uniformly = rules.picks_uniformly});
    std::vector<std::vector<Meeting>>& table = tables_[rules.picks_uniformly ? 1 : 0];
    if (table.empty()) table = tabulate(marks);
    const MarkSet mover = basis().marks.only(0);
    return {size(), marks.programs(),
            [this, &table, mover, each_pair = rules.picks_uniformly](Coins coins) -> Expander {
              return MeetingExpander{this, &table, mover, each_pair, coins == Coins::random};
            }};
  }

 private:
  using Members = std::vector<int>;  // their local states, in ascending order

  // One way in which a meeting can end.
  struct Meeting {
    int initiator = 0;
    int responder = 0;
    bool first = true;  // it starts a choice of the daemon
    double probability = 1;
  };

  struct MeetingExpander {
    Steps& operator()(Node node) {
      members = space->members_of(node);
      targets.clear();
      taken.clear();
      has_idled = false;
      for (std::size_t a = 0, a_end = 0; a < members.size(); a = a_end) {
        a_end = end_of_run(a);
        for (std::size_t b = 0, b_end = 0; b < members.size(); b = b_end) {
          b_end = end_of_run(b);
          const std::size_t pairs = (a_end - a) * (b_end - b - (a == b ? 1 : 0));
          if (pairs > 0) add_meetings(node, a, a == b ? b + 1 : b, each_pair ? pairs : 1);
        }
      }
      marks.assign(targets.size(), mover);
      steps = {mover, targets.size(), targets.data(), marks.data()};
      if (!keeps_choices) return steps;
      firsts.resize(taken.size());
      probabilities.resize(taken.size());
      for (std::size_t i = 0; i < taken.size(); ++i) {
        firsts[i] = taken[i]->first;
        probabilities[i] = taken[i]->probability;
      }
      steps.first = firsts.data();
      steps.probability = probabilities.data();
      return steps;
    }

    std::size_t end_of_run(std::size_t begin) const {
      std::size_t end = begin + 1;
      while (end < members.size() && members[end] == members[begin]) ++end;
      return end;
    }

    // One meeting that changes nothing stands for all such, unless each pair needs its own edge.
    void add_meetings(Node node, std::size_t a, std::size_t b, std::size_t times) {
      const std::vector<Meeting>& meetings = (*table)[members[a] * space->states_ + members[b]];
      const std::size_t begin = targets.size();
      for (const Meeting& meeting : meetings) {
        const bool is_idle = meeting.initiator == members[a] && meeting.responder == members[b];
        if (is_idle && meetings.size() == 1 && !each_pair && std::exchange(has_idled, true)) return;
        if (!is_idle) {
          after = members;
          after[a] = meeting.initiator;
          after[b] = meeting.responder;
          std::ranges::sort(after);
        }
        targets.push_back(is_idle ? node : space->node_of(after));
        taken.push_back(&meeting);
      }
      for (std::size_t i = begin; i < begin + (times - 1) * meetings.size(); ++i) {
        targets.push_back(Node{targets[i]});
        taken.push_back(&meetings[(i - begin) % meetings.size()]);
      }
    }

    const MultisetSpace* space;
    const std::vector<std::vector<Meeting>>* table;
    MarkSet mover;
    bool each_pair;  // two pairs in the same states each have their edges
    bool keeps_choices;
    Members members, after;
    std::vector<Node> targets;
    std::vector<const Meeting*> taken;
    std::vector<MarkSet> marks;
    boost::container::vector<bool> firsts;
    std::vector<double> probabilities;
    Steps steps;
    bool has_idled = false;
  };

  Members members_of(Node node) const {
    Members members(members_);
    for (int i = members_, state = states_ - 1; i-- > 0;) {
      while (shares_[i][state] > node) --state;
      members[i] = state;
      node -= shares_[i][state];
    }
    assert(node == 0);
    return members;
  }

  Node node_of(const Members& members) const {
    assert(std::ranges::is_sorted(members));
    Node node = 0;
    for (int i = 0; i < members_; ++i) node += shares_[i][members[i]];
    return node;
  }

  void spell(const Members& members, Digits& digits) const {
    digits.clear();
    for (const int state : members) {
      const std::span own = std::span(digits_).subspan(state * sizes_.size(), sizes_.size());
      digits.insert(digits.end(), own.begin(), own.end());
    }
  }

  int state_of(const Digits& digits, Process p) const {
    std::int64_t state = 0;
    for (std::size_t i = sizes_.size(); i-- > 0;)
      state = state * sizes_[i] + digits[p * sizes_.size() + i];
    return static_cast<int>(state);
  }

  // Evaluates the meeting of processes 0 and 1 for each pair of states. All other members get the
  // responder's state, so that any evaluation error belongs to this pair.
  std::vector<std::vector<Meeting>> tabulate(const MarkLayout& marks) const {
    const std::vector<Action>& actions = model().instance().protocol().actions;
    std::vector<std::vector<Meeting>> table;
    Digits digits;
    LocalMoves local;
    for (int initiator = 0; initiator < states_; ++initiator) {
      for (int responder = 0; responder < states_; ++responder) {
        Supervision::tick(64 * static_cast<std::uint64_t>(members_));
        Members members(members_, responder);
        members[0] = initiator;
        spell(members, digits);
        local.fill(marks, indexing(), 0, digits);
        std::vector<Meeting>& meetings = table.emplace_back();
        for (const Moves::Outcome& outcome : local.moves.outcomes) {
          if (actions[outcome.action].partner != 1) continue;
          Digits after = digits;
          for (const auto [cell, digit] : local.moves.writes_of(outcome)) after[cell] = digit;
          meetings.push_back(
              {state_of(after, 0), state_of(after, 1), outcome.first, outcome.probability});
        }
      }
    }
    return table;
  }

  int members_;
  int states_ = 1;
  std::vector<int> sizes_;                 // of the cells of one member
  Digits digits_;                          // of each state in turn
  std::vector<std::vector<Node>> shares_;  // what a member adds to the node, by position and state
  std::array<std::vector<std::vector<Meeting>>, 2> tables_;  // by two states; the second is uniform
};

}  // namespace settle::engine
