#include "checker/proof/potential/synthesis.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <numeric>

#include "checker/proof/potential/linear_program.h"
#include "checker/proof/tuning.h"
#include "checker/replay/ranking.h"
#include "checker/replay/replay.h"
#include "core/base/wording.h"

namespace settle {
namespace {

// The linear program for one potential over some rows of a table.
class PotentialProgram {
 public:
  PotentialProgram(const Protocol& protocol, const MoveTable& moves, const std::vector<int>& rows)
      : protocol_(protocol), moves_(moves), rows_(rows) {}

  // Each row falls by 1, and the bound is the least possible.
  std::optional<Potential> strictly_decreasing(double links_per_process) {
    entry_cost_ = proof_tuning::cost_of_an_entry;
    if (!add_shares()) return std::nullopt;
    for (const int row : rows_) program_.add_at_most(change(row), -1);
    std::map<Link, int> greatest;  // of each table
    const auto below_greatest = [&](int entry, Link table, double weight) {
      const auto [found, added] = greatest.try_emplace(table);
      if (added) found->second = program_.add_unknown(0, LinearProgram::unlimited, weight);
      program_.add_at_most({{entry, 1}, {found->second, -1}}, 0);
    };
    const bool per_link = moves_.tables() == Certificate::Tables::per_link;
    for (const auto& [state, entry] : f_)
      below_greatest(entry, {moves_.states()[state].owner, Network::max_size}, 1);
    for (const auto& [ends, entry] : g_) {
      below_greatest(entry,
                     std::minmax(moves_.ends()[ends.first].owner, moves_.ends()[ends.second].owner),
                     per_link ? 1 : links_per_process);
    }
    return solve(rows_.size());
  }

  // No row rises, and as many fall as can.
  std::optional<Potential> non_increasing() {
    if (!add_shares()) return std::nullopt;
    for (const int row : rows_) {
      LinearProgram::Sum sum = change(row);
      sum.emplace_back(program_.add_unknown(0, 1, -1), 1);
      program_.add_at_most(std::move(sum), 0);
    }
    too_hard_ = rows_.size() > proof_tuning::max_unknowns;
    return solve(1);
  }

  bool too_hard() const { return too_hard_; }

 private:
  template <class Key>
  int unknown(std::map<Key, int>& table, const Key& key) {
    const auto [found, added] = table.try_emplace(key);
    if (added) found->second = program_.add_unknown(0, proof_tuning::greatest_entry, entry_cost_);
    return found->second;
  }
  int f(int state) { return unknown(f_, state); }
  int g(int a, int b) { return unknown(g_, std::pair<int, int>(std::minmax(a, b))); }

  bool add_shares() {
    if (!moves_.neighbors_move_together()) return true;
    const auto groups = moves_.by_link(rows_);
    for (const auto& [link, group] : groups) {
      for (const int move : group) {
        const int share = shares_[move] =
            program_.add_unknown(-LinearProgram::unlimited, LinearProgram::unlimited, 0);
        program_.add_at_most(
            {{g(next(move), link.second), 1}, {g(link.first, link.second), -1}, {share, -1}}, 0);
      }
    }
    std::size_t pairs = 0;
    for (const auto& [link, group] : groups) {
      const auto opposite = groups.find({link.second, link.first});
      if (link.first > link.second || opposite == groups.end()) continue;
      pairs += group.size() * opposite->second.size();
      too_hard_ = pairs > proof_tuning::max_share_pairs;
      if (too_hard_) return false;
      for (const int here : group) {
        for (const int there : opposite->second) {
          program_.add_at_most({{g(next(here), next(there)), 1},
                                {g(link.first, link.second), -1},
                                {shares_[here], -1},
                                {shares_[there], -1}},
                               0);
        }
      }
    }
    return true;
  }

  int next(int end_move) const { return moves_.end_moves()[end_move].next; }

  LinearProgram::Sum change(int index) {
    const MoveTable::Row& row = moves_.rows()[index];
    LinearProgram::Sum sum{{f(row.after), 1}, {f(row.before), -1}};
    for (const int link : row.links) {
      const MoveTable::EndMove& move = moves_.end_moves()[link];
      if (moves_.neighbors_move_together()) {
        sum.emplace_back(shares_[link], 1);
      } else {
        sum.emplace_back(g(move.next, move.other), 1);
        sum.emplace_back(g(move.own, move.other), -1);
      }
    }
    return sum;
  }

  // A potential that passes the exact check, and falls on at least so many rows.
  std::optional<Potential> solve(std::size_t least_falling) {
    if (f_.size() + g_.size() + shares_.size() > proof_tuning::max_unknowns) too_hard_ = true;
    if (too_hard_) return std::nullopt;
    const LinearProgram::Status status = program_.solve();
    too_hard_ = status == LinearProgram::Status::too_hard;
    if (status != LinearProgram::Status::solved) return std::nullopt;
    for (const std::vector<std::int64_t>& values : program_.integer_solutions()) {
      // Rounding can leave a share too small by 2.
      for (const int margin : {0, 2}) {
        Potential potential = tables_of(values, margin);
        if (rows_that_fall(potential) >= least_falling) return potential;
      }
    }
    return std::nullopt;
  }

