#include "checker/local_search/starts.h"

#include <algorithm>

#include "checker/daemon/uniform_scheduler.h"
#include "checker/local_search/tuning.h"

namespace settle::hunting {
namespace {

// Throws Error if a short search finds an error in `initial`.
Term initial_condition(const Model& model, Term narrowing) {
  const Predicate initial = model.initial();
  Terms& terms = model.terms();
  const auto refuse = [&](const Digits& digits) -> bool { report_initial_error(model, digits); };
  int boxes = tuning::initial_boxes;
  Solutions(model, terms.both(initial.erroneous, narrowing)).for_each(refuse, [&] {
    return --boxes > 0;
  });
  return terms.both(terms.both(initial.holds, terms.negation(initial.erroneous)), narrowing);
}

Term has_values(const Model& model, const std::map<int, Value>& values) {
  Terms& terms = model.terms();
  Term all = true_term;
  for (const auto& [cell, value] : values) {
    const Term digit = terms.constant(model.instance().cells()[cell].domain.digit(value).value());
    all = terms.both(all, terms.equal(model.digit(cell), digit));
  }
  return all;
}

}  // namespace

SearchSpace::SearchSpace(Compiler& compiler, const Daemon& daemon,
                         const std::map<int, Value>& given)
    : model(compiler, daemon),
      distances(model.terms()),
      starts(model, distances, has_values(model, given)),
      simulated(model) {}

Starts::Starts(const Model& model, Distances& distances, Term narrowing)
    : instance_(model.instance()),
      condition_(initial_condition(model, narrowing)),
      solutions_(model, condition_),
      initial_terms_(model, {condition_, distances.to(condition_)}),
      cells_by_variable_(instance_.protocol().variables.size()) {
  for (int cell = 0; cell < std::ssize(instance_.cells()); ++cell)
    cells_by_variable_[instance_.cells()[cell].variable].push_back(cell);
  int boxes = tuning::initial_boxes;
  if (solutions_.for_each([](const Digits&) { return false; }, [&] { return --boxes > 0; })) {
    if (instance_.faults().awaits_search) {
      throw Unfinished(Unfinished::Cause::size,
                       "no start was found, and there are too many configurations before the fault "
                       "to search them all. `settle check` can search longer");
    }
    const ExprPtr& written = instance_.protocol().initial;
    throw Error(narrowing == true_term ? "no configuration is initial"
                                       : "no initial configuration has the given values",
                written ? written->span : Span());
  }
}

void Starts::mutate(Digits& digits, std::size_t cell, Random& random) const {
  const std::int64_t size = instance_.cells()[cell].domain.size();
  const std::vector<int>& siblings = cells_by_variable_[instance_.cells()[cell].variable];
  const std::int64_t base = random.one_of(
      {random.below(size), digits[cell], digits[siblings[random.below(siblings.size())]]});
  const std::int64_t shift =
      base == digits[cell] ? random.one_of({-1, 1}) : random.one_of({-1, 0, 0, 1});
  digits[cell] = (base % size + shift + size) % size;
}

// Changes one cell at a time, and keeps each change that takes the distance no higher.
void Starts::minimize_distance(const IncrementalTerms& terms, Digits& digits, Simulator& simulator,
                               Random& random) const {
  std::vector<std::size_t> cells;
  for (auto cell = terms.reads().find_first(); cell != CellSet::npos;
       cell = terms.reads().find_next(cell)) {
    cells.push_back(cell);
  }
  std::int64_t distance = simulator.read(terms, digits)[1];
  for (std::size_t failures = 0;
       distance > 0 && failures < tuning::descent_tries * cells.size() && !simulator.is_exhausted();
       ++failures) {
    const std::size_t cell = cells[random.below(cells.size())];
    const std::int64_t before = digits[cell];
    mutate(digits, cell, random);
    const std::int64_t after = simulator.read(terms, digits)[1];
    if (after > distance) digits[cell] = before;
    if (after < distance) failures = 0;
    distance = std::min(distance, after);
  }
}

std::optional<Digits> Starts::initial(Simulator& simulator, Random& random) const {
  Digits digits;
  for (const Cell& cell : instance_.cells()) digits.push_back(random.below(cell.domain.size()));
  if (simulator.holds(initial_terms_, digits)) return digits;
  const auto coin = [&] {
    simulator.charge(tuning::copy_work_per_cell * digits.size());
    return random.next() >> 1;
  };
  if (auto sample =
          solutions_.sample(coin, tuning::least_solver_boxes +
                                      tuning::solver_boxes_a_cell * initial_terms_.reads().count()))
    return sample;
  minimize_distance(initial_terms_, digits, simulator, random);
  if (simulator.holds(initial_terms_, digits)) return digits;
  return std::nullopt;
}

Digits Starts::require_initial(Simulator& simulator, Random& random) const {
  for (int attempt = 0; attempt < tuning::initial_attempts; ++attempt) {
    if (auto digits = initial(simulator, random)) return std::move(*digits);
  }
  throw Unfinished(Unfinished::Cause::size,
                   "no initial configuration was found; give more of it with --start or --initial");
}

std::optional<Start> Starts::draw(const Objective& objective, const Digits& last_end,
                                  Simulator& simulator, Random& random) const {
  std::optional<Digits> origin = initial(simulator, random);
  if (!origin) return std::nullopt;
  // A uniform draw would hardly ever make all processes alike.
  if (unrestricted() && random.chance(tuning::uniform_start)) {
    for (const std::vector<int>& cells : cells_by_variable_) {
      for (const int cell : cells)
        (*origin)[cell] = (*origin)[cells[0]] % instance_.cells()[cell].domain.size();
    }
  }
  // A large network that has come to rest lets a run spend its steps on the part that matters.
  if (unrestricted() && !last_end.empty() && random.chance(tuning::start_at_last_end))
    origin = last_end;
  const bool anywhere = objective.query.starts_anywhere();
  if (!anywhere ||
      random.chance(unrestricted() ? tuning::descend_if_free : tuning::descend_if_narrow)) {
    Digits digits = *origin;
    if (unrestricted() || random.chance(tuning::descend_if_narrow))
      minimize_distance(objective.start_condition, digits, simulator, random);
    if (simulator.holds(objective.start_condition, digits)) return Start{std::move(digits)};
  }
  if (!anywhere) return Start{std::move(*origin)};
  return walk_to_start(objective, std::move(*origin), simulator, random);
}

// A random walk, with the environment, to a configuration where the objective's executions may
// start.
std::optional<Start> Starts::walk_to_start(const Objective& objective, Digits origin,
                                           Simulator& simulator, Random& random) const {
  const std::size_t least =
      random.below(random.doubled(4, tuning::longer_least_walk, tuning::longest_walk));
  const std::size_t most = least + random.doubled(4 * origin.size() + 16, tuning::longer_most_walk,
                                                  tuning::longest_walk);
  Start start{.origin = std::move(origin)};
  simulator.start(start.origin, true);
  // The Model numbers its actors as the scheduler does.
  UniformScheduler scheduler(simulator.model().daemon(), instance_.network());
  while (start.approach.size() < most && !simulator.is_exhausted()) {
    for (int actor = 0; actor < simulator.actors(); ++actor)
      scheduler.set_enabled(actor, simulator.enabled(actor));
    if (start.approach.size() >= least || !scheduler.any_enabled()) {
      // An error in `from` stops the walk too, so that the run reports it.
      if (simulator.read_after(objective.meets_from)[0] != 0) {
        start.first = simulator.digits();
        if (unrestricted()) start.approach.clear();
        return start;
      }
      if (!scheduler.any_enabled()) break;
    }
    Choices choices;
    for (const int actor : scheduler.choose(random))
      choices.push_back(simulator.random_choice(actor, random));
    start.approach.push_back(simulator.step(choices));
  }
  return std::nullopt;
}

}  // namespace settle::hunting
