#include "checker/hunt/starts.h"

#include <algorithm>

namespace settle::hunting {
namespace {

constexpr int boxes_to_try = 2000;

// Throws Error if a short search finds an error in `initial`.
Term initial_condition(const Model& model, Term narrowing) {
  const Predicate initial = model.initial();
  Terms& terms = model.terms();
  const auto refuse = [&](const Digits& digits) -> bool { report_initial_error(model, digits); };
  int boxes = boxes_to_try;
  Solutions(model, terms.both(initial.erroneous, narrowing)).for_each(refuse, [&] {
    return --boxes > 0;
  });
  return terms.both(terms.both(initial.holds, terms.negation(initial.erroneous)), narrowing);
}

}  // namespace

Term has_values(const Model& model, const std::map<int, Value>& values) {
  Terms& terms = model.terms();
  Term all = true_term;
  for (const auto& [cell, value] : values) {
    const Term digit = terms.constant(model.instance().cells()[cell].domain.digit(value).value());
    all = terms.both(all, terms.equal(model.digit(cell), digit));
  }
  return all;
}

Starts::Starts(const Model& model, Distances& distances, Term narrowing)
    : instance_(model.instance()),
      condition_(initial_condition(model, narrowing)),
      solutions_(model, condition_),
      initial_terms_(model, {condition_, distances.to(condition_)}),
      cells_by_variable_(instance_.protocol().variables.size()) {
  for (int cell = 0; cell < std::ssize(instance_.cells()); ++cell)
    cells_by_variable_[instance_.cells()[cell].variable].push_back(cell);
  int boxes = boxes_to_try;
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
void Starts::descend(const IncrementalTerms& terms_read, Digits& digits, Simulator& simulator,
                     Random& random) const {
  std::vector<std::size_t> cells;
  for (auto cell = terms_read.reads().find_first(); cell != CellSet::npos;
       cell = terms_read.reads().find_next(cell)) {
    cells.push_back(cell);
  }
  std::int64_t distance = simulator.read(terms_read, digits)[1];
  for (std::size_t failures = 0; distance > 0 && failures < 8 * cells.size(); ++failures) {
    const std::size_t cell = cells[random.below(cells.size())];
    const std::int64_t before = digits[cell];
    mutate(digits, cell, random);
    const std::int64_t after = simulator.read(terms_read, digits)[1];
    if (after > distance) digits[cell] = before;
    if (after < distance) failures = 0;
    distance = std::min(distance, after);
  }
}

std::optional<Digits> Starts::initial(Simulator& simulator, Random& random) const {
  Digits digits;
  for (const Cell& cell : instance_.cells()) digits.push_back(random.below(cell.domain.size()));
  if (simulator.read(initial_terms_, digits)[0] != 0) return digits;
  const auto coin = [&] {
    simulator.charge(4 * digits.size());
    return random.next() >> 1;
  };
  if (auto sample = solutions_.sample(coin, 200 + 130 * initial_terms_.reads().count()))
    return sample;
  descend(initial_terms_, digits, simulator, random);
  if (simulator.read(initial_terms_, digits)[0] != 0) return digits;
  return std::nullopt;
}

Digits Starts::insist(Simulator& simulator, Random& random) const {
  constexpr int attempts = 50;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    if (auto digits = initial(simulator, random)) return std::move(*digits);
  }
  throw Unfinished(Unfinished::Cause::size,
                   "no initial configuration was found; give more of it with --start or --initial");
}

std::optional<Start> Starts::draw(const Objective& objective, const Digits& settled,
                                  Simulator& simulator, Random& random) const {
  std::optional<Digits> origin = initial(simulator, random);
  if (!origin) return std::nullopt;
  if (unrestricted() &&
      random.chance(0.25)) {  // all processes alike, which a uniform draw never gives
    for (const std::vector<int>& cells : cells_by_variable_) {
      for (const int cell : cells)
        (*origin)[cell] = (*origin)[cells[0]] % instance_.cells()[cell].domain.size();
    }
  }
  // A large network that has come to rest lets a run spend its steps on the part that matters.
  if (unrestricted() && !settled.empty() && random.chance(0.5)) origin = settled;
  const bool anywhere = objective.query.starts_anywhere();
  if (!anywhere || random.chance(unrestricted() ? 0.75 : 0.25)) {
    Digits digits = *origin;
    if (unrestricted() || random.chance(0.25)) descend(objective.entry, digits, simulator, random);
    if (simulator.read(objective.entry, digits)[0] != 0) return Start{std::move(digits)};
  }
  if (!anywhere) return Start{std::move(*origin)};
  return lead_in(objective, std::move(*origin), simulator, random);
}

// A random walk, with the environment, to a configuration where the objective's executions may
// start.
std::optional<Start> Starts::lead_in(const Objective& objective, Digits origin,
                                     Simulator& simulator, Random& random) const {
  const std::size_t least = random.below(random.doubled(4, 0.7, 2048));
  const std::size_t most = least + random.doubled(4 * origin.size() + 16, 0.4, 2048);
  Start start{.origin = std::move(origin)};
  simulator.start(start.origin, true);
  while (start.approach.size() < most) {
    const Options options = simulator.random_step(random);
    if (start.approach.size() >= least || options.empty()) {
      // An error in a condition stops the walk too, for the trial to report.
      if (simulator.read_after(objective.admits)[0] != 0) {
        start.first = simulator.digits();
        if (unrestricted()) start.approach.clear();
        return start;
      }
      if (options.empty()) break;
    }
    start.approach.push_back(simulator.step(options));
  }
  return std::nullopt;
}

}  // namespace settle::hunting
