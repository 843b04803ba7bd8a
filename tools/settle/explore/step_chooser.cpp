#include "tools/settle/explore/step_chooser.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/semantics/channels.h"
#include "core/semantics/steps.h"

namespace settle {

std::vector<StepChooser::Outcome> StepChooser::outcomes_of(const Position& from,
                                                           const Move& move) const {
  std::vector<Outcome> outcomes;
  for (const WriteDistribution& distribution : alternatives(instance_, from.state(), move)) {
    for (const auto& [writes, probability] : distribution)
      outcomes.push_back({move, writes, probability});
  }
  return outcomes;
}

StepChooser::Outcome StepChooser::draw(const std::vector<Outcome>& outcomes) {
  double total = 0;
  for (const Outcome& outcome : outcomes) total += outcome.weight;
  double coin = total * std::ldexp(static_cast<double>(random_()), -64);
  for (const Outcome& outcome : outcomes) {
    if ((coin -= outcome.weight) < 0) return outcome;
  }
  return outcomes.back();
}

Transition StepChooser::combine(const Position& from, std::vector<Outcome> outcomes) const {
  std::ranges::stable_sort(outcomes, {}, [&](const Outcome& outcome) {
    return actor_of(instance_.protocol(), outcome.move);
  });
  Transition transition{{}, from.state()};
  for (const Outcome& outcome : outcomes) {
    transition.step.push_back(outcome.move);
    for (const auto& [cell, value] : outcome.writes) transition.after[cell] = value;
  }
  complete_step(instance_, transition.after);
  return transition;
}

Transition StepChooser::cued(const Position& from, const std::vector<Cue>& cues,
                             std::vector<Process>& drawn) {
  std::vector<Outcome> chosen;
  for (const Cue& cue : cues) {
    const auto is_as_cued = [&](const Outcome& outcome) {
      return std::ranges::all_of(cue.result, [&](const auto& wanted) {
        const auto written = outcome.writes.find(wanted.first);
        return wanted.second ==
               (written == outcome.writes.end() ? from.state()[wanted.first] : written->second);
      });
    };
    std::vector<Outcome> fitting;
    bool enabled = false;
    for (const Move& move : from.enabled) {
      const Action& action = instance_.protocol().actions[move.action];
      const bool is_meant = cue.action
                                ? action.name == instance_.protocol().actions[*cue.action].name ||
                                      action.family == cue.action
                                : action.role == Role::program && !action.idle;
      if (move.process != cue.process || !is_meant) continue;
      enabled = true;
      std::ranges::copy_if(outcomes_of(from, move), std::back_inserter(fitting), is_as_cued);
    }
    if (fitting.empty()) {
      const std::string& name = instance_.network().name(cue.process);
      const std::string who =
          cue.action ? describe(instance_, Move{cue.process, *cue.action}) : "process " + name;
      throw Error(who + (enabled ? " cannot lead to these values" : " is not enabled"), {},
                  fmt::format("'why {}' says what it can do", name));
    }
    if (fitting.size() > 1) drawn.push_back(cue.process);
    chosen.push_back(draw(fitting));
  }
  return combine(from, std::move(chosen));
}

// The moves are offered in a random order. The first joins the step, and each later one by the toss
// of a coin, as far as the daemon allows.
Transition StepChooser::random(const Position& from) {
  const Protocol& protocol = instance_.protocol();
  std::vector<Move> offers = from.enabled;
  for (std::size_t i = offers.size(); i > 1; --i) std::swap(offers[i - 1], offers[random_() % i]);
  Step step;
  std::vector<Outcome> chosen;
  for (const Move& move : offers) {
    const auto can_join = [&](const Move& other) {
      return may_move_together(instance_.network(), daemon_.kind, actor_of(protocol, move),
                               actor_of(protocol, other));
    };
    const bool must_move = daemon_.kind == DaemonKind::synchronous && is_program(protocol, move);
    if (!must_move && !step.empty() && random_() % 2 == 0) continue;
    if (!std::ranges::all_of(step, can_join)) continue;
    step.push_back(move);
    if (!must_move && from.counters.objection(daemon_.bound, constraints_of(protocol, step))) {
      step.pop_back();
    } else {
      chosen.push_back(draw(outcomes_of(from, move)));
    }
  }
  return combine(from, std::move(chosen));
}

}  // namespace settle
