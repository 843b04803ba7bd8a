#include "checker/proof/search/stages.h"

namespace settle::sat {

bool starts_everywhere(const Stages& stages) {
  return stages.size() == 1 && stages[0].entry == true_term;
}

Stages reachable_stages(const Model& model) { return {{.entry = model.initial().holds}}; }

Stages stages_of(const Model& model, const Query& query) {
  Stages stages = reachable_stages(model);
  if (!query.starts_anywhere()) return stages;
  const Stage start{.entry = query.from.predicate.holds, .environment = query.environment};
  if (starts_everywhere(stages)) return {start};
  stages.push_back(start);
  stages.back().ends_approach = true;
  return stages;
}

Stages with_wait(Terms& terms, Stages stages, const Wait& wait) {
  if (wait.begins != Wait::Begins::at_the_start) {
    if (!starts_everywhere(stages)) stages.push_back({.environment = stages.back().environment});
    if (wait.begins == Wait::Begins::at_the_trigger) stages.back().entry = wait.trigger;
  }
  stages.back().stay = terms.negation(wait.target);
  return stages;
}

Stages stages_of_wait(const Model& model, const Query& query) {
  if (target_must_last(query)) return stages_of(model, query);
  Wait wait = wait_of(query);
  const auto* cycle = std::get_if<FairCycle>(&query.kind);
  if (cycle != nullptr && cycle->on_steps) wait.target = false_term;
  return with_wait(model.terms(), stages_of(model, query), wait);
}

StagedPath::StagedPath(Unrolling& unrolling, Stages stages)
    : unrolling_(unrolling),
      circuit_(unrolling.circuit()),
      stages_(std::move(stages)),
      bound_(unrolling, [this](int time) { return restarts(time); }) {}

Literal StagedPath::has_entered(std::size_t stage, int time) {
  while (std::ssize(entered_) <= time) {
    Literals now{true_literal};
    for (std::size_t later = 1; later < stages_.size(); ++later) {
      now.push_back(circuit_.fresh());
      circuit_.add({!now[later], now[later - 1]});
      if (!entered_.empty()) circuit_.add({!entered_.back()[later], now[later]});
    }
    entered_.push_back(std::move(now));
  }
  return entered_[time][stage];
}

Literal StagedPath::enters(std::size_t stage, int time) {
  const Literal now = has_entered(stage, time);
  return circuit_.both(now, !has_entered(stage, time - 1));
}

Literal StagedPath::restarts(int time) {
  return stages_.size() > 1 && stages_[1].ends_approach ? enters(1, time) : false_literal;
}

Literal StagedPath::is_from_the_start() {
  Literals entries;
  for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
    const Literal entered = has_entered(stage, 0);
    entries.push_back(circuit_.implies(entered, unrolling_.holds(stages_[stage].entry, 0)));
  }
  return circuit_.all(std::move(entries));
}

Literal StagedPath::steps_on(int time) {
  const Literal application = unrolling_.an_application_moves(time);
  Literals needs{circuit_.either(unrolling_.a_program_moves(time), application)};
  for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
    if (!stages_[stage].environment)
      needs.push_back(circuit_.implies(has_entered(stage, time), !application));
  }
  return circuit_.all(std::move(needs));
}

Literal StagedPath::is_in_its_stage(int time) {
  Literals needs;
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    const Literal entered = has_entered(i, time);
    for (const Term condition : {stages_[i].stay, stages_[i].invariant})
      needs.push_back(circuit_.implies(entered, unrolling_.holds(condition, time)));
  }
  return circuit_.all(std::move(needs));
}

Literal StagedPath::meets(const Target& target, int time) {
  if (target.before == false_term || target.during == false_term) return false_literal;
  Literals needs{in_last_stage(time), unrolling_.holds(target.before, time)};
  if (target.is_step) {
    needs.insert(needs.end(), {steps_on(time), unrolling_.holds(target.during, time),
                               unrolling_.holds(target.after, time + 1)});
  }
  return circuit_.all(std::move(needs));
}

Literal StagedPath::lasts(int steps) {
  while (std::ssize(lasts_) <= steps) {
    const int time = static_cast<int>(lasts_.size());
    Literals needs;
    if (time > 0) needs = {lasts_.back(), steps_on(time - 1)};
    needs.push_back(is_in_its_stage(time));
    for (std::size_t i = 1; i < stages_.size() && time > 0; ++i) {
      const Literal entry = unrolling_.holds(stages_[i].entry, time);
      needs.push_back(circuit_.implies(enters(i, time), entry));
    }
    lasts_.push_back(circuit_.all(std::move(needs)));
  }
  return lasts_[steps];
}

Literal StagedPath::same_state(int a, int b) {
  Literals same{unrolling_.same_configuration(a, b)};
  for (std::size_t stage = 1; stage < stages_.size(); ++stage) {
    const Literal first = has_entered(stage, a);
    same.push_back(circuit_.same(first, has_entered(stage, b)));
  }
  return circuit_.all(std::move(same));
}

int StagedPath::start_of(std::size_t stage) const {
  int time = 0;
  while (!circuit_.value(entered_.at(time)[stage])) ++time;
  return time;
}

int StagedPath::end_of_approach() const {
  return stages_.size() > 1 && stages_[1].ends_approach ? start_of(1) : 0;
}

Trace StagedPath::trace(int steps) const {
  Trace found{unrolling_.path(steps)};
  if (const int start = end_of_approach(); start > 0) {
    found.approach = unrolling_.path(start);
    found.states.erase(found.states.begin(), found.states.begin() + start);
    found.steps.erase(found.steps.begin(), found.steps.begin() + start);
  }
  return found;
}

}  // namespace settle::sat
