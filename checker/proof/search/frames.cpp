#include "checker/proof/search/frames.h"

#include <algorithm>

#include "checker/proof/search/houdini.h"

namespace settle::sat {
namespace {

constexpr int spare_variables = 1000;
constexpr std::int64_t clauses_per_work = 100;

}  // namespace

PdrFrames::PdrFrames(const Model& model, Budget& budget, const Stages& stages,
                     const std::vector<Target>& targets)
    : model_(model), budget_(budget), stages_(stages), targets_(targets) {
  renew_solver();
}

void PdrFrames::renew_solver() {
  solver_ = std::make_unique<StepSolver>(model_, budget_, stages_, targets_);
  for (const Clause& clause : clauses_) solver_->exclude(clause.cube, clause.level);
  variables_at_first_ = solver_->circuit().variables();
}

void PdrFrames::tidy_up() {
  if (solver_->circuit().variables() >
      2 * (variables_at_first_ + std::ssize(clauses_)) + spare_variables)
    renew_solver();
}

int PdrFrames::level_of(const Cube& cube) {
  budget_.spend(1 + std::ssize(clauses_) / clauses_per_work);
  const std::uint64_t signature = cube.signature();
  int level = -1;
  for (const Clause& clause : clauses_) {
    if ((clause.signature & ~signature) == 0 && clause.level > level && clause.cube.contains(cube))
      level = clause.level;
  }
  return level;
}

void PdrFrames::exclude(const std::vector<Cube>& cubes, int level) {
  for (const Cube& cube : cubes) {
    budget_.spend(1 + std::ssize(clauses_) / clauses_per_work);
    const std::uint64_t signature = cube.signature();
    // At level 0 a weaker guess may outlast a stronger one.
    std::erase_if(clauses_, [&](const Clause& old) {
      return (signature & ~old.signature) == 0 && level > 0 && old.level <= level &&
             cube.contains(old.cube);
    });
    clauses_.push_back({cube, signature, level, families_});
    solver_->exclude(cube, level);
  }
  ++families_;
  lowest_changed_ = std::min(lowest_changed_, level);
}

void PdrFrames::exclude_if_possible(std::vector<Cube> cubes, int level) {
  tidy_up();
  std::erase_if(cubes, [&](const Cube& cube) { return !solver_->apart_from_start(cube); });
  if (cubes.size() < 2) return;
  std::vector<int> known;
  for (const Cube& cube : cubes) known.push_back(level_of(cube));
  for (; level > 0; level = std::min(level - 1, top_)) {
    std::vector<Cube> open;
    std::vector<Guess> guesses;
    for (std::size_t i = 0; i < cubes.size(); ++i) {
      if (known[i] >= level) continue;
      open.push_back(cubes[i]);
      guesses.push_back({!solver_->is_in(cubes[i], 0), !solver_->is_in(cubes[i], 1)});
    }
    if (open.empty()) return;
    const auto left = houdini(solver_->circuit(), guesses, solver_->step_from(level_below(level)));
    if (!left) throw OutOfEffort();
    std::vector<Cube> excluded;
    for (const std::size_t i : *left) excluded.push_back(std::move(open[i]));
    if (!excluded.empty()) return exclude(excluded, level);
  }
}

std::vector<PdrFrames::Clause*> PdrFrames::clauses_at(int level) {
  budget_.spend(1 + std::ssize(clauses_) / clauses_per_work);
  std::vector<Clause*> found;
  for (Clause& clause : clauses_) {
    if (clause.level == level) found.push_back(&clause);
  }
  return found;
}

void PdrFrames::move_up(int from, int to) {
  tidy_up();
  const bool for_good = to == every_level;
  const std::vector<Clause*> own = clauses_at(from);
  std::vector<Guess> guesses;
  for (const Clause* clause : own) {
    guesses.push_back({for_good ? !solver_->is_in(clause->cube, 0) : true_literal,
                       !solver_->is_in(clause->cube, 1), clause->family});
  }
  const auto left =
      houdini(solver_->circuit(), guesses, solver_->step_from(for_good ? every_level : from));
  if (!left) throw OutOfEffort();
  for (const std::size_t i : *left) {
    own[i]->level = to;
    solver_->exclude(own[i]->cube, to);
  }
}

void PdrFrames::extend() {
  for (int level = lowest_changed_; level <= top_; ++level) move_up(level, level + 1);
  move_up(++top_, every_level);
  lowest_changed_ = top_;
}

std::optional<std::vector<Cube>> PdrFrames::proof() {
  if (solver_->target_at(every_level)) return std::nullopt;
  const std::vector<Clause*> all = clauses_at(every_level);
  try {
    return those_needed(all);
  } catch (const OutOfEffort&) {
    std::vector<Cube> cubes;
    for (const Clause* clause : all) cubes.push_back(clause->cube);
    return cubes;
  }
}

// It takes the clauses that rule out the targets, then those that keep these true, and so on.
std::vector<Cube> PdrFrames::those_needed(std::vector<Clause*> unused) {
  StepSolver plain(model_, budget_, stages_, targets_);
  std::vector<Cube> used;
  Literals given;
  for (Literals bad{plain.meets_a_target()}; !bad.empty();) {
    Literals assumptions = given;
    for (const Clause* clause : unused) assumptions.push_back(!plain.is_in(clause->cube, 0));
    if (plain.circuit().solve_with(bad, assumptions) != Answer::unsatisfiable) throw OutOfEffort();
    const std::size_t known = used.size();
    std::erase_if(unused, [&](const Clause* clause) {
      if (!plain.circuit().needed(!plain.is_in(clause->cube, 0))) return false;
      used.push_back(clause->cube);
      return true;
    });
    bad.clear();
    for (std::size_t i = known; i < used.size(); ++i) {
      plain.exclude(used[i], every_level);
      bad.push_back(plain.is_in(used[i], 1));
    }
    given = plain.step_from(every_level);
  }
  return used;
}

}  // namespace settle::sat
