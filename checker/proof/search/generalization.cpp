#include "checker/proof/search/generalization.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

Cube without(Cube cube, const Atom& atom) {
  std::erase(cube.atoms, atom);
  return cube;
}

bool has(const Cube& cube, const Atom& atom) {
  return std::ranges::binary_search(cube.atoms, atom);
}

}  // namespace

Generalizer::Generalizer(const Model& model, Budget& budget, PdrFrames& frames, Samples& samples)
    : model_(model),
      budget_(budget),
      frames_(frames),
      samples_(samples),
      renamings_(model),
      uses_(model.instance().cells().size()) {}

std::optional<int> Generalizer::exclude(Cube cube, int level) {
  spares_samples_ = !samples_.some_lie_in(cube);
  if (Cube part = cube; !is_excluded(part, level)) return std::nullopt;
  if (std::optional<Cube> larger = with_comparisons(model_, cube);
      larger && !is_too_large(*larger) && is_excluded(*larger, level))
    return learn(*std::move(larger), level, true);
  int tries = has_a_wide_cell(cube) ? proof_tuning::most_tries_for_good : 1;
  if (exclude_for_good(cube, tries)) return every_level;
  is_excluded(cube, level);
  return learn(std::move(cube), level, true);
}

bool Generalizer::has_a_wide_cell(const Cube& cube) const {
  return std::ranges::any_of(cube.atoms, [&](const Atom& atom) {
    return atom.test == Atom::Test::at_least &&
           model_.instance().cells()[atom.cell].domain.size() > proof_tuning::most_guessed_values;
  });
}

// It goes back from the cube without the help of any frame, to the guard that bounds a number.
bool Generalizer::exclude_for_good(Cube cube, int& tries) {
  while (!is_excluded(cube, every_level)) {
    if (--tries <= 0 || frames_.solver().is_a_start()) return false;
    Cube earlier = frames_.solver().predecessors_of(cube);
    if (is_too_large(earlier) || !exclude_for_good(std::move(earlier), tries)) return false;
  }
  learn(std::move(cube), every_level, false);
  return true;
}

// If so, the cube loses the atoms that have no part in it.
bool Generalizer::is_excluded(Cube& cube, int level) {
  frames_.tidy_up();
  std::optional<Cube> part = frames_.solver().apart_from_step(cube, level_below(level));
  if (!part) return false;
  cube = samples_.kept_apart(*std::move(part), cube);
  return true;
}

int Generalizer::learn(Cube cube, int level, bool may_learn_more) {
  drop_atoms(cube, level, may_learn_more);
  while (level < frames_.top() && is_excluded(cube, level + 1)) ++level;
  if (level == frames_.top() && is_excluded(cube, every_level)) level = every_level;
  for (const Atom& atom : Cube(cube).atoms) {
    if (atom.cell == Atom::no_cell || !has(cube, atom)) continue;
    ++uses_[atom.cell];
    if (atom.test == Atom::Test::at_least) widen_bound(cube, atom, level);
    if (atom.test == Atom::Test::equals) widen_equation(cube, atom, level);
  }
  frames_.exclude({cube}, level);
  if (spares_samples_) {
    std::vector<Cube> images = images_of_its_halves(cube);
    if (images.empty()) images = images_of(cube);
    frames_.exclude_if_possible(std::move(images), level);
  }
  return level;
}

void Generalizer::drop_atoms(Cube& cube, int level, bool may_learn_more) {
  while (cube.stage > 0) {
    Cube earlier{cube.stage - 1, cube.atoms};
    if (is_too_large(earlier) || !is_excluded(earlier, level)) break;
    cube = std::move(earlier);
  }
  std::vector<Atom> order = cube.atoms;
  std::erase_if(order, [](const Atom& atom) { return atom.cell == Atom::no_cell; });
  std::ranges::stable_sort(order, {}, [&](const Atom& atom) { return uses_[atom.cell]; });
  Cube kept;
  for (const Atom& atom : order) {
    if (!has(cube, atom)) continue;
    Cube larger = without(cube, atom);
    if (!is_too_large(larger) && find_excluded_superset(larger, level, kept, may_learn_more)) {
      cube = std::move(larger);
    } else {
      kept.add(atom);
    }
  }
}

