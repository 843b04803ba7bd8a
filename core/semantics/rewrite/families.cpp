// Actions with arguments, interactions, and the groups of actions to which fairness is owed.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/base/wording.h"
#include "core/language/models.h"
#include "core/language/walk.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/evaluator.h"
#include "core/semantics/rewrite/rewrite.h"
#include "core/semantics/rewrite/tree_builder.h"

namespace settle {
namespace {

class FamilyExpander {
 public:
  FamilyExpander(const Instance& instance, Protocol& protocol)
      : instance_(instance), protocol_(protocol) {}

  void run() {
    const std::vector<Action>& declared = instance_.protocol().actions;
    for (int index = 0; index < std::ssize(declared); ++index) {
      if (!declared[index].binders.empty() || receives_lossily(declared[index])) {
        expand(index);
      } else {
        owe_by_action(protocol_.actions[index], declared[index].name);
      }
    }
    if (is_population(protocol_)) add_idle_meetings();
  }

 private:
  // The values of the binders and, for a lossy channel, the sender. Loss is fair on each link by
  // itself, so each sender needs an action of its own.
  using Member = std::pair<std::vector<Value>, std::optional<Process>>;

  bool receives_lossily(const Action& action) const {
    return action.receives_from && protocol_.variables[action.receives_from->index].lossy;
  }

  std::vector<std::vector<Value>> frames_at(const Action& action, Process p) {
    std::vector<std::vector<Value>> frames{{instance_.process(p)}};
    for (const Binder& binder : action.binders) {
      for (const std::vector<Value>& earlier : std::exchange(frames, {})) {
        for (const Value& value : Evaluator(instance_, {}, earlier).elements(*binder.set).list())
          frames.emplace_back(earlier).push_back(value);
        limit_listing(members_ + std::ssize(frames), "actions at all processes together",
                      binder.span);
      }
    }
    members_ += std::ssize(frames);
    return frames;
  }

  // The sender, if the configuration does not decide it.
  std::optional<Value> fixed_sender(const Action& action, const std::vector<Value>& frame) const {
    const Expr& sender = *action.receives_from->operands[0];
    if (mentions(protocol_, sender, {ExprKind::field, ExprKind::global})) return std::nullopt;
    try {
      return evaluate_constant(instance_, sender, frame);
    } catch (const Error&) {
      return std::nullopt;  // the guard meets this error again, if it gets that far
    }
  }

  std::vector<std::optional<Process>> senders(const Action& action,
                                              const std::vector<Value>& frame) const {
    if (!receives_lossily(action)) return {std::nullopt};
    if (const std::optional<Value> fixed = fixed_sender(action, frame)) {
      if (fixed->is_none()) return {};
      return {fixed->index()};
    }
    const std::vector<Process>& neighbors = instance_.network().neighbors(frame[0].index());
    return {neighbors.begin(), neighbors.end()};
  }

  std::string name_with(const std::string& family, const std::vector<Value>& arguments) const {
    std::vector<std::string> texts;
    texts.reserve(arguments.size());
    for (const Value& value : arguments) texts.push_back(instance_.describe(value));
    return texts.empty() ? family : fmt::format("{}({})", family, joined(texts));
  }

  void expand(int index) {
    const Action& family = instance_.protocol().actions[index];
    std::map<Member, std::vector<int>> members;
    for (Process p = 0; p < instance_.network().size(); ++p) {
      for (const std::vector<Value>& frame : frames_at(family, p)) {
        for (const std::optional<Process> sender : senders(family, frame))
          members[{{frame.begin() + 1, frame.end()}, sender}].push_back(p);
      }
    }

    TreeBuilder build(protocol_, family.span);
    const int arity = 1 + static_cast<int>(family.binders.size());
    const int guard = build.add_definition(arity, family.guard);
    const int body = build.add_procedure(arity, family.body);
    std::map<std::vector<Value>, int> first_with;  // these values of the binders
    for (auto& [member, at] : members) {
      const auto& [values, sender] = member;
      Action made{{name_with(family.name, values), family.span}, family.role, family.priority};
      made.at = std::move(at);
      made.family = index;
      made.interaction = family.interaction;
      made.updates = family.updates;
      made.owed_with = first_with.try_emplace(values, std::ssize(protocol_.actions)).first->second;
      if (family.interaction) made.partner = values[0].index();
      std::vector<ExprPtr> frame{build.local(0)};
      for (const Value& value : values) frame.push_back(build.literal(value));
      made.arguments.assign(frame.begin() + 1, frame.end());
      made.guard = build.node(ExprKind::call, frame, guard);
      made.body = {build.call(body, frame)};
      owe_by_action(made, made.name);
      if (sender) receive_only_from(*sender, family, values, frame, made);
      protocol_.actions.push_back(std::move(made));
    }

    Action& placeholder = protocol_.actions[index];
    placeholder.at.emplace();
    placeholder.guard = build.any({});
    placeholder.body.clear();
  }

