#include "checker/proof/search/samples.h"

#include <algorithm>
#include <utility>

#include "checker/proof/tuning.h"
#include "core/base/random.h"
#include "core/semantics/channels.h"

namespace settle::sat {
namespace {

constexpr std::size_t least_walks = 8;
constexpr std::size_t most_starts = 16;
constexpr std::size_t most_varied_cells = 16;
constexpr std::size_t samples_per_work = 4096;

// Executions of the stages under a daemon that tosses coins.
class RandomWalk {
 public:
  RandomWalk(const Model& model, Budget& budget, const Stages& stages)
      : model_(model),
        budget_(budget),
        stages_(stages),
        solver_(model, budget),
        conditions_(model.terms(), conditions_of(stages)),
        actors_(model.active_actors(true)) {}

  const Digits& digits() const { return digits_; }
  std::size_t stage() const { return stage_; }

  // Returns false if there is no start.
  bool start() {
    if (starts_.size() < most_starts && !find_a_start()) return false;
    digits_ = starts_.size() < most_starts ? starts_.back() : starts_[random_.below(most_starts)];
    stage_ = 0;
    eagerness_ = random_.one_of({1.0, 0.1, 0.01});
    return true;
  }

  // Enters the next stage or takes a step. Returns false if the execution ends there.
  bool go_on() {
    budget_.spend(1 + std::ssize(digits_) / 64 + static_cast<int>(conditions_.length() / 128));
    const bool may_enter = stage_ + 1 < stages_.size() && conditions_.run(digits_)[stage_ + 1] != 0;
    if ((may_enter && random_.chance(eagerness_)) || !take_a_step()) {
      if (!may_enter) return false;
      ++stage_;
    }
    return stage_ + 1 < stages_.size() || conditions_.run(digits_)[0] != 0;
  }

 private:
  // What holds throughout the last stage, and then the entry of each but the first.
  static std::vector<Term> conditions_of(const Stages& stages) {
    std::vector<Term> conditions;
    for (const Stage& stage : stages) conditions.push_back(stage.entry);
    conditions[0] = stages.back().stay;
    return conditions;
  }

  // It asks that some cells have random digits, and gives up the wishes that cannot be met.
  bool find_a_start() {
    Circuit& circuit = solver_.circuit();
    const std::vector<Cell>& cells = model_.instance().cells();
    for (int cell = 0; cell < std::ssize(cells); ++cell) solver_.cell(cell, 0);
    const Literal starts =
        circuit.both(solver_.holds(stages_[0].entry, 0), solver_.holds(stages_[0].stay, 0));
    circuit.add({starts});
    Literals wishes;
    for (std::size_t i = 0; i < std::min(most_varied_cells, cells.size()); ++i) {
      const int cell = static_cast<int>(random_.below(cells.size()));
      wishes.push_back(solver_.arithmetic().equal(
          solver_.cell(cell, 0), Number::constant(random_.below(cells[cell].domain.size()))));
    }
    for (Answer answer{}; (answer = circuit.solve(wishes)) != Answer::satisfiable;) {
      if (answer == Answer::open ||
          std::erase_if(wishes, [&](Literal wish) { return circuit.needed(wish); }) == 0)
        return false;
    }
    starts_.push_back(model_.encode(solver_.path(0).states[0]));
    return true;
  }

  bool take_a_step() {
    const Concurrency& rules = model_.concurrency();
    const bool several = !rules.one_at_a_time && (rules.forces_any() || random_.chance(0.25));
    Digits next = digits_;
    std::vector<int> movers;
    for (std::size_t i = 0; i < actors_.size() && (several || movers.empty()); ++i) {
      std::swap(actors_[i], actors_[i + random_.below(actors_.size() - i)]);
      const int actor = actors_[i];
      const auto may_join = [&](int other) { return rules.may_move_together(actor, other); };
      if ((model_.actors()[actor].application && !stages_[stage_].environment) ||
          (!movers.empty() && !rules.forced[actor] &&
           (random_.chance(0.5) || !std::ranges::all_of(movers, may_join))))
        continue;
      budget_.spend(1 + static_cast<int>(model_.actors()[actor].behavior.alternatives.size() / 16));
      model_.find_moves(actor, digits_, moves_);
      if (moves_.outcomes.empty()) continue;
      const Moves::Outcome& outcome = moves_.outcomes[random_.below(moves_.outcomes.size())];
      for (const Moves::Write& write : moves_.writes_of(outcome)) next[write.cell] = write.digit;
      movers.push_back(actor);
    }
    const bool overflows = complete_step(model_.instance(), next);
    digits_ = std::move(next);
    return !movers.empty() && !overflows;
  }

