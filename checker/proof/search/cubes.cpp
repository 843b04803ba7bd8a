#include "checker/proof/search/cubes.h"

#include <algorithm>
#include <map>
#include <set>

#include "checker/proof/search/vocabulary.h"

namespace settle::sat {

Atom Atom::of(const Model& model, int cell, Test test, std::int64_t position, bool is_negated) {
  const Term term = test_of_cell(model, cell, test, position);
  return {cell,    test,       position,
          no_cell, is_negated, is_negated ? model.terms().negation(term) : term};
}

Atom Atom::less(const Model& model, int cell, int other, bool is_negated) {
  const Term term = model.terms().less(model.digit(cell), model.digit(other));
  return {cell, Test::none, 0, other, is_negated, is_negated ? model.terms().negation(term) : term};
}

bool Atom::implies(const Atom& weaker) const {
  if (term == weaker.term) return true;
  if (cell != weaker.cell || test != weaker.test) return false;
  if (test == Test::equals) return !is_negated && weaker.is_negated && position != weaker.position;
  return test == Test::at_least && is_negated == weaker.is_negated &&
         is_negated == (position < weaker.position);
}

bool Cube::contains(const Cube& other) const {
  return stage <= other.stage && std::ranges::all_of(atoms, [&](const Atom& atom) {
           return std::ranges::any_of(
               std::ranges::equal_range(other.atoms, atom.cell, {}, &Atom::cell),
               [&](const Atom& given) { return given.implies(atom); });
         });
}

std::uint64_t Cube::signature() const {
  std::uint64_t bits = 0;
  for (const Atom& atom : atoms) bits |= std::uint64_t{1} << static_cast<unsigned>(atom.cell) % 61;
  return bits;
}

void Cube::add(const Atom& atom) {
  const auto place = std::ranges::lower_bound(atoms, atom);
  if (place == atoms.end() || *place != atom) atoms.insert(place, atom);
}

// Two bounds with one value between them become an equation, which is easier to read.
Term Cube::term(const Model& model) const {
  Term all = true_term;
  for (auto atom = atoms.begin(); atom != atoms.end(); ++atom) {
    Term own = atom->term;
    if (const auto next = atom + 1; atom->test == Atom::Test::at_least && next != atoms.end() &&
                                    next->cell == atom->cell && next->is_negated &&
                                    !atom->is_negated && next->position == atom->position + 1) {
      own = test_of_cell(model, atom->cell, Atom::Test::equals, atom->position);
      atom = next;
    }
    all = model.terms().both(all, own);
  }
  return all;
}

void add_atoms_of_digit(const Model& model, int cell, std::int64_t digit, Cube& cube) {
  const Domain& domain = model.instance().cells()[cell].domain;
  const auto add = [&](Atom::Test test, std::int64_t position, bool is_negated) {
    cube.add(Atom::of(model, cell, test, position, is_negated));
  };
  if (domain.kind == Domain::Kind::subsets && !domain.adds_none) {
    for (std::int64_t element = 0; element < std::ssize(domain.values); ++element)
      add(Atom::Test::contains, element, (digit >> element & 1) == 0);
  } else if (domain.kind == Domain::Kind::range && domain.size() > 2) {
    if (digit > 0) add(Atom::Test::at_least, digit, false);
    if (digit + 1 < domain.size()) add(Atom::Test::at_least, digit + 1, true);
  } else if (domain.size() > 1) {
    add(Atom::Test::equals, digit, false);
  }
}

std::optional<Cube> with_comparisons(const Model& model, const Cube& cube) {
  constexpr std::size_t most_compared_cells = 8;
  constexpr std::int64_t least_compared_values = 5;
  const std::vector<Cell>& cells = model.instance().cells();
  std::map<int, Bounds> bounds;
  for (const Atom& atom : cube.atoms) {
    if (atom.test != Atom::Test::at_least) continue;
    const std::int64_t size = cells[atom.cell].domain.size();
    if (size < least_compared_values) continue;
    Bounds& own = bounds.try_emplace(atom.cell, Bounds{0, size - 1}).first->second;
    (atom.is_negated ? own.high : own.low) = atom.position - (atom.is_negated ? 1 : 0);
  }
  if (bounds.size() > most_compared_cells) return std::nullopt;
  Cube larger = cube;
  std::set<int> compared;
  for (const auto& [a, of_a] : bounds) {
    for (const auto& [b, of_b] : bounds) {
      if (a == b || of_a.high > of_b.low || !are_comparable(cells[a], cells[b])) continue;
      larger.add(of_a.high < of_b.low ? Atom::less(model, a, b, false)
                                      : Atom::less(model, b, a, true));
      compared.insert({a, b});
    }
  }
  if (compared.empty()) return std::nullopt;
  std::erase_if(larger.atoms, [&](const Atom& atom) {
    return atom.test == Atom::Test::at_least && compared.contains(atom.cell);
  });
  return larger;
}

}  // namespace settle::sat
