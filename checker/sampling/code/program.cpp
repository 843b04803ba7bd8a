#include "checker/sampling/code/program.h"

#include <algorithm>
#include <cassert>
#include <map>

#include "checker/sampling/code/closure_compiler.h"
#include "checker/sampling/tuning.h"
#include "core/base/supervision.h"
#include "core/language/models.h"

namespace settle::sampling {
namespace {

CellLayout supported_layout(const Instance& instance) {
  const Protocol& protocol = instance.protocol();
  assert(!protocol.faults.precede_the_start());
  const Daemon& daemon = instance.daemon();
  const auto& declared = instance.declared()->actions;
  if (is_population(protocol) && (daemon.bound > 0 || daemon.by_action ||
                                  !std::ranges::all_of(declared, &Action::interaction))) {
    throw Unsupported(
        "a random run of a population draws a pair in each step, so it takes no bound, no fairness "
        "by action and no other actions",
        std::ranges::find_if(declared, &Action::interaction)->span);
  }
  return CellLayout(instance);
}

}  // namespace

Program::Program(const Instance& instance) : layout_(supported_layout(instance)) {
  const Protocol& protocol = instance.protocol();
  dimensions_.cells = layout_.cells();
  dimensions_.actors = layout_.size();
  dimensions_.definitions = static_cast<int>(protocol.definitions.size());
  dimensions_.most_reads =
      tuning::watched_reads + tuning::reads_per_degree * instance.network().max_degree();
  dimensions_.stack = 1;
  ClosureCompiler compiler(*this, ClosureCompiler::Use::action);
  for (const Action& action : protocol.actions) {
    Rule rule = compiler.rule(action);
    rule.constraints = action.groups;
    if (action.role == Role::fair_environment)
      rule.constraints.push_back(static_cast<int>(std::ssize(protocol.fairness_groups) +
                                                  action.owed_with.value_or(std::ssize(rules_))));
    if (action.role != Role::program) dimensions_.actors = 2 * layout_.size();
    rules_.push_back(std::move(rule));
  }
  list_actions();
  if (is_population(protocol)) list_meetings();
}

void Program::list_actions() {
  const int lists = instance().is_rewritten() ? layout_.size() : 1;
  actions_.resize(std::size_t{2} * lists);
  for (int p = 0; p < lists; ++p) {
    for (const int action : instance().actions_at(layout_.index(p)))
      actions_[2 * p + (instance().protocol().actions[action].role == Role::program ? 0 : 1)]
          .push_back(action);
  }
  for (std::vector<int>& actions : actions_)
    std::ranges::stable_sort(actions, {}, [&](int action) { return rules_[action].priority; });
}

// Each pair is a fairness constraint. The Runner tracks the pairs itself, so the rules list none.
void Program::list_meetings() {
  for (int p = 0; p < layout_.size(); ++p) {
    Supervision::tick(actions_of(p, false).size());
    std::map<int, std::vector<int>> by_partner;
    for (const int action : actions_of(p, false))
      by_partner[instance().protocol().actions[action].partner.value()].push_back(action);
    for (auto& [partner, actions] : by_partner) meetings_.push_back({p, std::move(actions)});
  }
  for (Rule& rule : rules_) rule.constraints.clear();
}

Code Program::compile_condition(const Expr& condition) {
  return ClosureCompiler(*this, ClosureCompiler::Use::condition).expression(condition, 0);
}

Code Program::compile_expression(const Expr& expr, int locals) {
  return ClosureCompiler(*this, ClosureCompiler::Use::anywhere).expression(expr, locals);
}

Code Program::compile_first_values(const Expr& condition) {
  return ClosureCompiler(*this, ClosureCompiler::Use::first_values).expression(condition, 0);
}

}  // namespace settle::sampling