  const Model& model_;
  Budget& budget_;
  const Stages& stages_;
  Unrolling solver_;
  Routine conditions_;
  std::vector<int> actors_;
  Random random_{0};
  std::vector<Digits> starts_;
  Digits digits_;
  std::size_t stage_ = 0;
  double eagerness_ = 1;  // the chance that it enters a stage where it may
  Moves moves_;
};

// Given the digits of its cell and of the other one.
bool is_true_of(const Atom& atom, std::int64_t digit, std::int64_t other) {
  const bool passes = atom.test == Atom::Test::equals     ? digit == atom.position
                      : atom.test == Atom::Test::at_least ? digit >= atom.position
                      : atom.test == Atom::Test::contains ? (digit >> atom.position & 1) != 0
                                                          : digit < other;
  return passes != atom.is_negated;
}

}  // namespace

Samples::Samples(const Model& model, Budget& budget, const Stages& stages)
    : budget_(budget), changes_(model.instance().cells().size()), entered_(stages.size()) {
  const std::size_t wanted =
      std::min(proof_tuning::samples_per_actor * model.actors().size(), proof_tuning::most_samples);
  Budget share(budget, proof_tuning::sample_parts);
  try {
    RandomWalk walk(model, share, stages);
    while (size_ < wanted && walk.start()) {
      const std::size_t end = size_ + wanted / least_walks;
      do {
        add(walk.digits(), walk.stage());
      } while (size_ < end && walk.go_on());
    }
  } catch (const OutOfEffort&) {
    return;  // those so far will do
  }
}

void Samples::add(const Digits& digits, std::size_t stage) {
  for (std::size_t cell = 0; cell < digits.size(); ++cell) {
    if (size_ == 0 || changes_[cell].back().digit != digits[cell])
      changes_[cell].push_back({size_, digits[cell]});
  }
  for (std::size_t i = 0; i < entered_.size(); ++i) entered_[i].push_back(i <= stage);
  ++size_;
}

const Samples::Set& Samples::those_with(const Atom& atom) {
  const auto [entry, is_new] = by_atom_.try_emplace(atom.term, size_);
  if (!is_new || atom.cell == Atom::no_cell) return entry->second;
  const std::vector<Change>& own = changes_[atom.cell];
  const std::vector<Change>& other = atom.other == Atom::no_cell ? own : changes_[atom.other];
  budget_.record(1 + (std::ssize(own) + std::ssize(other)) / 128);
  const auto end_of = [&](const std::vector<Change>& changes, std::size_t i) {
    return i + 1 < changes.size() ? changes[i + 1].sample : size_;
  };
  for (std::size_t begin = 0, i = 0, j = 0; begin < size_;) {
    const std::size_t end = std::min(end_of(own, i), end_of(other, j));
    entry->second.set(begin, end - begin, is_true_of(atom, own[i].digit, other[j].digit));
    if (end == end_of(own, i)) ++i;
    if (end == end_of(other, j)) ++j;
    begin = end;
  }
  return entry->second;
}

Samples::Set Samples::those_in(const Cube& cube) {
  budget_.spend(1 + static_cast<std::int64_t>(cube.atoms.size() * size_ / samples_per_work / 8));
  Set found = entered_[cube.stage];
  for (const Atom& atom : cube.atoms) {
    if (atom.cell == Atom::no_cell) return Set(size_);
    found &= those_with(atom);
  }
  return found;
}

std::optional<std::int64_t> Samples::digit_in(const Cube& cube, int cell) {
  const std::size_t sample = those_in(cube).find_first();
  if (sample == Set::npos) return std::nullopt;
  return std::prev(std::ranges::upper_bound(changes_[cell], sample, {}, &Change::sample))->digit;
}

Cube Samples::kept_apart(Cube part, const Cube& whole) {
  Set left = those_in(part);
  if (left.none() || some_lie_in(whole)) return part;
  if (whole.atoms.front().cell == Atom::no_cell) return whole;
  while (left.any()) {
    budget_.spend(1 + static_cast<std::int64_t>(whole.atoms.size() * size_ / samples_per_work));
    const Atom best = std::ranges::min(
        whole.atoms, {}, [&](const Atom& atom) { return (left & those_with(atom)).count(); });
    left &= those_with(best);
    part.add(best);
  }
  return part;
}

}  // namespace settle::sat
