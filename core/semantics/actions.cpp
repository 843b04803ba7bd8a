#include "core/semantics/actions.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <utility>

#include "core/semantics/evaluator.h"

namespace settle {
namespace {

// An action part of the way through, after one way that the coins have fallen so far.
struct World {
  double probability = 1;
  Writes writes;
  std::vector<Value> frame;
};

using Worlds = std::vector<World>;

// Runs one action once for each way to fix its `any` choices.
//
// A run follows every coin at once, and all its worlds share the choices. That is how the daemon
// is kept from seeing a coin, wherever the `any` is written. The choices turn like an odometer: one
// is added when a run first meets it, and the later ones are forgotten when an earlier one turns.
class Runner {
 public:
  Runner(const Instance& instance, const Configuration& configuration, const Move& move)
      : instance_(instance),
        configuration_(configuration),
        process_(move.process),
        action_(instance.protocol().actions[move.action]) {}

  std::vector<Lottery> alternatives() {
    std::vector<Lottery> result;
    std::set<Lottery> seen;
    std::int64_t runs = 0;
    do {
      limit_listing(++runs, "ways to choose in this action", action_.span);
      Lottery lottery;
      for (World& world : run(action_.body, {.frame = {instance_.process(process_)}})) {
        lottery[std::move(world.writes)] += world.probability;
      }
      if (seen.insert(lottery).second) result.push_back(std::move(lottery));
    } while (turn_choices());
    return result;
  }

 private:
  // The calls and the turns of loops that lead to a statement, and then that statement.
  using Site = std::vector<std::pair<const Statement*, Value>>;

  struct Choice {
    Site site;
    std::vector<Value> options;
    std::size_t taken = 0;
  };

  bool turn_choices() {
    while (!choices_.empty() && ++choices_.back().taken == choices_.back().options.size()) {
      choices_.pop_back();
    }
    return !choices_.empty();
  }

  Site site_of(const Statement& statement) const {
    Site site = site_;
    site.emplace_back(&statement, Value());
    return site;
  }

  const Choice* choice_at(const Statement& statement) const {
    const auto found = std::ranges::find(choices_, site_of(statement), &Choice::site);
    return found == choices_.end() ? nullptr : &*found;
  }

  Evaluator evaluator(const World& world) const {
    const Scene scene{.configuration = &configuration_, .actor = process_, .writes = &world.writes};
    return {instance_, scene, world.frame};
  }

  void append(Worlds& worlds, Worlds more) const {
    limit_listing(std::ssize(worlds) + std::ssize(more), "outcomes of this action", action_.span);
    std::move(more.begin(), more.end(), std::back_inserter(worlds));
  }

  Worlds run(const Block& block, World start) {
    const std::size_t locals = start.frame.size();
    Worlds worlds;
    worlds.push_back(std::move(start));
    for (const Statement& statement : block) {
      Worlds next;
      for (World& world : worlds) append(next, run(statement, std::move(world)));
      worlds = std::move(next);
    }
    for (World& world : worlds) world.frame.resize(locals);
    return worlds;
  }

  Worlds run(const Statement& statement, World world) {
    switch (statement.kind) {
      case StatementKind::branch: {
        const bool taken = evaluator(world).truth(*statement.value);
        return run(taken ? statement.body : statement.otherwise, std::move(world));
      }
      case StatementKind::chance:
        return toss(statement, world);
      case StatementKind::loop:
        return loop(statement, std::move(world));
      case StatementKind::call:
        return call(statement, std::move(world));
      default:
        return store(statement, world);
    }
  }

  // The values that an assignment or a `let` may get, all equally likely.
  std::vector<Value> pick(const Statement& statement, const World& world) {
    if (statement.pick == Pick::value) return {evaluator(world).value(*statement.value)};
    const Choice* made = statement.pick == Pick::any ? choice_at(statement) : nullptr;
    // Before any coin, the same choices have led here as when the options were listed.
    if (made != nullptr && world.probability == 1) return {made->options[made->taken]};
    std::vector<Value> options = evaluator(world).elements(*statement.value).list();
    if (options.empty()) {
      throw Error(fmt::format("`{}` of an empty set, at process {}",
                              statement.pick == Pick::any ? "any" : "random", name()),
                  statement.value->span);
    }
    if (statement.pick == Pick::random) return options;
    if (made == nullptr) {
      made = &choices_.emplace_back(Choice{site_of(statement), std::move(options)});
    } else if (made->options != options) {
      throw Error("the set of this `any` depends on an earlier coin", statement.value->span);
    }
    return {made->options[made->taken]};
  }

  Worlds store(const Statement& statement, const World& world) {
    const std::vector<Value> values = pick(statement, world);
    Worlds worlds;
    for (const Value& value : values) {
      World& next = worlds.emplace_back(world);
      next.probability /= static_cast<double>(values.size());
      if (statement.kind == StatementKind::let) {
        next.frame.push_back(value);
      } else {
        const int cell = evaluator(world).cell(*statement.target);
        check_write(statement, instance_.cells()[cell], value);
        next.writes[cell] = value;
      }
    }
    return worlds;
  }

