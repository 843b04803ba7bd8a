#include "core/semantics/actions.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>
#include <string>
#include <utility>

#include "core/language/walk.h"
#include "core/semantics/channels.h"
#include "core/semantics/elements.h"
#include "core/semantics/evaluation_error.h"
#include "core/semantics/evaluator.h"

namespace settle {
namespace {

// A partly executed action, for one outcome of the coins that were tossed so far.
struct Branch {
  double probability = 1;
  Writes writes;
  std::vector<Value> frame;
  int messages = 0;
};

using Branches = std::vector<Branch>;

// Runs one action once for each way to fix its `any` choices.
//
// A run follows every coin at once, and all its branches share the choices. That is how the daemon
// is kept from seeing a coin, wherever the `any` is written. The choices are enumerated by
// backtracking: one is added when a run first meets it, and the later ones are dropped when an
// earlier one takes its next option.
class ActionRunner {
 public:
  ActionRunner(const Instance& instance, const Configuration& configuration, const Action& action,
               std::vector<Value> frame)
      : instance_(instance),
        configuration_(configuration),
        process_(frame.front().index()),
        action_(action),
        frame_(std::move(frame)) {}
  ActionRunner(const Instance& instance, const Configuration& configuration, const Move& move,
               const PickHints& hints = std::nullopt)
      : ActionRunner(instance, configuration, instance.protocol().actions[move.action],
                     {instance.process(move.process)}) {
    hints_ = hints;
  }

  std::vector<WriteDistribution> alternatives() {
    std::vector<WriteDistribution> result;
    std::set<WriteDistribution> seen;
    for_each_run([&](Branches branches) {
      WriteDistribution distribution;
      for (Branch& branch : branches) distribution[std::move(branch.writes)] += branch.probability;
      if (seen.insert(distribution).second) result.push_back(std::move(distribution));
    });
    return result;
  }

  // Each `any` in turn picks uniformly among its options that some run takes.
  WriteDistribution mean() {
    using Picks = std::vector<std::size_t>;
    std::vector<std::pair<Picks, Branches>> runs;
    std::map<Picks, std::set<std::size_t>> taken_after;
    for_each_run([&](Branches branches) {
      Picks picks;
      for (const Choice& choice : choices_) {
        taken_after[picks].insert(choice.taken);
        picks.push_back(choice.taken);
      }
      runs.emplace_back(std::move(picks), std::move(branches));
    });
    WriteDistribution result;
    for (auto& [picks, branches] : runs) {
      double ways = 1;
      while (!picks.empty()) {
        picks.pop_back();
        ways *= static_cast<double>(taken_after[picks].size());
      }
      for (Branch& branch : branches) result[std::move(branch.writes)] += branch.probability / ways;
    }
    return result;
  }

  std::map<Writes, int> messages() {
    std::map<Writes, int> most;
    for_each_run([&](Branches branches) {
      for (Branch& branch : branches) {
        int& known = most[std::move(branch.writes)];
        known = std::max(known, branch.messages);
      }
    });
    return most;
  }

  std::map<int, Span> updates() {
    std::map<int, Span> all;
    for_each_run([&](const Branches& /*branches*/) { all.merge(updates_); });
    return all;
  }

 private:
  // The calls and the loop iterations that lead to a statement, and then that statement.
  using ChoicePoint = std::vector<std::pair<const Statement*, Value>>;

  struct Choice {
    ChoicePoint site;
    std::vector<Value> options;
    std::size_t taken = 0;
  };

  // Passes over the runs that a full channel blocks.
  void for_each_run(const std::function<void(Branches)>& visit) {
    std::int64_t runs = 0;
    do {
      limit_listing(++runs, "ways to choose in this action", action_.span);
      updates_.clear();
      is_blocked_ = false;
      Branches branches = run(action_.body, {.frame = frame_});
      if (!is_blocked_) visit(std::move(branches));
    } while (turn_choices());
  }

  bool turn_choices() {
    while (!choices_.empty() && ++choices_.back().taken == choices_.back().options.size()) {
      choices_.pop_back();
    }
    return !choices_.empty();
  }

  ChoicePoint site_of(const Statement& statement) const {
    ChoicePoint site = site_;
    site.emplace_back(&statement, Value());
    return site;
  }

  const Choice* choice_at(const Statement& statement) const {
    const auto found = std::ranges::find(choices_, site_of(statement), &Choice::site);
    return found == choices_.end() ? nullptr : &*found;
  }

  Evaluator evaluator(const Branch& branch) const {
    const EvaluationContext context{.configuration = &configuration_,
                                    .actor = process_,
                                    .writes = &branch.writes,
                                    .partner = action_.partner};
    return {instance_, context, branch.frame};
  }

  void append(Branches& branches, Branches more) const {
    limit_listing(std::ssize(branches) + std::ssize(more), "outcomes of this action", action_.span);
    std::move(more.begin(), more.end(), std::back_inserter(branches));
  }

