#include "tools/settle/explore/history.h"

#include <fmt/core.h>

#include "core/semantics/evaluation_error.h"
#include "core/semantics/steps.h"

namespace settle {

History::History(const Instance& instance, const Daemon& daemon, const Configuration& start)
    : instance_(instance), daemon_(daemon) {
  take({{}, start});
}

const Position* History::before() const {
  return here().steps == 0 ? nullptr : &positions_[positions_.size() - 2];
}

std::optional<std::size_t> History::earlier_visit() const {
  for (const Position& position : positions()) {
    if (&position != &here() && position.state() == here().state()) return position.steps;
  }
  return std::nullopt;
}

Trace History::execution() const {
  Trace trace;
  for (const Position& position : positions()) {
    trace.states.push_back(position.state());
    if (position.steps > 0) trace.steps.push_back(position.arrival.step);
  }
  return trace;
}

Position History::position_after(const Transition& transition) const {
  const auto& [step, after] = transition;
  Position next{transition};
  const auto find_enabled = [&] {
    in_configuration(instance_, next.state(),
                     [&] { next.enabled = enabled_moves(instance_, next.state(), true); });
  };
  if (step.empty()) {
    find_enabled();
    return next;
  }

  const Position& now = here();
  const Protocol& protocol = instance_.protocol();
  if (const auto objection = objection_to(instance_, daemon_.kind, now.enabled, step))
    throw Error(*objection);
  const Constraints moved = constraints_of(protocol, step);
  if (const auto pair = now.counters.objection(daemon_.bound, moved)) {
    const Network& network = instance_.network();
    throw Error(fmt::format("the bound of {} lets process {} move no more while process {} waits",
                            daemon_.bound, network.name(pair->second), network.name(pair->first)));
  }
  if (!can_lead_to(instance_, now.state(), step, after)) {
    check_steps(instance_, daemon_, now.state(), true);  // two movers may write one variable
    throw Error("in this protocol the step does not lead where the trace goes", {},
                shown_with_an_error(instance_, after));
  }
  find_enabled();
  const Constraints enabled = constraints_of(protocol, now.enabled);
  const Constraints enabled_next = constraints_of(protocol, next.enabled);
  next.counters = now.counters.after(daemon_.bound, enabled, moved, enabled_next);
  next.round = now.round.after(enabled, moved, enabled_next);
  next.steps = now.steps + 1;
  next.moves = now.moves + cost_of(Unit::moves, moved, now.round);
  next.rounds = now.rounds + cost_of(Unit::rounds, moved, now.round);
  return next;
}

void History::take(const Transition& transition) {
  positions_.push_back(position_after(transition));
  ahead_.clear();
  loop_.clear();
}

bool History::undo() {
  if (positions_.size() == 1) return false;
  ahead_.push_front(here().arrival);
  positions_.pop_back();
  return true;
}

void History::follow(const Trace& trace) {
  ahead_.clear();
  loop_.clear();
  for (std::size_t i = 0; trace.approach && i < trace.approach->steps.size(); ++i)
    ahead_.push_back({trace.approach->steps[i], trace.approach->states.at(i + 1)});
  for (std::size_t i = 0; i < trace.steps.size(); ++i) {
    ahead_.push_back({trace.steps[i], trace.states.at(i + 1)});
    if (trace.loop && i >= *trace.loop) loop_.push_back(ahead_.back());
  }
}

bool History::advance() {
  if (ahead_.empty()) ahead_ = loop_;
  if (ahead_.empty()) return false;
  positions_.push_back(position_after(ahead_.front()));
  ahead_.pop_front();
  return true;
}

}  // namespace settle
