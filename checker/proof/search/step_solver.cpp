#include "checker/proof/search/step_solver.h"

#include <algorithm>
#include <set>
#include <utility>

namespace settle::sat {
namespace {

bool has_solution(Answer answer) {
  if (answer == Answer::open) throw OutOfEffort();
  return answer == Answer::satisfiable;
}

Literals atoms_at(Unrolling& unrolling, const Cube& cube, int time) {
  Literals literals;
  for (const Atom& atom : cube.atoms) literals.push_back(unrolling.holds(atom.term, time));
  return literals;
}

// The atoms without which the last question might have had a solution.
Cube needed_part(Unrolling& unrolling, Cube cube, int time) {
  std::erase_if(cube.atoms, [&](const Atom& atom) {
    return !unrolling.circuit().needed(unrolling.holds(atom.term, time));
  });
  return cube;
}

}  // namespace

StepSolver::StepSolver(const Model& model, Budget& budget, const Stages& stages,
                       const std::vector<Target>& targets)
    : model_(model),
      stages_(stages),
      start_(model, budget),
      unrolling_(model, budget),
      circuit_(unrolling_.circuit()),
      path_(unrolling_, stages),
      actors_(model.active_actors(true)) {
  for (int cell = 0; cell < std::ssize(model.instance().cells()); ++cell) {
    start_.cell(cell, 0);
    unrolling_.cell(cell, 0);
  }
  for (const Term condition : {stages[0].entry, stages[0].stay, stages[0].invariant})
    start_.circuit().add({start_.holds(condition, 0)});
  const Literal rests =
      circuit_.both(!unrolling_.a_program_moves(0), !unrolling_.an_application_moves(0));
  circuit_.add({path_.lasts(0)});
  circuit_.add({rests, path_.steps_on(0)});
  circuit_.add({!activation(0), unrolling_.holds(stages[0].entry, 0)});
  for (std::size_t stage = 1; stage < stages.size(); ++stage) {
    circuit_.add({!activation(0), !path_.has_entered(stage, 0)});
    circuit_.add({!path_.enters(stage, 1), rests});
    circuit_.add({!path_.enters(stage, 1), unrolling_.holds(stages[stage].entry, 0)});
  }
  arrives_ = path_.is_in_its_stage(1);
  for (const Target& target : targets) meets_.push_back(path_.meets(target, 0));
  meets_a_target_ = circuit_.any(meets_);
  for (const int actor : actors_) {
    forces_moves_ = forces_moves_ || model.concurrency().forced[actor];
    std::set<int> actions;
    for (const Behavior::Alternative& one : model.actors()[actor].behavior.alternatives)
      actions.insert(one.action);
    for (const int action : actions)
      possible_movers_.push_back({actor, action, unrolling_.takes(actor, action, 0)});
  }
}

// Each level's literal implies the next one's.
Literal StepSolver::activation(int level) {
  if (level == every_level) return true_literal;
  while (std::ssize(activations_) <= level) {
    const Literal next = circuit_.fresh();
    if (!activations_.empty()) circuit_.add({!activations_.back(), next});
    activations_.push_back(next);
  }
  return activations_[level];
}

Literals StepSolver::literals_of(const Cube& cube, int time) {
  Literals literals = atoms_at(unrolling_, cube, time);
  literals.push_back(path_.has_entered(cube.stage, time));
  return literals;
}

Literal StepSolver::is_in(const Cube& cube, int time) {
  return circuit_.all(literals_of(cube, time));
}

void StepSolver::exclude(const Cube& cube, int level) {
  Literals literals = literals_of(cube, 0);
  literals.push_back(activation(level));
  circuit_.add(negated(std::move(literals)));
}

std::optional<Cube> StepSolver::apart_from_start(const Cube& cube) {
  if (cube.stage > 0) return Cube{cube.stage};
  is_a_start_ = has_solution(start_.circuit().solve(atoms_at(start_, cube, 0)));
  if (is_a_start_) return std::nullopt;
  return needed_part(start_, cube, 0);
}

// A later stage has no step that an earlier one lacks, so only the cube's own is asked about.
std::optional<Cube> StepSolver::apart_from_step(const Cube& cube, int level) {
  const std::optional<Cube> apart = apart_from_start(cube);
  if (!apart) return std::nullopt;
  is_a_start_ = false;
  Literals question = step_from(level);
  if (cube.stage + 1 < stages_.size()) question.push_back(!path_.has_entered(cube.stage + 1, 1));
  for (const Literal literal : literals_of(cube, 1)) question.push_back(literal);
  if (has_solution(circuit_.solve_with(negated(literals_of(cube, 0)), question)))
    return std::nullopt;
  Cube part = needed_part(unrolling_, cube, 1);
  if (!apart->contains(part) && !apart_from_start(part)) {
    for (const Atom& atom : apart->atoms) part.add(atom);
  }
  return part;
}

std::optional<std::size_t> StepSolver::target_at(int level) {
  if (!has_solution(circuit_.solve({activation(level), meets_a_target_}))) return std::nullopt;
  return std::ranges::find_if(meets_, [&](Literal meets) { return circuit_.value(meets); }) -
         meets_.begin();
}

std::int64_t StepSolver::digit_in_the_cube(int cell) {
  Unrolling& asked = is_a_start_ ? start_ : unrolling_;
  return asked.arithmetic().value(asked.cell(cell, is_a_start_ ? 0 : 1));
}

Cube StepSolver::first_state() {
  Cube state;
  while (state.stage + 1 < stages_.size() && circuit_.value(path_.has_entered(state.stage + 1, 0)))
    ++state.stage;
  const int cells = static_cast<int>(model_.instance().cells().size());
  circuit_.budget().spend(cells);
  for (int cell = 0; cell < cells; ++cell)
    add_atoms_of_digit(model_, cell, unrolling_.arithmetic().value(unrolling_.cell(cell, 0)),
                       state);
  return state;
}

std::vector<StepSolver::Mover> StepSolver::movers() const {
  std::vector<Mover> found = possible_movers_;
  std::erase_if(found, [&](const Mover& mover) { return !circuit_.value(mover.takes); });
  return found;
}

Cube StepSolver::predecessors_of(const Cube& cube) {
  Cube state = first_state();
  std::vector<Term> goals{stages_[cube.stage].stay};
  for (const Atom& atom : cube.atoms) goals.push_back(atom.term);
  if (state.stage < cube.stage) {
    for (std::size_t stage = state.stage + 1; stage <= cube.stage; ++stage)
      goals.push_back(stages_[stage].entry);
    Literals misses;
    for (const Term goal : goals) misses.push_back(!unrolling_.holds(goal, 0));
    return part_that_refutes(misses, state);
  }
  const CellSet cells = model_.cells_read(goals);
  std::vector<Mover> needed = movers();
  std::erase_if(needed, [&](const Mover& mover) {
    return !forces_moves_ && !model_.actors()[mover.actor].writes.intersects(cells);
  });
  Literals reached;
  for (const Term goal : goals) reached.push_back(unrolling_.holds(goal, 1));
  return lifted(std::move(state), needed, {}, circuit_.all(std::move(reached)), cells);
}

Cube StepSolver::states_that_meet(const Target& target) {
  Cube state = first_state();
  const Literal before = unrolling_.holds(target.before, 0);
  if (!target.is_step) return part_that_refutes({!before}, state);
  const std::vector<Mover> all = movers();
  return lifted(
      std::move(state), all, {before},
      circuit_.both(unrolling_.holds(target.during, 0), unrolling_.holds(target.after, 1)),
      model_.cells_read(std::vector{target.before, target.during, target.after}));
}

// It keeps the atoms which show that the movers can take their actions, and then reach the goal.
// Where an action may also miss the goal, it keeps all that the movers and the goal read.
Cube StepSolver::lifted(Cube state, const std::vector<Mover>& movers, Literals needs, Literal goal,
                        CellSet cells) {
  Literals step;
  for (const Mover& mover : movers) {
    needs.push_back(unrolling_.holds(model_.enabled(mover.actor, mover.action), 0));
    step.push_back(mover.takes);
    cells |= model_.actors()[mover.actor].reads | model_.actors()[mover.actor].writes;
  }
  for (const int actor : actors_) {
    if (model_.concurrency().one_at_a_time && !movers.empty()) break;
    if (std::ranges::find(movers, actor, &Mover::actor) != movers.end()) continue;
    step.push_back(!unrolling_.moves(actor, 0));
    if (!model_.concurrency().forced[actor]) continue;
    needs.push_back(!unrolling_.holds(model_.enabled(actor), 0));
    cells |= model_.actors()[actor].reads;
  }
  Literals fails = negated(std::move(needs));
  fails.push_back(circuit_.both(circuit_.all(std::move(step)), !goal));
  std::erase_if(state.atoms, [&](const Atom& atom) { return !cells.test(atom.cell); });
  return part_that_refutes(fails, state);
}

// If the state does not refute the clause, that is all of it.
Cube StepSolver::part_that_refutes(const Literals& clause, const Cube& state) {
  if (has_solution(circuit_.solve_with(clause, literals_of(state, 0)))) return state;
  return needed_part(unrolling_, state, 0);
}

}  // namespace settle::sat
