#include "checker/exhaustion/symbolic/symbolic_steps.h"

#include <algorithm>
#include <ranges>
#include <stdexcept>

namespace settle::engine {
namespace {

constexpr Diagram nowhere = DiagramTable::nowhere;
constexpr Diagram everywhere = DiagramTable::everywhere;

std::size_t digit_of(const std::vector<int>& ascending, int member) {
  return 1 + (std::ranges::lower_bound(ascending, member) - ascending.begin());
}

}  // namespace

// Where the digit after the step is the one before it.
Diagram SymbolicSteps::keeps(int level) {
  return space_.branch(level, [&](std::size_t before) {
    return space_.with_digit(level + 1, [&](std::size_t after) { return after == before; });
  });
}

Diagram SymbolicSteps::stays(int actor) {
  return space_.with_digit(space_.levels().of_actor[actor], [](std::size_t d) { return d == 0; });
}

Diagram SymbolicSteps::is_enabled(int actor) {
  return space_.without(space_.of(space_.model().enabled(actor)),
                        space_.of(space_.model().actors()[actor].behavior.erroneous));
}

// With `jointly`, it says nothing of a shared cell that the actor does not write in the move, and
// then does not name itself as that cell's writer.
Diagram SymbolicSteps::moves_of(int actor, bool jointly) {
  const CompiledActor& compiled = space_.model().actors()[actor];
  const Levels& levels = space_.levels();
  std::vector<int> cells = cells_in(compiled.writes);
  std::ranges::sort(cells, std::greater(), [&](int cell) { return levels.of_cell[cell]; });
  std::map<int, Diagram> unwritten;
  for (const int cell : cells) {
    const auto is_another = [&](std::size_t d) {
      return d != digit_of(levels.writers[cell], actor);
    };
    unwritten[cell] = jointly && levels.of_writer.contains(cell)
                          ? space_.with_digit(levels.of_writer.at(cell), is_another)
                          : keeps(levels.of_cell[cell]);
  }
  const Diagram erroneous = space_.of(compiled.behavior.erroneous);
  std::vector<Diagram> by_action(levels.actions[actor].size() + 1);
  for (const Behavior::Alternative& alternative : compiled.behavior.alternatives) {
    for (const Behavior::Outcome& outcome : alternative.outcomes) {
      Diagram move = space_.without(space_.of(outcome.happens), erroneous);
      for (const int cell : cells) {
        const auto write = std::ranges::find(outcome.writes, cell, &Behavior::Write::cell);
        Diagram effect = unwritten[cell];
        if (write != outcome.writes.end()) {
          const Diagram after = space_.digit_of(cell, true);
          effect = space_.choose(space_.of(write->happens),
                                 space_.apply(Op::equal, after, space_.of(write->digit)), effect);
        }
        move = space_.both(move, effect);
      }
      Diagram& moves = by_action[digit_of(levels.actions[actor], alternative.action)];
      moves = space_.either(moves, move);
    }
  }
  if (jointly) {
    by_action[0] = space_.model().concurrency().forced[actor]
                       ? space_.without(everywhere, is_enabled(actor))
                       : everywhere;
    for (const int cell : cells) by_action[0] = space_.both(by_action[0], unwritten[cell]);
  }
  Diagram all = nowhere;
  for (std::size_t digit = 0; digit < by_action.size(); ++digit) {
    const Diagram label =
        space_.with_digit(levels.of_actor[actor], [&](std::size_t d) { return d == digit; });
    all = space_.choose(label, by_action[digit], all);
  }
  return all;
}

std::shared_ptr<const SymbolicSteps::Part> SymbolicSteps::part_of(Diagram steps,
                                                                  std::vector<int> actors) {
  CellSet written(space_.levels().of_cell.size());
  for (const int actor : actors) written |= space_.model().actors()[actor].writes;
  Part part{space_.set(steps), std::move(actors)};
  for (const int cell : cells_in(written)) part.written.push_back(space_.levels().of_cell[cell]);
  std::ranges::sort(part.written);
  return std::make_shared<Part>(std::move(part));
}

std::shared_ptr<const SymbolicSteps::Part> SymbolicSteps::joint_steps(bool environment) {
  const Model& model = space_.model();
  const Levels& levels = space_.levels();
  const std::vector<int> actors = model.active_actors(environment);
  const auto is_active = [&](int actor) { return std::ranges::binary_search(actors, actor); };
  // The rules, each with a level near which it lies. The lowest are put together first.
  std::multimap<int, Diagram, std::greater<>> rules;
  Diagram nobody_moves = everywhere;
  for (const int actor : actors | std::views::reverse) {
    rules.emplace(levels.of_actor[actor], moves_of(actor, true));
    nobody_moves = space_.both(nobody_moves, stays(actor));
    for (const int other : model.concurrency().excluded[actor]) {
      if (is_active(other) && levels.of_actor[actor] < levels.of_actor[other])
        rules.emplace(levels.of_actor[actor], space_.either(stays(actor), stays(other)));
    }
  }
  for (const auto& [cell, level] : levels.of_writer) {
    const std::vector<int>& writers = levels.writers[cell];
    if (std::ranges::none_of(writers, is_active)) continue;
    const Diagram unchanged = keeps(levels.of_cell[cell]);
    rules.emplace(level, space_.branch(level, [&](std::size_t digit) {
      return digit == 0 ? unchanged : is_active(writers[digit - 1]) ? everywhere : nowhere;
    }));
  }
  Diagram steps = everywhere;
  for (const auto& [level, rule] : rules) steps = space_.both(steps, rule);
  return part_of(space_.without(steps, nobody_moves), actors);
}

// The single movers are steps unless the daemon forces the others to move too.
SymbolicSteps::Parts SymbolicSteps::plain_parts(bool environment, Movers movers) {
  const Model& model = space_.model();
  const Concurrency& concurrency = model.concurrency();
  Parts parts;
  if (movers == Movers::all) parts.push_back(joint_steps(environment));
  if (concurrency.forces_any() ? !concurrency.faults_act_alone : movers == Movers::all)
    return parts;
  const std::vector<Action>& actions = model.instance().protocol().actions;
  for (const int actor : model.active_actors(environment)) {
    const Term allowed = concurrency.forces_any()
                             ? takes(actor, [&](int a) { return actions[a].is_fault; })
                             : true_term;
    if (allowed != false_term)
      parts.push_back(part_of(space_.both(moves_of(actor, false), space_.of(allowed)), {actor}));
  }
  return parts;
}

Term SymbolicSteps::takes(int actor, const std::function<bool(int)>& wanted) const {
  Terms& terms = space_.model().terms();
  const CompiledActor& compiled = space_.model().actors()[actor];
  const std::vector<int>& actions = space_.levels().actions[actor];
  if (!compiled.application && !actions.empty() && std::ranges::all_of(actions, wanted))
    return terms.input({Input::Kind::moved, compiled.process, any_program_action});
  Term some = false_term;
  for (const int action : actions) {
    if (wanted(action))
      some = terms.either(some, terms.input({Input::Kind::moved, compiled.process, action}));
  }
  return some;
}

// A part that loses nothing stays shared, with its relations.
void SymbolicSteps::keep_within(const std::function<Diagram(const Part&)>& wanted, Parts& parts) {
  Parts kept;
  for (const std::shared_ptr<const Part>& part : parts) {
    const Diagram steps = space_.both(part->steps.diagram(), wanted(*part));
    if (steps == part->steps.diagram()) {
      kept.push_back(part);
    } else if (steps != nowhere) {
      kept.push_back(std::make_shared<Part>(Part{space_.set(steps), part->actors, part->written}));
    }
  }
  parts = std::move(kept);
}

// In each part, the other actors stay and the cells that it does not write keep their digits.
void SymbolicSteps::keep_where(Term condition, Parts& parts) {
  const Model& model = space_.model();
  Terms& terms = model.terms();
  const std::vector<Term> inputs = terms.inputs({&condition, 1});
  std::map<std::vector<Term>, Diagram> known;  // by what the inputs become
  const auto wanted = [&](const Part& part) {
    const auto in_part = [&](Term term) {
      const Input input = terms.input_of(term);
      if (input.kind == Input::Kind::moved)
        return std::ranges::binary_search(part.actors, space_.actor_in(input)) ? term : false_term;
      const bool is_kept =
          input.kind == Input::Kind::next_cell &&
          !std::ranges::binary_search(part.written, space_.levels().of_cell[input.index]);
      return is_kept ? model.digit(input.index) : term;
    };
    std::vector<Term> replaced(inputs.size());
    std::ranges::transform(inputs, replaced.begin(), in_part);
    if (!known.contains(replaced))
      known[replaced] = space_.of(terms.substitute(condition, in_part));
    return known[replaced];
  };
  keep_within(wanted, parts);
}

// A constraint that is served may get either digit. So a set has, with each member, all those that
// have served less, which keeps its diagram small.
void SymbolicSteps::add_round(bool environment, Parts& parts) {
  const Model& model = space_.model();
  std::vector<Part> extended;
  for (const std::shared_ptr<const Part>& part : parts)
    extended.push_back({part->steps, part->actors, part->written});
  parts.clear();
  for (int constraint = static_cast<int>(model.constraints().size()); constraint-- > 0;) {
    const int actor = model.constraints()[constraint].actor;
    const int level = space_.levels().of_constraint[constraint];
    const auto serves = [&](int action) {
      return std::ranges::count(model.constraints_of(actor, action), constraint) > 0;
    };
    const Diagram rule = space_.either(space_.of(takes(actor, serves)), keeps(level));
    for (Part& part : extended) {
      if (!std::ranges::binary_search(part.actors, actor)) continue;
      part.steps &= space_.set(rule);
      part.written.insert(std::ranges::lower_bound(part.written, level), level);
    }
    Diagram disabled = everywhere;
    for (const int action : space_.levels().actions[actor]) {
      if (serves(action) && (environment || !model.actors()[actor].application))
        disabled = space_.without(disabled, space_.of(model.enabled(actor, action)));
    }
    parts.push_back(std::make_shared<Part>(Part{space_.set(disabled), {}, {level}}));
  }
  for (Part& part : extended) parts.push_back(std::make_shared<Part>(std::move(part)));
}

const SymbolicSteps::Parts& SymbolicSteps::parts_of(const StepChoice& choice, Movers movers) {
  if (space_.model().concurrency().one_at_a_time) movers = Movers::single;
  if (const auto known = parts_.find({choice, movers}); known != parts_.end()) return known->second;
  const StepChoice plain{choice.environment};
  Parts parts = choice == plain ? plain_parts(choice.environment, movers) : parts_of(plain, movers);
  if (choice.condition != true_term) keep_where(choice.condition, parts);
  const auto earlier_ones_stay = [&](const Part& part) {
    Diagram all = everywhere;
    for (const int actor : part.actors | std::views::reverse) {
      if (space_.levels().of_actor[actor] < choice.first_level)
        all = space_.both(all, stays(actor));
    }
    return all;
  };
  keep_within(earlier_ones_stay, parts);
  if (choice.with_round) add_round(choice.environment, parts);
  return parts_.emplace(std::pair(choice, movers), std::move(parts)).first->second;
}

Relations::Relation SymbolicSteps::relation_of(const StepChoice& choice, Movers movers,
                                               Direction direction) {
  const std::tuple key(choice, movers, direction);
  if (const auto known = known_relations_.find(key); known != known_relations_.end())
    return known->second;
  std::vector<Relations::Part> parts;
  for (const std::shared_ptr<const Part>& part : parts_of(choice, movers)) {
    if (!part->relations.contains(direction)) {
      const Diagram pairs = space_.exists(space_.levels().is_label, part->steps.diagram());
      part->relations.emplace(direction, relations_.part_of(pairs, part->written, direction));
    }
    parts.push_back(part->relations.at(direction));
  }
  return known_relations_[key] = relations_.union_of(std::move(parts));
}

DiagramSet SymbolicSteps::image(const DiagramSet& set, const StepChoice& choice,
                                Direction direction) {
  if (set.empty()) return set;
  space_.begin_operation();
  const Relations::Relation relation = relation_of(choice, Movers::all, direction);
  return space_.set(relations_.image(set.diagram(), relation));
}

// Saturation gains from steps that touch few cells. So the single movers go first, and the steps of
// several add what they have missed.
DiagramSet SymbolicSteps::closure(DiagramSet set, const DiagramSet& within,
                                  const StepChoice& choice, Direction direction) {
  while (!set.empty() && set != within) {
    space_.begin_operation();
    const Relations::Relation singles = relation_of(choice, Movers::single, direction);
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
  const Relations::Relation singles = relation_of({}, Movers::single, Direction::forwards);
  return space_.set(relations_.part_of_closure(set.diagram(), everywhere, singles, effort));
}

Step SymbolicSteps::step_between(const Assignment& from, const Assignment& to,
                                 const StepChoice& choice) {
  const Model& model = space_.model();
  const Levels& levels = space_.levels();
  Assignment pair(from.size());
  std::vector<int> changed;
  for (std::size_t level = 0; level < pair.size(); ++level) {
    if (levels.is_label[level]) continue;
    if (from[level] != to[level]) changed.push_back(static_cast<int>(level));
    pair[level] = from[level];
    pair[level + 1] = to[level];
    ++level;
  }
  const auto cost = [&](int level, std::uint32_t digit) {
    if (levels.is_label[level]) return digit == 0 ? 0 : 1;
    return digit == pair[level] ? 0 : SymbolicSpace::forbidden;
  };
  for (const std::shared_ptr<const Part>& part : parts_of(choice, Movers::all)) {
    if (!std::ranges::includes(part->written, changed)) continue;
    const std::optional<Assignment> labels = space_.cheapest(part->steps.diagram(), pair, cost);
    if (!labels) continue;
    Step step;
    for (const int actor : part->actors) {
      if (const std::uint32_t digit = (*labels)[levels.of_actor[actor]]; digit != 0)
        step.push_back({model.actors()[actor].process, levels.actions[actor][digit - 1]});
    }
    std::ranges::stable_sort(step, {}, &Move::process);
    return step;
  }
  throw std::logic_error("no step leads from one configuration of a trace to the next");
}

}  // namespace settle::engine
