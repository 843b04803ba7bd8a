#include "checker/hunt/simulator.h"

#include <algorithm>
#include <map>
#include <numeric>
#include "core/semantics/channels.h"
#include "core/semantics/steps.h"

namespace settle::hunting {
namespace {

// The share of one entry in the hash of a vector. Zeros have none.
std::uint64_t share(std::uint64_t place, std::int64_t value) {
  return value == 0 ? 0 : mix(mix(0, place), value);
}

bool has_actor(const Options& options, int actor) {
  return std::any_of(options.begin(), options.end(), [&](Option o) { return o.actor == actor; });
}

// SimulationModel::Reader::digits for each cell that the terms read.
auto compared_digits(const Terms& terms, const std::vector<Term>& roots,
                     const std::vector<Term>& subterms) {
  std::map<int, std::optional<std::vector<std::int64_t>>> cells;
  const auto use = [&](Term term, std::optional<std::int64_t> compared_with) {
    if (terms[term].op != Op::input) return;
    auto& digits = cells.try_emplace(terms.input_of(term).index, std::in_place).first->second;
    if (digits && compared_with) digits->push_back(*compared_with);
    if (!compared_with) digits.reset();
  };
  for (const Term root : roots) use(root, std::nullopt);
  for (const Term term : subterms) {
    const TermNode& node = terms[term];
    const bool tests = node.op == Op::equal && terms.is_constant(node.b);
    use(node.a, tests ? std::optional(terms[node.b].number) : std::nullopt);
    use(node.b, std::nullopt);
    use(node.c, std::nullopt);
  }
  return cells;
}

}  // namespace

SimulationModel::SimulationModel(const Model& compiled)
    : model(compiled), readers(compiled.instance().cells().size()) {
  for (const CompiledActor& actor : model.actors()) {
    Supervision::poll();
    const std::vector<Term> roots = actor.behavior.all_terms();
    const std::vector<Term> subterms = model.terms().subterms(roots);
    for (auto& [cell, digits] : compared_digits(model.terms(), roots, subterms)) {
      readers[cell].push_back({static_cast<int>(costs.size()), std::move(digits)});
    }
    costs.push_back(subterms.size() + roots.size());
  }
}

Simulator::Simulator(const SimulationModel& simulated)
    : simulated_(simulated),
      programs_(simulated.model.program_count()),
      bound_(simulated.model.concurrency().bound),
      actors_(static_cast<int>(simulated.costs.size())),
      digits_(simulated.readers.size()),
      moves_(actors_),
      stale_(actors_),
      is_stale_(actors_, 1),
      counters_(bound_ > 0 ? programs_ * programs_ : 0) {
  std::iota(stale_.begin(), stale_.end(), 0);
}

void Simulator::start(const Digits& digits, bool with_environment) {
  actors_ = with_environment ? static_cast<int>(moves_.size()) : programs_;
  for (int cell = 0; cell < std::ssize(digits); ++cell) set(cell, digits[cell]);
  std::fill(counters_.begin(), counters_.end(), 0);
  counters_hash_ = 0;
  charge(4 * digits.size() + counters_.size());
  refresh();
}

RecordedStep Simulator::step(const Options& options) {
  RecordedStep turn;
  turn.reserve(options.size());
  pending_.clear();
  for (const Option option : options) {
    turn.push_back(recorded(option));
    pending_.insert(pending_.end(), writes(option).begin(), writes(option).end());
  }
  std::sort(pending_.begin(), pending_.end());
  const auto clash = [](const Moves::Write& a, const Moves::Write& b) {
    return a.cell == b.cell && a.digit != b.digit;
  };
  if (std::adjacent_find(pending_.begin(), pending_.end(), clash) != pending_.end()) raise();
  if (may_race(options)) check_plainly();
  if (bound_ > 0) count_moves(options);
  if (model().instance().shared_channels().empty()) {
    for (const Moves::Write& write : pending_) set(write.cell, write.digit);
  } else {
    Digits completed = digits_;
    for (const Moves::Write& write : pending_) completed[write.cell] = write.digit;
    if (complete_step(model().instance(), completed)) check_plainly();
    for (int cell = 0; cell < std::ssize(completed); ++cell) set(cell, completed[cell]);
  }
  refresh();
  for (int p = 0; bound_ > 0 && p < programs_; ++p) {
    if (enabled(p) && !has_actor(options, p)) continue;
    for (int q = 0; q < programs_; ++q) set_counter(p * programs_ + q, 0);
  }
  charge(60 + 8 * moves_.size() + counters_.size());  // with the records that its caller keeps
  return turn;
}

std::span<const std::int64_t> Simulator::read_after(const IncrementalTerms& terms_read,
                                                    std::span<const Option> options) {
  pending_.clear();
  for (const Option option : options) {
    for (const Moves::Write& write : writes(option)) {
      pending_.push_back({write.cell, std::exchange(digits_[write.cell], write.digit)});
      evaluator_.note_change(write.cell);
    }
  }
  std::uint64_t operations = 0;
  const auto values = evaluator_.run_on_noted(terms_read, digits_, operations);
  for (auto old = pending_.rbegin(); old != pending_.rend(); ++old) {
    digits_[old->cell] = old->digit;
    evaluator_.note_change(old->cell);
  }
  charge(operations);
  return values;
}

void Simulator::set(int cell, std::int64_t digit) {
  if (digits_[cell] == digit) return;
  evaluator_.note_change(cell);
  hash_ ^= share(cell, digits_[cell]) ^ share(cell, digit);
  const std::int64_t old = std::exchange(digits_[cell], digit);
  const auto tells = [&](std::int64_t constant) { return constant == old || constant == digit; };
  charge(2 * simulated_.readers[cell].size());
  for (const auto& [actor, digits] : simulated_.readers[cell]) {
    if (digits && std::none_of(digits->begin(), digits->end(), tells)) continue;
    if (std::exchange(is_stale_[actor], 1) == 0) stale_.push_back(actor);
  }
}

void Simulator::refresh() {
  for (const int actor : stale_) {
    simulated_.model.find_moves(actor, digits_, moves_[actor]);
    if (moves_[actor].erroneous) raise();
    is_stale_[actor] = 0;
    charge(simulated_.costs[actor]);
  }
  stale_.clear();
}

void Simulator::raise() const { report_step_error(model(), digits_, true); }

// Whether two of the movers change one cell that each can update from its old value.
bool Simulator::may_race(const Options& options) const {
  std::vector<int> cells;
  for (const Option option : options) {
    const std::map<int, Term>& updates = model().actors()[option.actor].behavior.updates;
    if (updates.empty()) continue;
    for (const Moves::Write& write : writes(option)) {
      if (write.digit == digits_[write.cell] || !updates.contains(write.cell)) continue;
      if (std::ranges::count(cells, write.cell) > 0) return true;
      cells.push_back(write.cell);
    }
  }
  return false;
}

// Throws the error that a step from here has, if there is one.
void Simulator::check_plainly() const {
  check_steps(model().instance(), model().daemon(), model().decode(digits_), true);
}

void Simulator::count_moves(const Options& options) {
  for (int p = 0; p < programs_; ++p) {
    if (!enabled(p)) continue;
    for (const Option option : options) {
      const std::size_t counter = p * programs_ + option.actor;
      if (option.actor < programs_) set_counter(counter, counters_[counter] + 1);
    }
  }
}

void Simulator::set_counter(std::size_t counter, int value) {
  if (counters_[counter] == value) return;
  counters_hash_ ^= share(~counter, counters_[counter]) ^ share(~counter, value);
  counters_[counter] = value;
}

bool Simulator::depends_on_coin(Option option) const {
  const auto& outcomes = moves_[option.actor].outcomes;
  const bool last =
      option.outcome + 1 == std::ssize(outcomes) || outcomes[option.outcome + 1].first;
  return !outcome(option).first || !last;
}

RecordedMove Simulator::recorded(Option option) const {
  std::uint64_t effect = 0;
  for (const Moves::Write& write : writes(option))
    effect = mix(mix(effect, write.cell), write.digit);
  return {option.actor, outcome(option).action, effect};
}

bool Simulator::overtakes(int actor, const Options& others) const {
  if (bound_ == 0 || actor >= programs_) return false;
  Supervision::tick(programs_);
  for (int p = 0; p < programs_; ++p) {
    if (counters_[p * programs_ + actor] == bound_ && !has_actor(others, p)) return true;
  }
  return false;
}

bool Simulator::may_lead(int actor) const { return !overtakes(actor, {}); }

void Simulator::make_legal(Options& options) const {
  const Concurrency& concurrency = model().concurrency();
  if (options.empty()) return;
  if (concurrency.one_at_a_time) options.resize(1);
  if (concurrency.faults_act_alone && options.size() == 1 &&
      model().instance().protocol().actions[outcome(options.front()).action].is_fault)
    return;
  for (int actor = 0; actor < actors_; ++actor) {
    if (concurrency.forced[actor] && enabled(actor) && !has_actor(options, actor))
      options.push_back({actor, 0});
  }
  Options kept;
  for (const Option option : options) {
    const auto allows = [&](Option other) {
      return concurrency.may_move_together(option.actor, other.actor);
    };
    if (concurrency.excluded[option.actor].empty() || std::all_of(kept.begin(), kept.end(), allows))
      kept.push_back(option);
  }
  options = std::move(kept);
  // Leaving one mover out may make another overtake it.
  while (bound_ > 0) {
    const auto rash = std::find_if(options.begin(), options.end(),
                                   [&](Option o) { return overtakes(o.actor, options); });
    if (rash == options.end()) break;
    options.erase(rash);
  }
}

Options Simulator::resembling(const RecordedStep& turn) const {
  Options options;
  for (const RecordedMove& wanted : turn) {
    std::optional<Option> closest;
    for (Option option{wanted.actor, 0}; option.outcome < std::ssize(moves_[wanted.actor].outcomes);
         ++option.outcome) {
      if (wanted.action != RecordedMove::any_action && outcome(option).action != wanted.action)
        continue;
      const auto better = [&] {
        return recorded(option).effect == wanted.effect &&
               (depends_on_coin(*closest) || recorded(*closest).effect != wanted.effect);
      };
      if (!closest || better()) closest = option;
    }
    if (closest && wanted.actor < actors_) options.push_back(*closest);
  }
  make_legal(options);
  return options;
}

Option Simulator::random_option(int actor, Random& random) const {
  const auto& outcomes = moves_[actor].outcomes;
  const int count = static_cast<int>(outcomes.size());
  int chosen = random.below(count);
  while (!outcomes[chosen].first) chosen = random.below(count);
  double coin = random.fraction();
  while (chosen + 1 < count && !outcomes[chosen + 1].first &&
         (coin -= outcomes[chosen].probability) >= 0)
    ++chosen;
  return {actor, chosen};
}

Options Simulator::random_step(Random& random) const {
  std::vector<int> ready;
  for (int actor = 0; actor < actors_; ++actor) {
    if (enabled(actor)) ready.push_back(actor);
  }
  Options options;
  while (options.empty() && !ready.empty()) {
    random.shuffle(ready);
    for (const int actor : ready) {
      if (model().concurrency().forced[actor] || random.chance(0.5))
        options.push_back(random_option(actor, random));
    }
    make_legal(options);
  }
  return options;
}

Step Simulator::step_of(const RecordedStep& turn) const {
  RecordedStep sorted = turn;
  std::sort(sorted.begin(), sorted.end(), [&](const RecordedMove& a, const RecordedMove& b) {
    return Actor(model().actors()[a.actor]) < Actor(model().actors()[b.actor]);
  });
  Step step;
  for (const RecordedMove& done : sorted)
    step.push_back({model().actors()[done.actor].process, done.action});
  return step;
}

Path Simulator::path(const Digits& first, const Schedule& schedule, bool with_environment) {
  start(first, with_environment);
  Path result{.states = {simulated_.model.decode(digits_)}};
  for (const RecordedStep& turn : schedule) {
    result.steps.push_back(step_of(step(resembling(turn))));
    result.states.push_back(simulated_.model.decode(digits_));
  }
  return result;
}

}  // namespace settle::hunting