  std::size_t rows_that_fall(const Potential& potential) const {
    try {
      return rows_.size() -
             std::ranges::count(checked_changes(protocol_, moves_, rows_, potential), 0);
    } catch (const Rejected&) {
      return 0;
    }
  }

  Potential tables_of(const std::vector<std::int64_t>& values, int margin) const {
    Potential potential;
    for (const auto& [state, entry] : f_) {
      if (values[entry] > 0) potential.processes[moves_.states()[state].words] = values[entry];
    }
    for (const auto& [ends, entry] : g_) {
      if (values[entry] > 0)
        potential.links[moves_.link_key(ends.first, ends.second)] = values[entry];
    }
    for (const auto& [move, entry] : shares_) {
      if (values[entry] + margin != 0)
        potential.shares[moves_.share_key(move)] = values[entry] + margin;
    }
    return potential;
  }

  const Protocol& protocol_;
  const MoveTable& moves_;
  const std::vector<int>& rows_;
  LinearProgram program_;
  double entry_cost_ = 0;
  bool too_hard_ = false;
  std::map<int, int> f_, shares_;
  std::map<std::pair<int, int>, int> g_;
};

// A move that changes no state of a process or link end, or null if there is none.
const MoveTable::Row* idle_move(const MoveTable& moves) {
  const auto found = std::ranges::find_if(moves.rows(), [&](const MoveTable::Row& row) {
    return row.before == row.after && std::ranges::all_of(row.links, [&](int link) {
             return moves.end_moves()[link].own == moves.end_moves()[link].next;
           });
  });
  return found == moves.rows().end() ? nullptr : &*found;
}

}  // namespace

RankingSearch find_ranking(const Protocol& protocol, const MoveTable& moves,
                           double links_per_process) {
  RankingSearch search{.left = std::vector<int>(moves.rows().size())};
  std::iota(search.left.begin(), search.left.end(), 0);
  search.hopeless = idle_move(moves) != nullptr;
  if (!search.hopeless) {
    PotentialProgram single(protocol, moves, search.left);
    if (std::optional<Potential> potential = single.strictly_decreasing(links_per_process)) {
      search.ranking.push_back(std::move(*potential));
      search.left.clear();
    }
    search.too_hard = single.too_hard();
  }
  // No ranking exists. The loop below would only find the moves to blame, so it is skipped if
  // large.
  if (search.hopeless && search.left.size() > proof_tuning::most_rows_to_blame)
    search.too_hard = true;
  while (!search.left.empty() && !search.too_hard) {
    PotentialProgram level(protocol, moves, search.left);
    std::optional<Potential> potential = level.non_increasing();
    search.too_hard = level.too_hard() || search.ranking.size() == proof_tuning::max_levels;
    if (!potential) break;
    const std::vector<std::int64_t> changes =
        checked_changes(protocol, moves, search.left, *potential);
    std::vector<int> unchanged;
    for (std::size_t i = 0; i < changes.size(); ++i) {
      if (changes[i] == 0) unchanged.push_back(search.left[i]);
    }
    assert(unchanged.size() < search.left.size());
    search.left = std::move(unchanged);
    search.ranking.push_back(std::move(*potential));
  }
  if (search.left.empty()) search.bound = confirm_ranking(protocol, moves, search.ranking);
  return search;
}

std::string describe_defeat(const Protocol& protocol, const MoveTable& moves,
                            const RankingSearch& search) {
  constexpr std::size_t most_shown = 8;
  if (search.too_hard && search.hopeless) {
    return "No potential over processes and links can fall with a move that changes neither, such "
           "as:\n- " +
           moves.describe(protocol, *idle_move(moves));
  }
  if (search.too_hard) {
    return fmt::format("The linear program for a potential is too hard: it has {}.",
                       counted(moves.rows().size(), "different move"));
  }
  // For each action, the move with the fewest neighbours.
  std::map<Actions, const MoveTable::Row*> examples;
  for (const int index : search.left) {
    const MoveTable::Row& row = moves.rows()[index];
    const MoveTable::Row*& example = examples.try_emplace(row.actions, &row).first->second;
    if (row.links.size() < example->links.size()) example = &row;
  }
  std::string text = fmt::format(
      "No potential over processes and links falls with every move. An endless execution would, "
      "from some point on, make {} of the {}, such as:",
      search.left.size() == moves.rows().size() ? "any" : "only " + grouped(search.left.size()),
      counted(moves.rows().size(), "different move"));
  std::size_t shown = 0;
  for (const auto& example : examples) {
    if (shown++ < most_shown) text += "\n- " + moves.describe(protocol, *example.second);
  }
  return text;
}

}  // namespace settle
