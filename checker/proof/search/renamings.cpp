#include "checker/proof/search/renamings.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/model/symmetry.h"
#include "core/topology/automorphisms.h"

namespace settle::sat {
namespace {

std::set<std::vector<Process>> permutations_for(const Instance& instance) {
  const Network& network = instance.network();
  std::vector<int> colors(network.size());
  colors[network.root()] = instance.protocol().reads.root ? 1 : 0;
  const auto generators =
      automorphism_generators(network, colors, instance.protocol().reads.orientation);
  std::set<std::vector<Process>> found(generators.begin(), generators.end());
  if (network.max_degree() > 2) return found;
  for (const int shift : {1, network.size() - 1}) {
    std::vector<Process> processes(network.size());
    std::iota(processes.begin(), processes.end(), 0);
    std::rotate(processes.begin(), processes.begin() + shift, processes.end());
    found.insert(std::move(processes));
  }
  return found;
}

}  // namespace

Renamings::Renamings(const Model& model) : model_(model), instance_(model.instance()) {
  for (const Cell& cell : instance_.cells())
    holds_processes_.push_back(cell.domain.has_processes());
  for (const std::vector<Process>& processes : permutations_for(instance_)) {
    Renaming& renaming = renamings_.emplace_back(Renaming{processes});
    for (const Cell& cell : instance_.cells()) {
      const Process owner = cell.owner == no_process ? no_process : processes[cell.owner];
      const std::optional<int> image = instance_.find_cell(
          cell.variable, owner, cell.key ? renamed(instance_, processes, *cell.key) : cell.key);
      const Domain& domain = instance_.cells()[image.value_or(0)].domain;
      const bool fits =
          image && domain.size() == cell.domain.size() && domain.low == cell.domain.low;
      renaming.cells.push_back(fits ? *image : Atom::no_cell);
    }
  }
}

std::optional<std::int64_t> Renamings::image_of_position(const Atom& atom,
                                                         const Renaming& renaming) const {
  if (!holds_processes_[atom.cell]) return atom.position;
  const Domain& from = instance_.cells()[atom.cell].domain;
  const Domain& to = instance_.cells()[renaming.cells[atom.cell]].domain;
  if (atom.test == Atom::Test::equals)
    return to.digit(renamed(instance_, renaming.processes, from.value(atom.position)));
  const auto element = std::ranges::find(
      to.values, renamed(instance_, renaming.processes, from.values[atom.position]));
  if (element == to.values.end()) return std::nullopt;
  return element - to.values.begin();
}

std::optional<Cube> Renamings::image_of(const Cube& cube, const Renaming& renaming) const {
  Cube image{cube.stage};
  for (const Atom& atom : cube.atoms) {
    const int cell = renaming.cells[atom.cell];
    if (cell == Atom::no_cell) return std::nullopt;
    if (atom.other != Atom::no_cell) {
      const int other = renaming.cells[atom.other];
      if (other == Atom::no_cell) return std::nullopt;
      image.add(Atom::less(model_, cell, other, atom.is_negated));
      continue;
    }
    const std::optional<std::int64_t> position = image_of_position(atom, renaming);
    if (!position) return std::nullopt;
    image.add(Atom::of(model_, cell, atom.test, *position, atom.is_negated));
  }
  return image;
}

std::vector<Cube> Renamings::orbit(const Cube& cube, std::size_t most, Budget& budget) const {
  std::vector<Cube> found{cube};
  if (std::ranges::find(cube.atoms, Atom::no_cell, &Atom::cell) != cube.atoms.end()) return found;
  std::set<Cube> seen{cube};
  for (std::size_t next = 0; next < found.size(); ++next) {
    if (found.size() > most) return {cube};
    budget.spend(1 + std::ssize(renamings_) / 32);
    for (const Renaming& renaming : renamings_) {
      const auto stays = [&](const Atom& atom) {
        return renaming.cells[atom.cell] == atom.cell && !holds_processes_[atom.cell] &&
               (atom.other == Atom::no_cell || renaming.cells[atom.other] == atom.other);
      };
      if (std::ranges::all_of(found[next].atoms, stays)) continue;
      budget.spend(1);
      std::optional<Cube> image = image_of(found[next], renaming);
      if (image && seen.insert(*image).second) found.push_back(*std::move(image));
    }
  }
  return found;
}

}  // namespace settle::sat
