#include "checker/replay/move_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/wording.h"
#include "core/locality/no_proof.h"

namespace settle {
namespace {

constexpr std::size_t max_move_rows = 400'000;

int number_of(std::string words, Process owner, std::vector<MoveTable::Key>& keys,
              std::unordered_map<std::string, int>& numbers) {
  const auto [found, added] = numbers.emplace(words, static_cast<int>(keys.size()));
  if (added) keys.push_back({std::move(words), owner});
  return found->second;
}

}  // namespace

std::array<std::string, 2> MoveTable::link_key(int a, int b) const {
  const auto [first, second] = std::minmax(ends_[a].words, ends_[b].words);
  return {first, second};
}

std::array<std::string, 3> MoveTable::share_key(int end_move) const {
  const EndMove& move = end_moves_[end_move];
  return {ends_[move.own].words, ends_[move.other].words, ends_[move.next].words};
}

std::map<std::pair<int, int>, std::vector<int>> MoveTable::by_link(
    const std::vector<int>& rows) const {
  std::set<int> used;
  for (const int row : rows) used.insert(rows_[row].links.begin(), rows_[row].links.end());
  std::map<std::pair<int, int>, std::vector<int>> groups;
  for (const int move : used)
    groups[{end_moves_[move].own, end_moves_[move].other}].push_back(move);
  return groups;
}

std::string MoveTable::describe(const Protocol& protocol, const Row& row) const {
  std::vector<std::string> actions;
  for (const int action : {row.actions.program, row.actions.application}) {
    if (action != no_action) actions.push_back("`" + protocol.actions[action].name + "`");
  }
  std::vector<std::string> neighbors;
  for (const int link : row.links)
    neighbors.push_back("(" + ends_[end_moves_[link].other].words + ")");
  return fmt::format("{} from ({}) to ({}), beside {}", joined(actions, " with "),
                     states_[row.before].words, states_[row.after].words,
                     joined(neighbors, " and "));
}

int MoveTable::add_state(std::string words, Process owner) {
  return number_of(std::move(words), owner, states_, state_numbers_);
}

int MoveTable::add_end(std::string words, Process owner) {
  return number_of(std::move(words), owner, ends_, end_numbers_);
}

int MoveTable::add_end_move(const EndMove& move) {
  const auto [found, added] = end_move_numbers_.try_emplace({move.own, move.other, move.next},
                                                            static_cast<int>(end_moves_.size()));
  if (added) end_moves_.push_back(move);
  return found->second;
}

void MoveTable::add(Row row) {
  std::ranges::sort(row.links);
  if (!known_rows_.insert(row).second) return;
  if (rows_.size() == max_move_rows) {
    throw NoProof(fmt::format("A potential would have to cover over {} different moves.",
                              grouped(max_move_rows)));
  }
  rows_.push_back(std::move(row));
}

}  // namespace settle
