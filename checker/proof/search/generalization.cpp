#include "checker/proof/search/generalization.h"

#include <algorithm>
#include <set>
#include <utility>

namespace settle::sat {
namespace {

constexpr int most_obstacles = 3;
constexpr std::size_t most_excepted_values = 32;
constexpr std::size_t most_excepted_processes = 2;
constexpr std::size_t most_images = 5000;
constexpr int first_credit = 8;

Cube without(Cube cube, const Atom& atom) {
  std::erase(cube.atoms, atom);
  return cube;
}

bool has(const Cube& cube, const Atom& atom) {
  return std::ranges::binary_search(cube.atoms, atom);
}

}  // namespace

Generalizer::Generalizer(const Model& model, Budget& budget, Frames& frames)
    : model_(model),
      budget_(budget),
      frames_(frames),
      renamings_(model),
      credit_(renamings_.size(), first_credit),
      uses_(model.instance().cells().size()) {}

// If so, the cube loses the atoms that have no part in it.
bool Generalizer::is_excluded(Cube& cube, int level) {
  frames_.tidy_up();
  std::optional<Cube> part =
      frames_.solver().apart_from_step(cube, level == every_level ? level : level - 1);
  if (part) cube = *std::move(part);
  return part.has_value();
}

int Generalizer::learn(Cube cube, int level, bool may_learn_more) {
  if (is_excluded(cube, every_level)) level = every_level;
  drop_atoms(cube, level, may_learn_more && level != every_level);
  while (level < frames_.top() && is_excluded(cube, level + 1)) ++level;
  if (level == frames_.top() && is_excluded(cube, every_level)) level = every_level;
  for (const Atom& atom : Cube(cube).atoms) {
    if (atom.cell == Atom::no_cell || !has(cube, atom)) continue;
    ++uses_[atom.cell];
    if (atom.test == Atom::Test::at_least) widen_bound(cube, atom, level);
    if (atom.test == Atom::Test::equals) widen_equation(cube, atom, level);
  }
  exclude_with_images(cube, level);
  return level;
}

void Generalizer::drop_atoms(Cube& cube, int level, bool may_learn_more) {
  while (cube.stage > 0) {
    Cube earlier{cube.stage - 1, cube.atoms};
    if (!is_excluded(earlier, level)) break;
    cube = std::move(earlier);
  }
  std::vector<Atom> order = cube.atoms;
  std::erase_if(order, [](const Atom& atom) { return atom.cell == Atom::no_cell; });
  std::ranges::stable_sort(order, {}, [&](const Atom& atom) { return uses_[atom.cell]; });
  Cube kept;
  for (const Atom& atom : order) {
    if (!has(cube, atom)) continue;
    Cube larger = without(cube, atom);
    if (find_excluded_superset(larger, level, kept, may_learn_more)) {
      cube = std::move(larger);
    } else {
      kept.add(atom);
    }
  }
}

// Where a state steps into the cube, it excludes that state, or else takes it into the cube.
bool Generalizer::find_excluded_superset(Cube& cube, int level, const Cube& kept,
                                         bool may_learn_more) {
  int obstacles = may_learn_more && level > 1 ? 0 : most_obstacles;
  while (!is_excluded(cube, level)) {
    StepSolver& solver = frames_.solver();
    if (solver.is_a_start()) return false;
    Cube joined = cube;
    std::erase_if(joined.atoms, [&](const Atom& atom) { return !solver.held_before(atom); });
    if (obstacles++ < most_obstacles) {
      Cube obstacle = solver.predecessors_of(cube);
      if (is_excluded(obstacle, level - 1)) {
        learn(std::move(obstacle), level - 1, false);
        continue;
      }
    }
    const auto is_lost = [&](const Atom& atom) { return has(cube, atom) && !has(joined, atom); };
    if (joined == cube || std::ranges::any_of(kept.atoms, is_lost)) return false;
    cube = std::move(joined);
  }
  return true;
}

// By bisection. Its first try is the next value, since most bounds cannot move at all.
void Generalizer::widen_bound(Cube& cube, const Atom& bound, int level) {
  const std::int64_t outwards = bound.is_negated ? 1 : -1;
  Atom good = bound;
  std::int64_t bad = bound.is_negated ? model_.instance().cells()[bound.cell].domain.size() : 0;
  for (std::int64_t tried = good.position + outwards; good.position + outwards != bad;
       tried = good.position + (bad - good.position) / 2) {
    const Atom wider = Atom::of(model_, bound.cell, bound.test, tried, bound.is_negated);
    Cube larger = without(cube, good);
    larger.add(wider);
    if (!is_excluded(larger, level)) {
      bad = tried;
      continue;
    }
    cube = std::move(larger);
    good = wider;
    if (!has(cube, good)) return;
  }
}

// It lets the cell have any value, and then excepts one by one those that a step can give it.
void Generalizer::widen_equation(Cube& cube, const Atom& equation, int level) {
  const Domain& domain = model_.instance().cells()[equation.cell].domain;
  const std::size_t most = std::min<std::size_t>(
      domain.has_processes() ? most_excepted_processes : most_excepted_values, domain.size() - 2);
  if (most == 0) return;
  Cube larger = without(cube, equation);
  for (std::size_t excepted = 0; !is_excluded(larger, level); ++excepted) {
    if (excepted == most) return;
    const std::int64_t digit = frames_.solver().digit_in_the_cube(equation.cell);
    if (digit == equation.position) return;
    larger.add(Atom::of(model_, equation.cell, equation.test, digit, true));
  }
  cube = std::move(larger);
}

// Clauses of lower levels are seldom part of the invariant, and would have many images.
void Generalizer::exclude_with_images(const Cube& cube, int level) {
  std::vector<Cube> found{cube};
  std::set<Cube> seen{cube};
  bool are_alike = true;
  for (std::size_t next = 0;
       level >= frames_.top() && next < found.size() && found.size() < most_images; ++next) {
    budget_.spend(1 + std::ssize(credit_) / 8);
    for (std::size_t renaming = 0; renaming < credit_.size(); ++renaming) {
      if (credit_[renaming] == 0) continue;
      std::optional<Cube> image = renamings_.image(found[next], renaming);
      if (!image || !seen.insert(*image).second || frames_.level_of(*image) >= level) continue;
      if (Cube part = *image; is_excluded(part, level)) {
        ++credit_[renaming];
        found.push_back(*std::move(image));
      } else {
        --credit_[renaming];
        are_alike = false;
      }
    }
  }
  if (are_alike) return frames_.exclude(found, level);
  for (const Cube& one : found) frames_.exclude({one}, level);
}

}  // namespace settle::sat
