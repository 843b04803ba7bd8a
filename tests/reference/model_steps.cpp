// The steps of a ModelSystem.
#include <algorithm>
#include <utility>

#include "core/language/models.h"
#include "core/language/walk.h"
#include "core/semantics/actions.h"
#include "tests/reference/model_system.h"
#include "tests/reference/state_graph.h"

namespace settle::reference {

bool ModelSystem::faults_act_between_synchronous_steps() const {
  const FaultKind kind = protocol_->faults.kind;
  return (kind == FaultKind::crash || kind == FaultKind::byzantine) && has_coins(*protocol_);
}

// What involves a Byzantine process is a fault, to which nothing is owed.
ModelSystem::Effects ModelSystem::declared_effects(const SystemState& state, Process p,
                                                   bool of_program) const {
  std::vector<Activity> activities = open_actions({&layout(), &state}, p, of_program);
  const bool meets = of_program && is_population(*protocol_);
  for (const Process q : layout().network().neighbors(p)) {
    const std::vector<Value> partner{layout().process(q)};
    if (meets && !state.crashed.contains(p) && !state.crashed.contains(q) &&
        std::ranges::count(activities, partner, &Activity::arguments) == 0)
      activities.push_back({p, true, -1, partner});
  }
  Configuration seen = state.values;
  for (const auto& [face, shown] : state.faces) {
    if (face.second == p) seen[face.first] = shown;
  }
  Effects effects;
  for (const Activity& activity : activities) {
    Effect start{.activity = activity,
                 .seen = seen,
                 .values = seen,
                 .is_fault = involves_byzantine(state, activity),
                 .frame = {layout().process(p)}};
    if (start.is_fault && of_program && (!meets || activity.action < 0)) continue;
    const std::string argument =
        activity.arguments.empty() ? "" : " " + layout().describe(activity.arguments[0]);
    start.frame.insert(start.frame.end(), activity.arguments.begin(), activity.arguments.end());
    const Action idle;
    const Action& action = activity.action < 0 ? idle : protocol_->actions[activity.action];
    if (start.is_fault) {
      start.activity.of_program = false;
    } else if (of_program) {
      start.served.insert({p, "program"});
      if (meets) start.served.insert({p, "meeting" + argument});
      if (daemon_.by_action && activity.action >= 0)
        start.served.insert({p, action.name + argument});
    } else if (action.role == Role::fair_environment) {
      start.served.insert({p, action.name + argument, false});
    }
    const Effects ways = run(action.body, layout(), start);
    double total = 0;
    for (const Effect& way : ways) total += way.probability;
    for (const Effect& way : ways) effects.emplace_back(way).probability /= total;
  }
  return effects;
}

bool ModelSystem::reads(const ExprPtr& expr, int cell) const {
  return expr && any_expression(*protocol_, *expr, [&](const Expr& part) {
           return part.kind == ExprKind::field && part.index == layout().cells()[cell].variable;
         });
}

ModelSystem::Effects ModelSystem::byzantine_effects(const SystemState& state, Process p) const {
  const std::vector<Cell>& cells = layout().cells();
  const auto is_own = [&](int cell) {
    return cells[cell].owner == p && is_corruptible(cell) && !variable_of(cell).is_on_links();
  };
  Effects effects;
  for (const Configuration& values : with_any_values(layout(), state.values, is_own)) {
    for (const auto& faces : all_faces({p})) {
      const auto differs_for_the_first = [&](const auto& face) {
        return face.first.second == std::ranges::min(layout().network().neighbors(p)) &&
               face.second != values[face.first.first];
      };
      if (std::ranges::any_of(faces, differs_for_the_first)) continue;
      effects.push_back({.activity = {p, false},
                         .seen = state.values,
                         .values = values,
                         .faces = faces,
                         .is_fault = true});
    }
  }
  for (int cell = 0; cell < std::ssize(cells); ++cell) {
    const Variable& channel = variable_of(cell);
    if (!channel.is_on_links()) continue;
    const auto is_read_by = [&](const Claim& claim) {
      return reads(claim.p, cell) || reads(claim.q, cell) || reads(claim.scope.from, cell);
    };
    const bool is_observed =
        channel.overflow == Overflow::blocks ||
        std::ranges::count(protocol_->definitions, cells[cell].variable,
                           &Definition::tests_if_full) > 0 ||
        reads(protocol_->legitimate, cell) || std::ranges::any_of(protocol_->claims, is_read_by) ||
        std::ranges::any_of(protocol_->measures, [&](const Measure& measure) {
          return reads(measure.target, cell) || reads(measure.scope.from, cell);
        });
    const std::size_t waiting = state.values[cell].items().size();
    for (const Effect& without : Effects(effects)) {
      for (const Value& list : cells[cell].domain.values) {
        if (cells[cell].owner != p || list.items().empty() ||
            (list.items().size() > 1 && daemon_.kind != DaemonKind::synchronous))
          continue;
        Effect& forgery = effects.emplace_back(without);
        for (const Value& message : list.items()) forgery.sent.emplace_back(cell, message);
      }
      for (std::size_t i = 0; i < waiting && (i == 0 || channel.type.ascending); ++i) {
        if (is_observed && cells[cell].key->index() == p)
          effects.emplace_back(without).removed.emplace_back(cell, i);
      }
    }
  }
  return effects;
}

// The application of `p` also has the faults there, and the losses of messages on their way to it.
ModelSystem::Effects ModelSystem::effects_at(const SystemState& state, Process p,
                                             bool of_program) const {
  Effects effects = declared_effects(state, p, true);
  std::erase_if(effects,
                [&](const Effect& effect) { return effect.activity.of_program != of_program; });
  if (of_program) return effects;
  for (Effect& effect : declared_effects(state, p, false)) effects.push_back(std::move(effect));
  const Effect nothing{.activity = {p, false}, .seen = state.values, .values = state.values};
  for (int cell = 0; cell < std::ssize(state.values); ++cell) {
    if (!variable_of(cell).lossy || layout().cells()[cell].key->index() != p) continue;
    const std::size_t waiting = state.values[cell].items().size();
    for (std::size_t i = 0; i < waiting; ++i) {
      Effect& loss = effects.emplace_back(nothing);
      loss.activity.arguments = {Value::integer(cell)};
      loss.removed.emplace_back(cell, i);
      loss.loses = true;
      loss.probability = 1.0 / static_cast<double>(waiting);
    }
  }
  if (is_byzantine(state, p)) {
    for (Effect& effect : byzantine_effects(state, p)) effects.push_back(std::move(effect));
  }
  if (protocol_->faults.kind == FaultKind::crash && state.faulty.contains(p) &&
      !state.crashed.contains(p)) {
    Effect& crash = effects.emplace_back(nothing);
    crash.crashes = crash.is_fault = true;
  }
  return effects;
}

Transition ModelSystem::joined_effects(const SystemState& state,
                                       const std::vector<const Effect*>& effects) const {
  Transition step{.after = state};
  std::map<int, std::set<std::size_t>> removed;
  std::map<int, std::vector<Value>> sent;
  std::set<int> forged;
  for (const Effect* effect : effects) {
    const bool is_declared = effect->activity.action >= 0;
    step.activities.push_back(effect->activity);
    step.served.insert(effect->served.begin(), effect->served.end());
    if (is_declared) step.messages += static_cast<int>(effect->sent.size());
    if (effect->crashes) step.after.crashed.insert(effect->activity.process);
    for (std::size_t cell = 0; cell < state.values.size(); ++cell) {
      if (effect->values[cell] != effect->seen[cell])
        step.after.values[cell] = effect->values[cell];
    }
    for (const auto& [face, shown] : effect->faces) step.after.faces[face] = shown;
    for (const auto& [cell, position] : effect->removed) {
      removed[cell].insert(position);
      if (effect->loses) step.losing.insert(cell);
      if (is_declared) step.delivering.insert(cell);
    }
    for (const auto& [cell, message] : effect->sent) {
      sent[cell].push_back(message);
      if (effect->is_fault) forged.insert(cell);
    }
  }
  for (int cell = 0; cell < std::ssize(state.values); ++cell) {
    const Variable& channel = variable_of(cell);
    if (!channel.is_on_links()) continue;
    std::vector<Value> messages;
    for (std::size_t i = 0; i < state.values[cell].items().size(); ++i) {
      if (!removed[cell].contains(i)) messages.push_back(state.values[cell].items()[i]);
    }
    for (const Value& message : sent[cell]) {
      if (std::ssize(messages) < channel.type.expr->number) {
        messages.push_back(message);
      } else if (channel.overflow == Overflow::error && !forged.contains(cell)) {
        throw HasError("which is full");
      }
    }
    if (channel.type.ascending) std::sort(messages.begin(), messages.end());
    step.after.values[cell] = Value::sequence(messages);
  }
  return step;
}

Claimants ModelSystem::enabled(const SystemState& state) const {
  Claimants all;
  for (Process p = 0; p < layout().network().size(); ++p) {
    for (const bool of_program : {true, false}) {
      for (const Effect& effect : declared_effects(state, p, of_program))
        all.insert(effect.served.begin(), effect.served.end());
    }
  }
  return all;
}

// It also gives the step's target its counters.
bool ModelSystem::keeps_the_bound(const SystemState& state, Transition& step) const {
  if (daemon_.bound == 0) return true;
  const Claimants before = enabled(state);
  const Claimants after = enabled(step.after);
  step.after.counters.clear();
  for (Process p = 0; p < layout().network().size(); ++p) {
    if (!before.contains({p, "program"}) || step.served.contains({p, "program"})) continue;
    for (Process q = 0; q < layout().network().size(); ++q) {
      const auto earlier = state.counters.find({p, q});
      const int count = (earlier != state.counters.end() ? earlier->second : 0) +
                        (step.served.contains({q, "program"}) ? 1 : 0);
      if (count > daemon_.bound) return false;
      if (count > 0 && after.contains({p, "program"})) step.after.counters[{p, q}] = count;
    }
  }
  return true;
}

std::vector<Transition> ModelSystem::transitions(const SystemState& state) const {
  std::vector<Effects> actors;
  for (Process p = 0; p < layout().network().size(); ++p) {
    for (const bool of_program : {true, false}) actors.push_back(effects_at(state, p, of_program));
  }
  // The scheduler draws an actor, or in a population a pair. That then picks one of its activities.
  const auto draw_of = [&](const Effect& effect) {
    const Activity& own = effect.activity;
    const int partner = own.of_program && is_population(*protocol_) ? own.arguments[0].index() : -1;
    return 100 * (2 * own.process + (own.of_program ? 0 : 1)) + partner + 1;
  };
  std::map<int, double> activities;
  std::map<const Effect*, int> numbers;
  std::vector<std::vector<const Effect*>> steps{{}};
  std::vector<std::vector<const Effect*>> alone;
  for (const Effects& actor : actors) {
    if (actor.empty()) continue;
    for (const Effect& effect : actor) {
      numbers.emplace(&effect, numbers.size());
      if (!effect.is_fault) activities[draw_of(effect)] += effect.probability;
      if (effect.is_fault && faults_act_between_synchronous_steps()) alone.push_back({&effect});
    }
    const Activity& who = actor.front().activity;
    const auto excludes = [&](const Effect* other) {
      return daemon_.kind == DaemonKind::central ||
             (daemon_.kind == DaemonKind::locally_central && who.of_program &&
              other->activity.of_program &&
              layout().network().adjacent(who.process, other->activity.process));
    };
    for (const std::vector<const Effect*>& step : std::exchange(steps, {})) {
      if (daemon_.kind != DaemonKind::synchronous || !who.of_program) steps.push_back(step);
      if (std::ranges::any_of(step, excludes)) continue;
      for (const Effect& effect : actor) steps.emplace_back(step).push_back(&effect);
    }
    if (steps.size() > 2000) throw TooLarge();
  }
  if (daemon_.kind == DaemonKind::synchronous && !steps.front().empty())
    steps.insert(steps.end(), alone.begin(), alone.end());
  std::vector<Transition> all;
  for (const std::vector<const Effect*>& effects : steps) {
    if (effects.empty()) continue;
    Transition step = joined_effects(state, effects);
    for (const Effect* effect : effects) {
      if (effect->is_fault) {
        step.chosen.push_back(numbers.at(effect));
      } else {
        step.drawn.push_back(draw_of(*effect));
        step.probability *= effect->probability / activities.at(draw_of(*effect));
      }
    }
    if (keeps_the_bound(state, step)) all.push_back(std::move(step));
  }
  return all;
}

}  // namespace settle::reference
