// Which actors are disabled all along every fair cycle.
//
// An actor that reads only cells which nobody else writes, as a root often does, is a small system
// of its own. If that system has no cycle, the actor takes no part in a cycle of the whole. So a
// cycle that is fair to it has it disabled everywhere.
#include <algorithm>
#include <map>

#include "checker/exhaustion/planner/planner.h"

namespace settle::engine {
namespace {

// An actor with more values of its cells is not looked at.
constexpr std::uint64_t most_own_states = 1 << 12;

// Whether it can make only finitely many moves while nobody else changes these cells, which must be
// all that it reads or writes.
bool comes_to_rest(const Model& model, const Indexing& indexing, int actor,
                   const std::vector<int>& cells) {
  std::map<int, std::int64_t> strides;
  std::uint64_t states = 1;
  for (const int cell : cells) {
    if (indexing[cell].size > most_own_states / states) return false;
    strides[cell] = static_cast<std::int64_t>(states);
    states *= indexing[cell].size;
  }
  std::vector<std::vector<std::uint64_t>> successors(states);
  std::vector<std::uint64_t> predecessors(states);
  Digits digits(indexing.cells());
  Moves moves;
  for (std::uint64_t state = 0; state < states; ++state) {
    for (const auto& [cell, stride] : strides)
      digits[cell] = static_cast<std::int64_t>(state / stride % indexing[cell].size);
    model.find_moves(actor, digits, moves);
    for (const Moves::Outcome& outcome : moves.outcomes) {
      std::uint64_t next = state;
      for (const auto [cell, digit] : moves.writes_of(outcome))
        next += (digit - digits[cell]) * strides.at(cell);
      ++predecessors[successors[state].emplace_back(next)];
    }
  }
  // A topological order has every state just if there is no cycle.
  std::vector<std::uint64_t> order;
  for (std::uint64_t state = 0; state < states; ++state) {
    if (predecessors[state] == 0) order.push_back(state);
  }
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const std::uint64_t next : successors[order[i]]) {
      if (--predecessors[next] == 0) order.push_back(next);
    }
  }
  return order.size() == states;
}

}  // namespace

// Every symmetry keeps the result, since it maps each such actor to another.
Term Planner::find_rest(bool environment) const {
  const std::vector<int> actors = model_.active_actors(environment);
  const Concurrency& concurrency = model_.concurrency();
  Term all_rest = true_term;
  for (const int actor : actors) {
    const CompiledActor& own = model_.actors()[actor];
    const bool must_move =
        !own.application && (model_.constraints()[actor].fairness != Fairness::unfair ||
                             (concurrency.forced[actor] && !concurrency.faults_act_alone));
    const CellSet cells = own.reads | own.writes;
    const auto interferes = [&](int other) {
      return other != actor && model_.actors()[other].writes.intersects(cells);
    };
    if (must_move && std::ranges::none_of(actors, interferes) &&
        comes_to_rest(model_, indexing_, actor, cells_in(cells)))
      all_rest = model_.terms().both(all_rest, model_.terms().negation(model_.enabled(actor)));
  }
  return all_rest;
}

Term Planner::true_on_fair_cycles(SearchScope scope) {
  // A mover changes a shared channel without writing it.
  if (!request_.reductions.serialization || !is_large() ||
      !model_.instance().shared_channels().empty())
    return true_term;
  const auto [entry, added] = rest_.try_emplace(scope.environment, true_term);
  if (added) entry->second = find_rest(scope.environment);
  if (entry->second != true_term)
    decide(PlanItem::Choice::cone_of_influence, true,
           "a process that depends on no other comes to rest");
  return entry->second;
}

}  // namespace settle::engine
