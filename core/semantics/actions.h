// What one actor can do in one configuration.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/semantics/trace.h"

namespace settle {

// A process's program, or its application.
struct Actor {
  Process process = 0;
  bool application = false;

  friend auto operator<=>(const Actor&, const Actor&) = default;
};

inline bool is_program(const Protocol& protocol, const Move& move) {
  return protocol.actions[move.action].role == Role::program;
}

inline Actor actor_of(const Protocol& protocol, const Move& move) {
  return {move.process, !is_program(protocol, move)};
}

// The actor's actions that have a true guard and, among those, the smallest priority number.
std::vector<Move> enabled_moves(const Instance& instance, const Configuration& configuration,
                                Actor actor);
// Those of all actors, in the order of a Step.
std::vector<Move> enabled_moves(const Instance& instance, const Configuration& configuration,
                                bool with_environment);

// For each cell that an action assigns, its final value, which may be the old one.
using Writes = std::map<int, Value>;

// The probability, never zero, of each way that the coins can fall.
using WriteDistribution = std::map<Writes, double>;

// If these are given, an `any` over a long range tries only them and its two ends.
using PickHints = std::optional<std::set<std::int64_t>>;

// One distribution for each way to fix the `any` choices of an enabled move, without repeats.
std::vector<WriteDistribution> alternatives(const Instance& instance,
                                            const Configuration& configuration, const Move& move,
                                            const PickHints& hints = std::nullopt);

// The one distribution of a move whose every `any` picks uniformly.
WriteDistribution uniform_writes(const Instance& instance, const Configuration& configuration,
                                 const Move& move);

// For all that an enabled move may write, the most messages that it sends in doing so. A full
// channel may drop a message, so the writes alone do not tell.
std::map<Writes, int> messages_by_writes(const Instance& instance,
                                         const Configuration& configuration, const Move& move);

// The cells of globals that an enabled move may change by one of its Action::updates, each with the
// place of that assignment.
std::map<int, Span> updated_globals(const Instance& instance, const Configuration& configuration,
                                    const Move& move, const PickHints& hints = std::nullopt);

// The value of ExprKind::can_send. The first argument is the acting process.
bool can_send(const Instance& instance, const Configuration& configuration, int procedure,
              std::vector<Value> arguments);

// Whether the block, or some action, has `random` or `with probability` in its text.
bool has_coins(const Protocol& protocol, const Block& block);
bool has_coins(const Protocol& protocol);

}  // namespace settle
