#include "checker/proof/search/pdr.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "checker/proof/search/generalization.h"
#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

// The constants in the actions, the greatest first, for each wide variable that they write.
std::map<int, std::set<std::int64_t, std::greater<>>> constants_by_variable(const Model& model,
                                                                            Budget& budget) {
  const Terms& terms = model.terms();
  std::map<int, std::set<std::int64_t, std::greater<>>> found;
  for (const CompiledActor& actor : model.actors()) {
    std::set<int> variables;
    for (const int index : cells_in(actor.writes)) {
      const Cell& cell = model.instance().cells()[index];
      if (cell.domain.kind == Domain::Kind::range &&
          cell.domain.size() > proof_tuning::most_guessed_values)
        variables.insert(cell.variable);
    }
    if (variables.empty()) continue;
    const std::vector<Term> parts = terms.subterms(actor.behavior.all_terms());
    budget.spend(std::ssize(parts));
    for (const Term part : parts) {
      if (!terms.is_constant(part)) continue;
      for (const int variable : variables) found[variable].insert(terms[part].number);
    }
  }
  return found;
}

// Cubes in which a wide cell is beyond a constant, in groups that differ only in the cell's owner.
std::vector<std::vector<Atom>> guessed_bounds(const Model& model, Budget& budget) {
  auto constants = constants_by_variable(model, budget);
  std::map<std::tuple<int, std::int64_t, bool>, std::vector<Atom>> groups;
  for (int index = 0; index < std::ssize(model.instance().cells()); ++index) {
    const Cell& cell = model.instance().cells()[index];
    std::set<std::int64_t> positions;
    for (const std::int64_t constant : constants[cell.variable]) {
      const std::int64_t digit = compute(Op::subtract, constant, cell.domain.low);
      if (digit >= 0 && digit < cell.domain.count &&
          positions.size() < 2 * proof_tuning::most_guessed_constants)
        positions.insert({digit, digit + 1});
    }
    for (const std::int64_t position : positions) {
      if (position == 0 || position == cell.domain.size()) continue;
      for (const bool below : {false, true}) {
        groups[{cell.variable, position, below}].push_back(
            Atom::of(model, index, Atom::Test::at_least, position, below));
      }
    }
  }
  std::vector<std::vector<Atom>> found;
  for (auto& [key, atoms] : groups) found.push_back(std::move(atoms));
  return found;
}

class Pdr {
 public:
  Pdr(const Model& model, Budget& budget, const Stages& stages, const std::vector<Target>& targets,
      const std::vector<Term>& guesses)
      : model_(model),
        stages_(stages),
        targets_(targets),
        frames_(model, budget, stages, targets),
        samples_(model, budget, stages),
        generalizer_(model, budget, frames_, samples_) {
    for (const Term guess : guesses) {
      const Term violation = model.terms().negation(guess);
      if (violations_.insert(violation).second) guess_never({Atom::of(violation)});
    }
    for (const std::vector<Atom>& atoms : guessed_bounds(model, budget)) guess_never(atoms);
  }

  PdrResult run() {
    while (true) {
      while (const std::optional<std::size_t> target = frames_.solver().target_at(frames_.top())) {
        if (auto route = block(cube_of(targets_[*target]))) return {.route = std::move(route)};
      }
      frames_.extend();
      if (const auto cubes = frames_.proof()) return {.invariants = clauses_by_stage(*cubes)};
    }
  }

 private:
  // A cube from which a target can be reached.
  struct Obligation {
    Cube cube;
    std::optional<std::size_t> successor;
  };

  void guess_never(const std::vector<Atom>& atoms) {
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
      std::vector<Cube> cubes;
      for (const Atom& atom : atoms) {
        if (Cube cube{stage, {atom}};
            !samples_.some_lie_in(cube) && frames_.solver().apart_from_start(cube))
          cubes.push_back(std::move(cube));
      }
      frames_.exclude(cubes, 0);
    }
  }

  // Where the target's negation is a guess, it may be a clause itself.
  Cube cube_of(const Target& target) {
    if (target.is_step || !violations_.contains(target.before))
      return frames_.solver().states_that_meet(target);
    return {stages_.size() - 1, {Atom::of(target.before)}};
  }

  // Excludes the cube from the top frame, or returns a route to it.
  std::optional<std::vector<Term>> block(Cube cube) {
    std::vector<Obligation> obligations{{std::move(cube)}};
    // The lowest level comes first, and in one level the youngest obligation.
    std::set<std::pair<int, std::ptrdiff_t>> queue{{frames_.top(), 0}};
    while (!queue.empty()) {
      const auto [level, age] = *queue.begin();
      const std::size_t index = -age;
      std::optional<int> excluded = frames_.level_of(obligations[index].cube);
      if (*excluded < level) excluded = generalizer_.exclude(obligations[index].cube, level);
      if (excluded) {
        queue.erase(queue.begin());
        if (*excluded < frames_.top()) queue.emplace(*excluded + 1, age);
      } else if (frames_.solver().is_a_start()) {
        return route_from(index, obligations);
      } else {
        queue.emplace(level - 1, -std::ssize(obligations));
        obligations.push_back({frames_.solver().predecessors_of(obligations[index].cube), index});
      }
    }
    return std::nullopt;
  }

  // To enter a stage is no step of an execution.
  std::vector<Term> route_from(std::size_t first, const std::vector<Obligation>& obligations) {
    std::vector<Term> route{obligations[first].cube.term(model_)};
    for (const Obligation* now = &obligations[first]; now->successor;) {
      const Obligation* next = &obligations[*now->successor];
      if (next->cube.stage == now->cube.stage) route.push_back(next->cube.term(model_));
      now = next;
    }
    return route;
  }

  std::vector<std::vector<Term>> clauses_by_stage(std::vector<Cube> cubes) const {
    std::ranges::sort(cubes);
    std::vector<std::vector<Term>> clauses(stages_.size());
    for (const Cube& cube : cubes)
      clauses[cube.stage].push_back(model_.terms().negation(cube.term(model_)));
    return clauses;
  }

  const Model& model_;
  const Stages& stages_;
  const std::vector<Target>& targets_;
  PdrFrames frames_;
  Samples samples_;
  Generalizer generalizer_;
  std::set<Term> violations_;  // of the guesses
};

}  // namespace

PdrResult run_pdr(const Model& model, Budget& budget, const Stages& stages,
                  const std::vector<Target>& targets, const std::vector<Term>& guesses) {
  try {
    return Pdr(model, budget, stages, targets, guesses).run();
  } catch (const OutOfEffort&) {
    return {};
  }
}

}  // namespace settle::sat