  void check_write(const Statement& statement, const Cell& cell, const Value& value) const {
    if (cell.owner != no_process && cell.owner != process_) {
      throw Error(fmt::format("process {} writes `{}` of process {}, which is not its own", name(),
                              instance_.describe(cell), instance_.network().name(cell.owner)),
                  statement.target->span);
    }
    if (!cell.domain.digit(value)) {
      throw Error(fmt::format("process {} gives `{}` the value {}, outside its type {}", name(),
                              instance_.describe(cell), instance_.describe(value),
                              instance_.describe(cell.domain)),
                  statement.span);
    }
  }

  Worlds toss(const Statement& statement, const World& world) {
    const Fraction odds = evaluator(world).fraction(*statement.value);
    if (odds.numerator < 0 || odds.numerator > odds.denominator) {
      const std::string below = odds.denominator == 1 ? "" : fmt::format("/{}", odds.denominator);
      throw Error(fmt::format("the probability {}{} is outside 0 to 1, at process {}",
                              odds.numerator, below, name()),
                  statement.value->span);
    }
    Worlds worlds;
    const auto follow = [&](const Block& branch, std::int64_t share) {
      if (share == 0) return;
      World next = world;
      next.probability *= static_cast<double>(share) / static_cast<double>(odds.denominator);
      append(worlds, run(branch, std::move(next)));
    };
    follow(statement.body, odds.numerator);
    follow(statement.otherwise, odds.denominator - odds.numerator);
    return worlds;
  }

  Worlds loop(const Statement& statement, World start) {
    const std::vector<Value> elements = evaluator(start).elements(*statement.value).list();
    Worlds worlds;
    worlds.push_back(std::move(start));
    for (const Value& element : elements) {
      site_.emplace_back(&statement, element);
      Worlds next;
      for (World& world : worlds) {
        world.frame.push_back(element);
        append(next, run(statement.body, std::move(world)));
      }
      for (World& world : next) world.frame.pop_back();
      worlds = std::move(next);
      site_.pop_back();
    }
    return worlds;
  }

  Worlds call(const Statement& statement, World world) {
    std::vector<Value> arguments;
    arguments.reserve(statement.arguments.size());
    for (const ExprPtr& each : statement.arguments) {
      arguments.push_back(evaluator(world).value(*each));
    }
    const std::vector<Value> callers_frame = std::exchange(world.frame, std::move(arguments));
    site_.emplace_back(&statement, Value());
    Worlds worlds = run(instance_.protocol().procedures[statement.index].body, std::move(world));
    site_.pop_back();
    for (World& each : worlds) each.frame = callers_frame;
    return worlds;
  }

  const std::string& name() const { return instance_.network().name(process_); }

  const Instance& instance_;
  const Configuration& configuration_;
  Process process_;
  const Action& action_;
  Site site_;
  std::vector<Choice> choices_;
};

bool has_coins(const Protocol& protocol, const Block& block) {
  return std::any_of(block.begin(), block.end(), [&](const Statement& statement) {
    if (statement.kind == StatementKind::call) {
      return has_coins(protocol, protocol.procedures[statement.index].body);
    }
    return statement.kind == StatementKind::chance || statement.pick == Pick::random ||
           has_coins(protocol, statement.body) || has_coins(protocol, statement.otherwise);
  });
}

}  // namespace

std::vector<Move> enabled_moves(const Instance& instance, const Configuration& configuration,
                                Actor actor) {
  const Protocol& protocol = instance.protocol();
  std::vector<std::pair<int, Move>> by_priority;
  for (int action = 0; action < std::ssize(protocol.actions); ++action) {
    const Move move{actor.process, action};
    if (actor_of(protocol, move) == actor) {
      by_priority.emplace_back(protocol.actions[action].priority, move);
    }
  }
  std::sort(by_priority.begin(), by_priority.end());

  Evaluator evaluator(instance, {.configuration = &configuration, .actor = actor.process},
                      {instance.process(actor.process)});
  std::vector<Move> enabled;
  for (const auto& [priority, move] : by_priority) {
    if (!enabled.empty() && priority > protocol.actions[enabled.front().action].priority) break;
    if (evaluator.truth(*protocol.actions[move.action].guard)) enabled.push_back(move);
  }
  return enabled;
}

std::vector<Move> enabled_moves(const Instance& instance, const Configuration& configuration,
                                bool with_environment) {
  std::vector<Move> enabled;
  for (Process p = 0; p < instance.network().size(); ++p) {
    for (const bool application : {false, true}) {
      if (application && !with_environment) continue;
      const std::vector<Move> moves = enabled_moves(instance, configuration, Actor{p, application});
      enabled.insert(enabled.end(), moves.begin(), moves.end());
    }
  }
  return enabled;
}

std::vector<Lottery> alternatives(const Instance& instance, const Configuration& configuration,
                                  const Move& move) {
  return Runner(instance, configuration, move).alternatives();
}

bool has_coins(const Protocol& protocol) {
  return std::any_of(protocol.actions.begin(), protocol.actions.end(),
                     [&](const Action& action) { return has_coins(protocol, action.body); });
}

}  // namespace settle
