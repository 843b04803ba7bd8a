#include "checker/daemon/step_chooser.h"

#include <algorithm>
#include <cassert>

#include "core/semantics/channels.h"
#include "core/semantics/faults.h"
#include "core/semantics/steps.h"

namespace settle {

Transition transition_of(const Instance& instance, const Configuration& from, ChosenStep chosen) {
  std::ranges::stable_sort(
      chosen, {}, [&](const ChosenMove& each) { return actor_of(instance.protocol(), each.move); });
  Transition transition{{}, from};
  for (const auto& [move, writes] : chosen) {
    transition.step.push_back(move);
    for (const auto& [cell, value] : writes) transition.after[cell] = value;
  }
  complete_step(instance, transition.after);
  return transition;
}

ChosenMove StepChooser::draw(const WeightedMoves& outcomes) {
  assert(!outcomes.empty());
  double total = 0;
  for (const auto& [move, weight] : outcomes) total += weight;
  double coin = total * random_.fraction();
  for (const auto& [move, weight] : outcomes) {
    if ((coin -= weight) < 0) return move;
  }
  return outcomes.back().first;
}

bool StepChooser::is_meant(const Cue& cue, const Configuration& from, const Move& move) const {
  if (move.process != cue.process) return false;
  const std::vector<Action>& actions = instance_.protocol().actions;
  const Action& action = actions[move.action];
  if (!cue.action) return action.role == Role::program;
  const int taken = action_taken(instance_, from, {cue.process, *cue.action});
  return action.name == actions[taken].name || action.family == cue.action ||
         action.family == taken;
}

ChosenStep StepChooser::cued(const Configuration& from, const std::vector<Move>& enabled,
                             const std::vector<Cue>& cues, const Refusal& refusal,
                             std::vector<Process>* drawn) {
  ChosenStep chosen;
  for (const Cue& cue : cues) {
    const auto has_result = [&](const Writes& writes) {
      return std::ranges::all_of(cue.result, [&](const auto& wanted) {
        const auto written = writes.find(wanted.first);
        return wanted.second == (written == writes.end() ? from[wanted.first] : written->second);
      });
    };
    WeightedMoves fitting;
    bool is_enabled = false;
    for (const Move& move : enabled) {
      if (!is_meant(cue, from, move)) continue;
      is_enabled = true;
      for (const WriteDistribution& distribution : alternatives(instance_, from, move)) {
        for (const auto& [writes, probability] : distribution) {
          if (has_result(writes)) fitting.push_back({{move, writes}, probability});
        }
      }
    }
    if (fitting.empty()) {
      const std::string who = cue.action ? describe(instance_, Move{cue.process, *cue.action})
                                         : "process " + instance_.network().name(cue.process);
      throw refusal(who + (is_enabled ? " cannot lead to these values" : " is not enabled"), cue);
    }
    // In a population, a meeting in which no rule applies is taken only if no other one fits.
    const auto is_idle = [&](const auto& outcome) {
      return instance_.protocol().actions[outcome.first.move.action].idle;
    };
    if (!std::ranges::all_of(fitting, is_idle)) std::erase_if(fitting, is_idle);
    if (drawn != nullptr && fitting.size() > 1) drawn->push_back(cue.process);
    chosen.push_back(draw(fitting));
  }
  return chosen;
}

ChosenStep StepChooser::random(const Configuration& from, const std::vector<Move>& enabled) {
  tell_scheduler(enabled);
  const Protocol& protocol = instance_.protocol();
  const int size = instance_.network().size();
  ChosenStep chosen;
  for (const int actor : scheduler_.choose(random_)) {
    const auto own = std::ranges::equal_range(enabled, Actor{actor % size, actor >= size}, {},
                                              [&](const Move& m) { return actor_of(protocol, m); });
    assert(!own.empty());
    const Move move = own[random_.below(std::ssize(own))];
    WeightedMoves outcomes;
    for (const auto& [writes, probability] : uniform_writes(instance_, from, move))
      outcomes.push_back({{move, writes}, probability});
    chosen.push_back(draw(outcomes));
  }
  return chosen;
}

void StepChooser::record(const std::vector<Move>& enabled, const Step& step) {
  tell_scheduler(enabled);
  std::vector<int> movers;
  for (const Move& move : step) movers.push_back(actor_number(move));
  scheduler_.record(movers);
}

int StepChooser::actor_number(const Move& move) const {
  return move.process + (is_program(instance_.protocol(), move) ? 0 : instance_.network().size());
}

void StepChooser::tell_scheduler(const std::vector<Move>& enabled) {
  std::vector<bool> is_enabled(std::size_t{2} * instance_.network().size());
  for (const Move& move : enabled) is_enabled[actor_number(move)] = true;
  for (int actor = 0; actor < std::ssize(is_enabled); ++actor)
    scheduler_.set_enabled(actor, is_enabled[actor]);
}

}  // namespace settle
