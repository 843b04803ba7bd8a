#include "core/semantics/steps.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "core/base/supervision.h"
#include "core/semantics/channels.h"
#include "core/semantics/elements.h"
#include "core/semantics/evaluation_error.h"

namespace settle {
namespace {

using Alternatives = std::map<Move, std::vector<WriteDistribution>>;

Alternatives alternatives_of(const Instance& instance, const Configuration& configuration,
                             const std::vector<Move>& moves,
                             const PickHints& hints = std::nullopt) {
  Alternatives result;
  for (const Move& move : moves) result[move] = alternatives(instance, configuration, move, hints);
  return result;
}

// Whether the move may be a step by itself, even under the synchronous daemon.
bool may_be_alone(const Instance& instance, const Move& move) {
  return instance.faults().act_between_steps && instance.protocol().actions[move.action].is_fault;
}

// Whether `test` is true of the writes of some outcome.
bool can_write(const std::vector<WriteDistribution>& distributions,
               const std::function<bool(const Writes&)>& test) {
  return std::ranges::any_of(distributions, [&](const WriteDistribution& distribution) {
    return std::ranges::any_of(distribution,
                               [&](const auto& outcome) { return test(outcome.first); });
  });
}

// Only the synchronous daemon can make a receiver take a message in the step that needs its room.
// Under the others a send finds out by itself that the channel is full.
void check_room(const Instance& instance, const Configuration& configuration,
                const SharedChannel& channel, const Alternatives& all) {
  const Protocol& protocol = instance.protocol();
  const Cell& queue = instance.cells()[channel.queue];
  std::optional<bool> is_taken;
  for (const auto& [move, distributions] : all) {
    if (actor_of(protocol, move) != Actor{queue.key.value().index()}) continue;
    is_taken = is_taken.value_or(true) && !can_write(distributions, [&](const Writes& writes) {
                 return !writes.contains(channel.taken);
               });
  }
  const std::int64_t room = channel.capacity - std::ssize(configuration[channel.queue].items()) +
                            (is_taken.value_or(false) ? 1 : 0);
  for (const auto& [move, distributions] : all) {
    const Action& action = protocol.actions[move.action];
    if (move.process != queue.owner || action.is_fault) continue;
    if (can_write(distributions, [&](const Writes& writes) {
          return writes.contains(channel.sent) &&
                 std::ssize(writes.at(channel.sent).items()) > room;
        })) {
      throw ErrorAtProcesses(overflow_error(instance, queue, action.span), {queue.owner});
    }
  }
}

void check_updates(const Instance& instance, DaemonKind kind, const Configuration& configuration,
                   const Alternatives& all, const PickHints& hints) {
  const Protocol& protocol = instance.protocol();
  std::map<int, std::vector<Move>> updaters;
  for (const auto& [move, distributions] : all) {
    for (const auto& [cell, span] : updated_globals(instance, configuration, move, hints)) {
      for (const Move& other : updaters[cell]) {
        Supervision::tick();
        if (!may_move_together(instance.network(), kind, actor_of(protocol, other),
                               actor_of(protocol, move)))
          continue;
        const Cell& global = instance.cells()[cell];
        const Error error(
            fmt::format("two actors update `{}` from its old value in one step: {}, and {}",
                        instance.describe(global), describe(instance, other),
                        describe(instance, move)),
            span,
            fmt::format(
                "Both would see the old value, so one update would be lost. Take the central "
                "daemon, or a guard that only one process meets. If equal updates are meant to "
                "count as one, add `merges` to the declaration of `{}`.",
                protocol.variables[global.variable].name));
        throw ErrorAtProcesses(error, {other.process, move.process});
      }
      updaters[cell].push_back(move);
    }
  }
}

void check_writes(const Instance& instance, DaemonKind kind, const Alternatives& all) {
  std::map<int, std::set<std::pair<Move, Value>>> writers;
  for (const auto& [move, distributions] : all) {
    for (const WriteDistribution& distribution : distributions) {
      for (const auto& [writes, probability] : distribution) {
        for (const auto& [cell, value] : writes) writers[cell].emplace(move, value);
      }
    }
  }
  const Protocol& protocol = instance.protocol();
  for (const auto& [cell, writes] : writers) {
    // Thousands of movers may write the same value, and then no pair needs a look.
    const auto differ = [](const auto& a, const auto& b) { return a.second != b.second; };
    if (std::ranges::adjacent_find(writes, differ) == writes.end()) continue;
    for (auto a = writes.begin(); a != writes.end();) {
      const Move move = a->first;
      const auto others =
          std::find_if(a, writes.end(), [&](const auto& write) { return write.first != move; });
      for (; a != others; ++a) {
        Supervision::tick(writes.size());
        for (auto b = others; b != writes.end(); ++b) {
          if (!may_move_together(instance.network(), kind, actor_of(protocol, move),
                                 actor_of(protocol, b->first)) ||
              a->second == b->second) {
            continue;
          }
          const Error error(
              fmt::format("two actors write `{}` in one step: {} writes {}, and {} writes {}",
                          instance.describe(instance.cells()[cell]), describe(instance, move),
                          instance.describe(a->second), describe(instance, b->first),
                          instance.describe(b->second)),
              protocol.actions[b->first.action].span);
          throw ErrorAtProcesses(error, {move.process, b->first.process});
        }
      }
    }
  }
}

// The errors that no mover has by itself.
void check_joint_moves(const Instance& instance, DaemonKind kind,
                       const Configuration& configuration, const Alternatives& all,
                       const PickHints& hints = std::nullopt) {
  if (kind == DaemonKind::central) return;
  check_writes(instance, kind, all);
  check_updates(instance, kind, configuration, all, hints);
  for (const SharedChannel& channel : instance.shared_channels()) {
    if (channel.must_not_overflow && kind == DaemonKind::synchronous)
      check_room(instance, configuration, channel, all);
  }
}

void limit_successors(std::size_t count) {
  if (std::cmp_greater(count, max_elements)) {
    throw Unfinished(Unfinished::Cause::size,
                     fmt::format("a configuration has more than {} successors", max_elements));
  }
}

std::vector<Distribution> combine(const Instance& instance, const Configuration& before,
                                  const Step& step, const Alternatives& all) {
  std::vector<Distribution> result{{{before, 1.0}}};
  for (const Move& move : step) {
    std::vector<Distribution> extended;
    std::size_t size = 0;
    for (const Distribution& so_far : result) {
      for (const WriteDistribution& distribution : all.at(move)) {
        limit_successors(size += so_far.size() * distribution.size());
        Distribution& next = extended.emplace_back();
        for (const auto& [configuration, probability] : so_far) {
          for (const auto& [writes, share] : distribution) {
            Configuration after = configuration;
            for (const auto& [cell, value] : writes) after[cell] = value;
            next[std::move(after)] += probability * share;
          }
        }
      }
    }
    result = std::move(extended);
  }
  if (instance.shared_channels().empty()) return result;
  for (Distribution& outcomes : result) {
    for (const auto& [configuration, probability] : std::exchange(outcomes, {})) {
      Configuration after = configuration;
      complete_step(instance, after);
      outcomes[std::move(after)] += probability;
    }
  }
  return result;
}

// Builds the steps actor by actor. Each partial step is extended by each move of the next actor,
// and is also kept as it is.
std::vector<Step> legal_steps(const Instance& instance, DaemonKind kind,
                              const std::vector<Move>& enabled) {
  const Protocol& protocol = instance.protocol();
  std::map<Actor, std::vector<Move>> by_actor;
  for (const Move& move : enabled) by_actor[actor_of(protocol, move)].push_back(move);
  std::vector<Step> steps{{}};
  for (const auto& [actor, moves] : by_actor) {
    const auto fits = [&, joining = actor](const Move& other) {
      return may_move_together(instance.network(), kind, joining, actor_of(protocol, other));
    };
    std::vector<Step> extended;
    for (const Step& step : steps) {
      if (kind != DaemonKind::synchronous || actor.application) extended.push_back(step);
      if (!std::all_of(step.begin(), step.end(), fits)) continue;
      for (const Move& move : moves) extended.emplace_back(step).push_back(move);
      limit_successors(extended.size());
    }
    steps = std::move(extended);
  }
  const bool forces_some = std::erase(steps, Step{}) == 0;
  for (const Move& move : enabled) {
    if (forces_some && may_be_alone(instance, move)) steps.push_back({move});
  }
  return steps;
}

}  // namespace

std::string describe(const Instance& instance, const Move& move) {
  return fmt::format("`{}` at process {}", instance.protocol().actions[move.action].name,
                     instance.network().name(move.process));
}

bool may_move_together(const Network& network, DaemonKind kind, Actor a, Actor b) {
  if (a == b || kind == DaemonKind::central) return false;
  return kind != DaemonKind::locally_central || a.application || b.application ||
         !network.adjacent(a.process, b.process);
}

std::optional<std::string> objection_to(const Instance& instance, DaemonKind kind,
                                        const std::vector<Move>& enabled, const Step& step) {
  const Protocol& protocol = instance.protocol();
  if (step.empty()) return "nobody moves";
  const auto actor = [&](const Move& move) { return actor_of(protocol, move); };
  std::set<Actor> earlier;
  for (auto a = step.begin(); a != step.end(); ++a) {
    if (std::ranges::count(std::ranges::equal_range(enabled, actor(*a), {}, actor), *a) == 0) {
      return fmt::format("{} is not enabled", describe(instance, *a));
    }
    // A step may have a million movers, so pairs are compared only where one may be forbidden.
    const bool may_clash = !earlier.insert(actor(*a)).second || kind == DaemonKind::central ||
                           (kind == DaemonKind::locally_central && !actor(*a).application &&
                            std::ranges::any_of(instance.network().neighbors(a->process),
                                                [&](Process q) { return earlier.contains({q}); }));
    for (auto b = step.begin(); may_clash && b != a; ++b) {
      if (!may_move_together(instance.network(), kind, actor(*a), actor(*b))) {
        return fmt::format("the daemon does not take {} and {} in one step", describe(instance, *b),
                           describe(instance, *a));
      }
    }
  }
  if (kind == DaemonKind::synchronous && !(step.size() == 1 && may_be_alone(instance, step[0]))) {
    for (const Move& move : enabled) {
      if (is_program(protocol, move) && !earlier.contains(actor(move)))
        return fmt::format("the synchronous daemon may not leave out {}", describe(instance, move));
    }
  }
  return std::nullopt;
}

std::vector<Distribution> distributions(const Instance& instance, const Configuration& before,
                                        const Step& step) {
  return combine(instance, before, step, alternatives_of(instance, before, step));
}

Distribution uniform_distribution(const Instance& instance, const Configuration& before,
                                  const Step& step) {
  Alternatives means;
  for (const Move& move : step) means[move] = {uniform_writes(instance, before, move)};
  return combine(instance, before, step, means).front();
}

std::vector<Decision> decisions(const Instance& instance, DaemonKind kind,
                                const Configuration& configuration,
                                const std::vector<Move>& enabled) {
  const Alternatives all = alternatives_of(instance, configuration, enabled);
  check_joint_moves(instance, kind, configuration, all);
  std::vector<Decision> result;
  std::size_t size = 0;
  for (const Step& step : legal_steps(instance, kind, enabled)) {
    for (Distribution& outcomes : combine(instance, configuration, step, all)) {
      limit_successors(size += outcomes.size());
      result.push_back({step, std::move(outcomes)});
    }
  }
  return result;
}

std::vector<Move> check_steps(const Instance& instance, const Daemon& daemon,
                              const Configuration& configuration, bool with_environment,
                              const PickHints& hints) {
  std::vector<Move> enabled;
  in_configuration(instance, configuration, [&] {
    enabled = enabled_moves(instance, configuration, with_environment);
    check_joint_moves(instance, daemon.kind, configuration,
                      alternatives_of(instance, configuration, enabled, hints), hints);
  });
  return enabled;
}

}  // namespace settle
