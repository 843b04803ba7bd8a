// When a search may leave out steps, by serialization or by the cone of influence.
#include <algorithm>

#include "checker/exhaustion/planner/planner.h"

namespace settle::engine {

// A bounded daemon allows any first step. So if every configuration is initial, a bad configuration
// or a bad step is found with the counters at zero.
bool Planner::needs_counters(const Query& query) const {
  const bool all_start = !query.from.expr && !model_.instance().protocol().initial;
  return !all_start || !(std::holds_alternative<BadConfiguration>(query.kind) ||
                         std::holds_alternative<BadStep>(query.kind));
}

// Why a step may not equal the sequence of its groups, or null if it always does.
const char* Planner::objection_to_serializing(SearchScope scope) const {
  if (!request_.reductions.serialization) return "it is switched off";
  if (model_.concurrency().one_at_a_time) return "each step has one mover anyway";
  if (model_.concurrency().forces_any()) return "the daemon cannot take a part of a step";
  if (scope.with_counters) return "the bound may allow a step and forbid its parts";
  if (!model_.instance().shared_channels().empty())
    return "both ends of a channel may act in one step";
  if (scope.random_coins && model_.has_coins())
    return "the daemon would see some coins of a step before it picks the rest";
  return nullptr;
}

// Adds serialization unless something objects to it. It records the objection, or else the reason
// if one is given.
StepReduction Planner::serialized(StepReduction reduction, SearchScope scope, const char* objection,
                                  const char* reason) {
  if (const char* general = objection_to_serializing(scope)) objection = general;
  reduction.serialized = objection == nullptr;
  if (const char* why = reduction.serialized ? reason : objection)
    decide(PlanItem::Choice::serialization, reduction.serialized, why);
  return reduction;
}

StepReduction Planner::steps_for_reachability(SearchScope scope) {
  return serialized({}, scope, nullptr, "the parts of a step reach what it does");
}

// A mover that writes nothing which `after` reads can be left out of a bad step, and what remains
// is still a bad step. That needs a daemon which allows each part of a step that it allows.
StepReduction Planner::steps_in_cone_of_influence(const BadStep& bad, SearchScope scope) {
  const char* objection = !request_.reductions.serialization
                              ? "it is switched off with serialization"
                          : bad.step ? "a predicate on steps may see every mover"
                          : !model_.instance().shared_channels().empty()
                              ? "a mover changes a channel without writing it"
                          : model_.concurrency().forces_any() || scope.with_counters
                              ? "the daemon cannot always take a part of a step"
                          : reads_nested_claim(model_.terms(), {&bad.after, 1})
                              ? "a nested claim may depend on any variable"
                              : nullptr;
  if (objection != nullptr) {
    decide(PlanItem::Choice::cone_of_influence, false, objection);
    return {};
  }
  const CellSet seen = model_.cells_read({&bad.after, 1});
  std::vector<int> actors = model_.active_actors(scope.environment);
  if (std::erase_if(actors, [&](int a) { return !seen.intersects(model_.actors()[a].writes); }) > 0)
    decide(PlanItem::Choice::cone_of_influence, true,
           "some actors write nothing that the claim reads");
  return {std::move(actors)};
}

bool Planner::leaves_a_set(const BadStep& bad) const {
  return !bad.step && bad.after == model_.terms().negation(bad.before);
}

// If a step leaves a set, then so does one of its parts. Nothing like that holds of other bad
// steps.
StepReduction Planner::steps_for_bad_step(const BadStep& bad, SearchScope scope) {
  return serialized(steps_in_cone_of_influence(bad, scope), scope,
                    leaves_a_set(bad) ? nullptr : "the parts of a bad step need not be bad",
                    "if a step leaves a set, one of its parts does");
}

// Splitting a step must not pass through the target. That cannot happen if the target is closed,
// nor if all movers that write a cell which it reads stay together. Returns those cells, or none if
// at most one actor writes them.
CellSet Planner::cells_to_observe(Term target, SearchScope scope) const {
  CellSet read = model_.cells_read({&target, 1});
  if (reads_nested_claim(model_.terms(), {&target, 1})) read.set();
  const auto writes_one = [&](int actor) { return model_.actors()[actor].writes.intersects(read); };
  return std::ranges::count_if(model_.active_actors(scope.environment), writes_one) > 1 ? read
                                                                                        : CellSet();
}

// The parts of a step take the constraints that it takes, and pass through the configurations that
// it does. So a weakly fair cycle stays one.
StepReduction Planner::steps_for_liveness(SearchScope scope, bool strongly, const Target* target) {
  StepReduction reduction = serialized(
      {}, scope,
      strongly ? "under strong fairness, a process may be enabled only between the parts of a step"
               : nullptr);
  if (!reduction.serialized) return reduction;
  if (target != nullptr) {
    const CellSet observed = cells_to_observe(target->term, scope);
    if (!observed.empty() && !target->is_closed(reduction)) reduction.observed = observed;
  }
  decide(PlanItem::Choice::serialization, true,
         reduction.observed.empty() ? "no part of a step can pass through the target"
                                    : "the movers that the target can see stay together");
  return reduction;
}

// Splitting a step never shortens an execution in steps, and preserves the longest one in rounds.
// It preserves the number of moves too. But the target may hold before the last part of a step, and
// then later moves are lost, or the whole step if only applications have moved so far.
StepReduction Planner::steps_for_longest_path(Unit unit, SearchScope scope, const Target& target) {
  StepReduction plain = serialized({}, scope, nullptr);
  if (!plain.serialized) return plain;
  if (unit == Unit::moves) {
    if (target.is_terminal(plain))
      return serialized({}, scope, nullptr, "nobody is enabled where the target holds");
    if (!std::ranges::all_of(model_.concurrency().excluded, &std::vector<int>::empty))
      return serialized({}, scope,
                        "the last step may have more moves than its parts up to the target");
  }
  StepReduction reduction = steps_for_liveness(scope, false, &target);
  reduction.loses_last_moves =
      unit == Unit::moves || (unit == Unit::steps && scope.environment && model_.has_environment());
  return reduction;
}

// If the coins of a mover may change nothing, then a choice with it has all the outcomes of the
// same choice without it.
StepReduction Planner::steps_for_pruning(SearchScope scope) {
  const Concurrency& concurrency = model_.concurrency();
  return {.idle_movers_alone = request_.reductions.serialization && !concurrency.one_at_a_time &&
                               !concurrency.forces_any() && !scope.with_counters};
}

}  // namespace settle::engine
