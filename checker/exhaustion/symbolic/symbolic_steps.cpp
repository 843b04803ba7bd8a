#include "checker/exhaustion/symbolic/symbolic_steps.h"

#include <algorithm>
#include <stdexcept>

namespace settle::engine {

std::vector<int> SymbolicSteps::actors_of(const StepChoice& choice) const {
  std::vector<int> actors = space_.model().active_actors(choice.environment);
  std::ranges::sort(actors, {}, [&](int actor) { return space_.levels().of_actor[actor]; });
  actors.erase(actors.begin(), actors.begin() + static_cast<std::ptrdiff_t>(choice.staying));
  return actors;
}

// The other actors stay, and the cells that these do not write keep their digits.
Term SymbolicSteps::seen_by(const Movers& movers, Term condition) const {
  if (condition == true_term) return condition;
  const Model& model = space_.model();
  const CellSet changed = diagrams_.cells_changed_by(movers.actors);
  return model.terms().substitute(condition, [&](Term term) {
    const Input input = model.terms().input_of(term);
    if (input.kind == Input::Kind::moved)
      return std::ranges::count(movers.actors, space_.actor_in(input)) > 0 ? term : false_term;
    const bool is_kept = input.kind == Input::Kind::next_cell && !changed.test(input.index);
    return is_kept ? model.digit(input.index) : term;
  });
}

std::vector<Movers> SymbolicSteps::parts_of(const StepChoice& choice, Size size,
                                            bool may_split) const {
  const Model& model = space_.model();
  const Concurrency& concurrency = model.concurrency();
  const std::vector<int> actors = actors_of(choice);
  std::vector<Movers> parts;
  const auto add = [&](std::vector<int> some, bool first_moves, Term condition) {
    Movers part{std::move(some), first_moves, choice.with_round, choice.with_labels};
    part.condition = seen_by(part, condition);
    if (part.condition != false_term) parts.push_back(std::move(part));
  };
  const bool are_single = size == Size::single_movers || concurrency.one_at_a_time;
  // A condition would have to be built into each part.
  const bool is_whole = !are_single && (concurrency.forces_any() || choice.condition != true_term ||
                                        choice.with_labels || !may_split);
  if (is_whole && !actors.empty()) add(actors, choice.first_moves, choice.condition);
  for (auto first = actors.begin(); first != actors.end(); ++first) {
    if (concurrency.forces_any() && concurrency.faults_act_alone) {
      const std::vector<Action>& actions = model.instance().protocol().actions;
      const Term is_a_fault = diagrams_.takes(*first, [&](int a) { return actions[a].is_fault; });
      add({*first}, true, model.terms().both(is_a_fault, choice.condition));
    }
    if (concurrency.forces_any() || is_whole) continue;
    add({first, are_single ? first + 1 : actors.end()}, true, choice.condition);
    if (choice.first_moves) break;
  }
  return parts;
}

Relations::Part SymbolicSteps::serving_when_disabled(int constraint, bool environment,
                                                     Direction direction) {
  const Model& model = space_.model();
  const int actor = model.constraints()[constraint].actor;
  Diagram disabled = DiagramTable::everywhere;
  for (const int action : space_.levels().actions[actor]) {
    if (diagrams_.serves(constraint, action) && (environment || !model.actors()[actor].application))
      disabled = space_.without(disabled, space_.of(model.enabled(actor, action)));
  }
  return relations_.part_of(disabled, {&space_.levels().of_constraint[constraint], 1}, direction);
}

Relations::Relation SymbolicSteps::relation_of(const StepChoice& choice, Size size,
                                               Direction direction) {
  if (space_.model().concurrency().one_at_a_time) size = Size::any;
  const std::tuple key(choice, size, direction);
  if (const auto known = known_relations_.find(key); known != known_relations_.end())
    return known->second;
  std::vector<Relations::Part> parts;
  for (int i = static_cast<int>(space_.model().constraints().size()); choice.with_round && i-- > 0;)
    parts.push_back(serving_when_disabled(i, choice.environment, direction));
  for (const Movers& movers : parts_of(choice, size)) {
    if (!known_parts_.contains({movers, direction})) {
      const Relations::Part part =
          relations_.part_of(diagrams_.pairs_of(movers), diagrams_.written_by(movers), direction);
      known_parts_[{movers, direction}] = part;
    }
    parts.push_back(known_parts_.at({movers, direction}));
  }
  return known_relations_[key] = relations_.union_of(std::move(parts));
}

bool SymbolicSteps::has_steps(const StepChoice& choice) {
  space_.begin_operation();
  return relation_of(choice, Size::any, Direction::forwards) != Relations::no_parts;
}

DiagramSet SymbolicSteps::image(const DiagramSet& set, const StepChoice& choice,
                                Direction direction) {
  if (set.empty()) return set;
  space_.begin_operation();
  const Relations::Relation relation = relation_of(choice, Size::any, direction);
  return space_.set(relations_.image(set.diagram(), relation));
}

// Saturation gains from steps that touch few cells. So the single movers go first, and the steps of
// several add what they have missed.
DiagramSet SymbolicSteps::closure(DiagramSet set, const DiagramSet& within,
                                  const StepChoice& choice, Direction direction) {
  while (!set.empty() && set != within) {
    space_.begin_operation();
    const Relations::Relation singles = relation_of(choice, Size::single_movers, direction);
    set = space_.set(relations_.closure(set.diagram(), within.diagram(), singles));
    if (space_.model().concurrency().one_at_a_time || set == within) break;
    const DiagramSet closed = set;
    set |= image(set, choice, direction) & within;
    if (set == closed) break;
  }
  return set;
}

DiagramSet SymbolicSteps::part_of_closure(const DiagramSet& set, std::uint64_t effort) {
  space_.begin_operation();
  const Relations::Relation singles = relation_of({}, Size::single_movers, Direction::forwards);
  return space_.set(
      relations_.part_of_closure(set.diagram(), DiagramTable::everywhere, singles, effort));
}

Step SymbolicSteps::step_between(const Assignment& from, const Assignment& to,
                                 const StepChoice& choice) {
  std::vector<int> changed;
  for (int level = 0; level < std::ssize(from); ++level) {
    if (from[level] != to[level]) changed.push_back(level);
  }
  for (const Movers& movers : parts_of(choice, Size::any, false)) {
    if (!std::ranges::includes(diagrams_.written_by(movers), changed)) continue;
    if (std::optional<Step> step = diagrams_.step_between(from, to, movers))
      return *std::move(step);
  }
  if (choice.with_round) return {};
  throw std::logic_error("no step leads from one configuration of a trace to the next");
}

}  // namespace settle::engine