// Where a state steps into the cube, it excludes that state, or else takes it into the cube.
bool Generalizer::find_excluded_superset(Cube& cube, int level, const Cube& kept,
                                         bool may_learn_more) {
  int obstacles = may_learn_more && level > 1 ? 0 : proof_tuning::most_obstacles;
  while (!is_excluded(cube, level)) {
    StepSolver& solver = frames_.solver();
    if (solver.is_a_start()) return false;
    Cube joined = cube;
    std::erase_if(joined.atoms, [&](const Atom& atom) { return !solver.held_before(atom); });
    if (obstacles++ < proof_tuning::most_obstacles) {
      Cube obstacle = solver.predecessors_of(cube);
      if (!is_too_large(obstacle) && is_excluded(obstacle, level - 1)) {
        learn(std::move(obstacle), level - 1, false);
        continue;
      }
    }
    const auto is_lost = [&](const Atom& atom) { return has(cube, atom) && !has(joined, atom); };
    if (joined == cube || std::ranges::any_of(kept.atoms, is_lost) || is_too_large(joined))
      return false;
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
    if (is_too_large(larger) || !is_excluded(larger, level)) {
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
  const std::size_t most =
      std::min<std::size_t>(domain.has_processes() ? proof_tuning::most_excepted_processes
                                                   : proof_tuning::most_excepted_values,
                            domain.size() - 2);
  if (most == 0) return;
  Cube larger = without(cube, equation);
  for (std::size_t excepted = 0; is_too_large(larger) || !is_excluded(larger, level); ++excepted) {
    if (excepted == most) return;
    const std::int64_t digit = is_too_large(larger)
                                   ? *samples_.digit_in(larger, equation.cell)
                                   : frames_.solver().digit_in_the_cube(equation.cell);
    if (digit == equation.position) return;
    larger.add(Atom::of(model_, equation.cell, equation.test, digit, true));
  }
  cube = std::move(larger);
}

// Those in which no sample lies.
std::vector<Cube> Generalizer::images_of(const Cube& cube) {
  std::vector<Cube> images = renamings_.orbit(cube, proof_tuning::most_images, budget_);
  std::erase_if(images, [&](const Cube& image) { return samples_.some_lie_in(image); });
  return images;
}

// What two processes never do at once, perhaps no two do, wherever they are. That is likely if the
// samples would often show it by chance, and seldom do.
std::vector<Cube> Generalizer::images_of_its_halves(const Cube& cube) {
  std::map<Process, Cube> halves;
  for (const Atom& atom : cube.atoms) {
    if (atom.test == Atom::Test::none) return {};
    halves.try_emplace(model_.instance().cells()[atom.cell].owner, cube.stage)
        .first->second.add(atom);
  }
  if (halves.size() != 2) return {};
  const std::vector<Cube> firsts =
      renamings_.orbit(halves.begin()->second, proof_tuning::most_images, budget_);
  const std::vector<Cube> seconds =
      renamings_.orbit(halves.rbegin()->second, proof_tuning::most_images, budget_);
  if (firsts.size() * seconds.size() > 2 * proof_tuning::most_images) return {};
  const auto count = [&](const std::vector<Cube>& cubes) {
    double sum = 0;
    for (const Cube& one : cubes) sum += static_cast<double>(samples_.count_in(one));
    return sum;
  };
  const double by_chance =
      count(firsts) * count(seconds) / static_cast<double>(samples_.size() + 1);
  std::set<Cube> images;
  std::size_t seen = 0;
  for (const Cube& first : firsts) {
    for (Cube both : seconds) {
      for (const Atom& atom : first.atoms) both.add(atom);
      if (!samples_.some_lie_in(both)) {
        images.insert(std::move(both));
      } else if (++seen > 2 * (firsts.size() + seconds.size())) {
        return {};
      }
    }
  }
  if (by_chance < proof_tuning::least_surprise * static_cast<double>(seen + 1)) return {};
  return {images.begin(), images.end()};
}

}  // namespace settle::sat
