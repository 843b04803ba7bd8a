#include <algorithm>
#include <cassert>

#include "checker/exhaustion/steps/mark_layout.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

MarkLayout::MarkLayout(const Model& model, const StepRules& rules, MarkPool& pool)
    : model_(model),
      pool_(pool),
      actors_(rules.reduction.actors.value_or(model.active_actors(rules.environment))),
      reduction_(rules.reduction),
      shared_writes_(model.cells_with_several_writers(actors_)),
      used_(model.actors().size()),
      picks_uniformly_(rules.picks_uniformly) {
  int mark_count = 0;
  const auto fresh_mark = [&] { return pool.only(mark_count++); };
  const Concurrency& concurrency = model.concurrency();
  std::vector<int> actor_marks;
  for (int actor = 0; actor < std::ssize(model.actors()); ++actor) {
    const bool program = !model.actors()[actor].application;
    actor_marks.push_back(mark_count);
    by_actor_.push_back(program || !concurrency.excluded[actor].empty() ? fresh_mark() : MarkSet());
    if (program) programs_ |= by_actor_.back();
    assert(!program || mark_count == actor + 1);  // the monitor of the bound relies on it
  }
  for (const FairnessConstraint& constraint : model.constraints()) {
    const bool shares =
        constraint.action == any_program_action && !by_actor_[constraint.actor].empty();
    constraint_marks_.push_back(shares ? actor_marks[constraint.actor] : mark_count++);
    if (model.constraints().size() <= tuning::most_kept_marks)
      by_constraint_.push_back(pool.only(constraint_marks_.back()));
  }
  constraints_ = pool.all_of(constraint_marks_);
  constraint_marks_end_ = mark_count;
  if (rules.environment) mark_lossy_links(fresh_mark);
  if (rules.environment && picks_uniformly_) mark_faults(fresh_mark);
  if (rules.counts_messages) mark_messages(fresh_mark);

  const Protocol& protocol = model.instance().protocol();
  for (const Move move : rules.observed) {
    if (move.action == any_program_action) {
      observations_[move] = by_actor_[model.position_of({move.process})];
      continue;
    }
    const int constraint =
        model.constraint_of(model.position_of(actor_of(protocol, move)), move.action);
    const bool shares =
        constraint != Model::no_constraint && model.constraints()[constraint].action == move.action;
    if (!observations_.contains(move))
      observations_[move] = shares ? marks_of_constraint(constraint) : fresh_mark();
  }

  is_inline_ = pool.is_inline(mark_count);
  for (const std::vector<int>& others : concurrency.excluded) {
    excluded_.emplace_back();
    for (const int other : others) excluded_.back() |= by_actor_[other];
  }
  if (!reduction_.serialized) return;
  for (const int actor : actors_) {
    for (const int cell : cells_in(model.actors()[actor].reads | model.actors()[actor].writes))
      used_[actor] |= hash_of_cell(cell);
  }
}

void MarkLayout::mark_lossy_links(const std::function<MarkSet()>& fresh_mark) {
  const Instance& instance = model_.instance();
  if (std::ranges::none_of(instance.protocol().variables, &Variable::lossy)) return;
  for (Process p = 0; p < instance.network().size(); ++p) {
    std::map<LossyLink, LossMarks> links;
    for (const int index : instance.actions_at(p)) {
      const Action& action = instance.protocol().actions[index];
      const std::optional<LossyLink> link = action.loses_on ? action.loses_on : action.delivers_on;
      if (!link) continue;
      if (!links.contains(*link))
        links[*link] = lossy_links_.emplace_back(LossMarks{fresh_mark(), fresh_mark()});
      by_move_[{p, index}] |= action.loses_on ? links[*link].loss : links[*link].delivery;
    }
  }
}

// Each application has marks of its own, so that those of a step can be added up.
void MarkLayout::mark_faults(const std::function<MarkSet()>& fresh_mark) {
  const Instance& instance = model_.instance();
  if (std::ranges::none_of(instance.protocol().actions, &Action::is_fault)) return;
  fault_marks_ = {.scheduled = programs_, .unused = fresh_mark()};
  for (Process p = 0; p < instance.network().size(); ++p) {
    const MarkSet fault = fresh_mark();
    const MarkSet scheduled = fresh_mark();
    fault_marks_.faults |= fault;
    fault_marks_.scheduled |= scheduled;
    for (const int index : instance.actions_at(p)) {
      const Action& action = instance.protocol().actions[index];
      if (action.role != Role::program) by_move_[{p, index}] |= action.is_fault ? fault : scheduled;
    }
  }
}

void MarkLayout::mark_messages(const std::function<MarkSet()>& fresh_mark) {
  for (const CompiledActor& actor : model_.actors()) {
    std::vector<MarkSet>& by_count = by_messages_.emplace_back();
    MarkSet own;
    while (std::ssize(by_count) < actor.most_messages) by_count.push_back(own |= fresh_mark());
    messages_ |= own;
  }
}

MarkSet MarkLayout::marks_of(int actor, int action) const {
  MarkSet marks = by_actor_[actor];
  for (const int constraint : model_.constraints_of(actor, action))
    marks |= marks_of_constraint(constraint);
  for (const auto* table : {&observations_, &by_move_}) {
    const auto found = table->find({model_.actors()[actor].process, action});
    if (found != table->end()) marks |= found->second;
  }
  return marks;
}

MarkSet MarkLayout::constraints_with(Fairness fairness) const {
  std::vector<int> found;
  for (std::size_t i = 0; i < constraint_marks_.size(); ++i) {
    if (model_.constraints()[i].fairness == fairness) found.push_back(constraint_marks_[i]);
  }
  return pool_.all_of(found);
}

}  // namespace settle::engine