  Branches run(const Block& block, Branch start) {
    const std::size_t locals = start.frame.size();
    Branches branches;
    branches.push_back(std::move(start));
    for (const Statement& statement : block) {
      Branches next;
      for (Branch& branch : branches) append(next, run(statement, std::move(branch)));
      branches = std::move(next);
    }
    for (Branch& branch : branches) branch.frame.resize(locals);
    return branches;
  }

  Branches run(const Statement& statement, Branch branch) {
    switch (statement.kind) {
      case StatementKind::branch: {
        const bool taken = evaluator(branch).truth(*statement.value);
        return run(taken ? statement.body : statement.otherwise, std::move(branch));
      }
      case StatementKind::chance:
        return toss(statement, branch);
      case StatementKind::loop:
        return loop(statement, std::move(branch));
      case StatementKind::call:
        return call(statement, std::move(branch));
      case StatementKind::blocked:
        is_blocked_ = true;
        return {};
      default:
        return store(statement, branch);
    }
  }

  // What an `any` tries of its set, given hints. `made` is its choice, if a run has met it before.
  std::vector<Value> hinted_options(const Elements& set, const Choice* made) const {
    constexpr std::int64_t few_ways = 256;
    std::int64_t earlier_ways = 1;
    for (const Choice& choice : choices_) {
      if (&choice == made) break;
      earlier_ways *= std::ssize(choice.options);
    }
    limit_listing(earlier_ways, "ways to choose in this action", action_.span);
    if (!set.is_range() || set.empty() || set.size() <= few_ways / earlier_ways) return set.list();
    std::set<Value> options{set.at(0), set.last()};
    for (const std::int64_t hint : *hints_) {
      if (set.contains(Value::integer(hint))) options.insert(Value::integer(hint));
    }
    return {options.begin(), options.end()};
  }