  void receive_only_from(Process sender, const Action& family, std::vector<Value> values,
                         const std::vector<ExprPtr>& frame, Action& member) {
    TreeBuilder build(protocol_, family.span);
    const ExprPtr& written = family.receives_from->operands[0];
    if (written->kind != ExprKind::local || written->index == 0) {
      const int who = build.add_definition(static_cast<int>(frame.size()), written);
      member.guard = build.all({member.guard, build.equal(build.node(ExprKind::call, frame, who),
                                                          build.process(sender))});
      values.push_back(instance_.process(sender));
      member.name = name_with(family.name, values);
    }
    member.delivers_on = {family.receives_from->index, sender};
  }

  void owe_by_action(Action& action, const std::string& name) {
    const Daemon& daemon = instance_.daemon();
    if (daemon.by_action && action.role == Role::program &&
        (daemon.fairness == Fairness::weak || daemon.fairness == Fairness::strong)) {
      join_group(action, fmt::format("`{}`", name));
    }
  }

  void join_group(Action& action, const std::string& name) {
    const auto [entry, is_new] = groups_.try_emplace(name, static_cast<int>(groups_.size()));
    if (is_new) protocol_.fairness_groups.push_back(name);
    action.groups.push_back(entry->second);
  }

  // Priorities hold among the rules of one pair, and so they move into the guards.
  void add_idle_meetings() {
    const Span span = std::ranges::find_if(protocol_.actions, &Action::interaction)->span;
    TreeBuilder build(protocol_, span);
    std::map<Process, std::multimap<int, int>> rules;  // by partner and priority
    for (int i = 0; i < std::ssize(protocol_.actions); ++i) {
      const Action& action = protocol_.actions[i];
      if (action.partner) rules[*action.partner].emplace(action.priority, i);
    }
    const int family = build.add_action({{"Idle"}, Role::program, 0, build.any({})});
    protocol_.actions[family].at.emplace();
    protocol_.actions[family].idle = true;

    for (const auto& [partner, by_priority] : rules) {
      const std::string pair = "the meeting with process " + instance_.network().name(partner);
      std::vector<ExprPtr> guards;
      ExprPtr none_earlier;
      std::optional<int> level;
      for (const auto& [priority, index] : by_priority) {
        Action& rule = protocol_.actions[index];
        if (std::exchange(level, priority) != priority)
          none_earlier = build.negation(build.any(guards));
        guards.push_back(rule.guard);
        rule.guard = build.all({none_earlier, rule.guard});
        rule.priority = 0;
        join_group(rule, pair);
      }
      Action idle = protocol_.actions[by_priority.begin()->second];
      idle.name = name_with(protocol_.actions[family].name, {instance_.process(partner)});
      idle.guard = build.negation(build.any(guards));
      idle.body.clear();
      idle.family = family;
      idle.idle = true;
      idle.groups.clear();
      join_group(idle, pair);
      protocol_.actions.push_back(std::move(idle));
    }
  }

  const Instance& instance_;
  Protocol& protocol_;
  std::map<std::string, int> groups_;  // by name
  std::int64_t members_ = 0;
};

}  // namespace

void expand_families(const Instance& declared, Protocol& protocol) {
  FamilyExpander(declared, protocol).run();
}

}  // namespace settle