  // The values that an assignment or a `let` may get, all equally likely.
  std::vector<Value> pick(const Statement& statement, const Branch& branch) {
    if (statement.pick == Pick::value) return {evaluator(branch).value(*statement.value)};
    const Choice* made = statement.pick == Pick::any ? choice_at(statement) : nullptr;
    // Before any coin, the same choices have led here as when the options were listed.
    if (made != nullptr && branch.probability == 1) return {made->options[made->taken]};
    const Elements set = evaluator(branch).elements(*statement.value);
    std::vector<Value> options =
        hints_ && statement.pick == Pick::any ? hinted_options(set, made) : set.list();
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

  Branches store(const Statement& statement, const Branch& branch) {
    const std::vector<Value> values = pick(statement, branch);
    Branches branches;
    for (const Value& value : values) {
      Branch& next = branches.emplace_back(branch);
      next.probability /= static_cast<double>(values.size());
      if (statement.kind == StatementKind::let) {
        next.frame.push_back(value);
      } else {
        const int cell = evaluator(branch).cell(*statement.target);
        check_write(statement, instance_.cells()[cell], value);
        next.writes[cell] = value;
        if (action_.updates.contains(statement.target.get()) && value != configuration_[cell])
          updates_.emplace(cell, statement.span);
      }
    }
    return branches;
  }

  void check_write(const Statement& statement, const Cell& cell, const Value& value) const {
    const bool may_write = cell.owner == no_process || cell.owner == process_ ||
                           cell.owner == action_.partner ||
                           (instance_.protocol().variables[cell.variable].is_on_links() &&
                            cell.key->index() == process_);
    if (!may_write) {
      throw Error(fmt::format("process {} writes `{}` of process {}, which is not its own", name(),
                              instance_.describe(cell), instance_.network().name(cell.owner)),
                  statement.target->span);
    }
    if (!cell.domain.digit(value)) {
      // A send has tried its message alone before it writes a longer list.
      if (instance_.protocol().variables[cell.variable].is_on_links() && value.items().size() > 1)
        throw overflow_error(instance_, cell, statement.span);
      throw Error(fmt::format("process {} gives `{}` the value {}, outside its type {}", name(),
                              instance_.describe(cell), instance_.describe(value),
                              instance_.describe(cell.domain)),
                  statement.span);
    }
  }

  Branches toss(const Statement& statement, const Branch& branch) {
    const Fraction probability = evaluator(branch).fraction(*statement.value);
    if (probability.numerator < 0 || probability.numerator > probability.denominator) {
      const std::string below =
          probability.denominator == 1 ? "" : fmt::format("/{}", probability.denominator);
      throw Error(fmt::format("the probability {}{} is outside 0 to 1, at process {}",
                              probability.numerator, below, name()),
                  statement.value->span);
    }
    Branches branches;
    const auto follow = [&](const Block& block, std::int64_t share) {
      if (share == 0) return;
      Branch next = branch;
      next.probability *= static_cast<double>(share) / static_cast<double>(probability.denominator);
      append(branches, run(block, std::move(next)));
    };
    follow(statement.body, probability.numerator);
    follow(statement.otherwise, probability.denominator - probability.numerator);
    return branches;
  }

  Branches loop(const Statement& statement, Branch start) {
    const std::vector<Value> elements = evaluator(start).elements(*statement.value).list();
    Branches branches;
    branches.push_back(std::move(start));
    for (const Value& element : elements) {
      site_.emplace_back(&statement, element);
      Branches next;
      for (Branch& branch : branches) {
        branch.frame.push_back(element);
        append(next, run(statement.body, std::move(branch)));
      }
      for (Branch& branch : next) branch.frame.pop_back();
      branches = std::move(next);
      site_.pop_back();
    }
    return branches;
  }

  Branches call(const Statement& statement, Branch branch) {
    std::vector<Value> arguments;
    arguments.reserve(statement.arguments.size());
    for (const ExprPtr& each : statement.arguments) {
      arguments.push_back(evaluator(branch).value(*each));
    }
    const std::vector<Value> callers_frame = std::exchange(branch.frame, std::move(arguments));
    site_.emplace_back(&statement, Value());
    const Procedure& called = instance_.protocol().procedures[statement.index];
    if (called.is_send) ++branch.messages;
    Branches branches = run(called.body, std::move(branch));
    site_.pop_back();
    for (Branch& each : branches) each.frame = callers_frame;
    return branches;
  }

  const std::string& name() const { return instance_.network().name(process_); }

  const Instance& instance_;
  const Configuration& configuration_;
  Process process_;
  const Action& action_;
  std::vector<Value> frame_;
  PickHints hints_;
  ChoicePoint site_;
  std::vector<Choice> choices_;
  std::map<int, Span> updates_;  // these two are of the run under way
  bool is_blocked_ = false;
};

// The place of an error may be a definition that every action and process uses, so say whose it is.
template <typename Work>
auto naming_the_move(const Instance& instance, const Move& move, const Work& work) {
  try {
    return work();
  } catch (Error& error) {
    if (error.hint.empty()) {
      error.hint = fmt::format("in the action `{}` of process {}",
                               instance.protocol().actions[move.action].name,
                               instance.network().name(move.process));
    }
    if (dynamic_cast<const TooManyToList*>(&error) != nullptr) throw;
    throw ErrorAtProcesses(error, {move.process});
  }
}

}  // namespace

std::vector<Move> enabled_moves(const Instance& instance, const Configuration& configuration,
                                Actor actor) {
  const Protocol& protocol = instance.protocol();
  std::vector<std::pair<int, Move>> by_priority;
  for (const int action : instance.actions_at(actor.process)) {
    const Move move{actor.process, action};
    if (actor_of(protocol, move) == actor) {
      by_priority.emplace_back(protocol.actions[action].priority, move);
    }
  }
  std::sort(by_priority.begin(), by_priority.end());

  std::vector<Move> enabled;
  std::optional<int> winning;  // the priority
  for (const auto& [priority, move] : by_priority) {
    if (winning && priority > *winning) break;
    const Action& action = protocol.actions[move.action];
    const EvaluationContext context{
        .configuration = &configuration, .actor = actor.process, .partner = action.partner};
    const auto guard = [&] {
      return Evaluator(instance, context, {instance.process(actor.process)}).truth(*action.guard);
    };
    if (!naming_the_move(instance, move, guard)) continue;
    enabled.push_back(move);
    if (priority != no_priority) winning = priority;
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

std::vector<WriteDistribution> alternatives(const Instance& instance,
                                            const Configuration& configuration, const Move& move,
                                            const PickHints& hints) {
  return naming_the_move(instance, move, [&] {
    return ActionRunner(instance, configuration, move, hints).alternatives();
  });
}

WriteDistribution uniform_writes(const Instance& instance, const Configuration& configuration,
                                 const Move& move) {
  return ActionRunner(instance, configuration, move).mean();
}

std::map<Writes, int> messages_by_writes(const Instance& instance,
                                         const Configuration& configuration, const Move& move) {
  return ActionRunner(instance, configuration, move).messages();
}

std::map<int, Span> updated_globals(const Instance& instance, const Configuration& configuration,
                                    const Move& move, const PickHints& hints) {
  if (instance.protocol().actions[move.action].updates.empty()) return {};
  return ActionRunner(instance, configuration, move, hints).updates();
}

bool can_send(const Instance& instance, const Configuration& configuration, int procedure,
              std::vector<Value> arguments) {
  const Procedure& called = instance.protocol().procedures[procedure];
  Action action{called};
  action.body = called.body;
  return !ActionRunner(instance, configuration, action, std::move(arguments))
              .alternatives()
              .empty();
}

bool has_coins(const Protocol& protocol, const Block& block) {
  return any_statement(protocol, block, [](const Statement& statement) {
    return statement.kind == StatementKind::chance || statement.pick == Pick::random;
  });
}

bool has_coins(const Protocol& protocol) {
  return std::ranges::any_of(
      protocol.actions, [&](const Action& action) { return has_coins(protocol, action.body); });
}

}  // namespace settle
