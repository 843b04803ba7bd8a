#include "checker/local_search/simulator.h"

#include <algorithm>
#include <cassert>
#include <map>
#include <numeric>

#include "checker/local_search/tuning.h"
#include "core/semantics/channels.h"
#include "core/semantics/steps.h"

namespace settle::hunting {
namespace {

// Zobrist hashing: the hash of a vector is the XOR of these keys. That of a zero is 0.
std::uint64_t zobrist_key(std::uint64_t place, std::int64_t value) {
  return value == 0 ? 0 : mix(mix(0, place), value);
}

bool has_actor(const Choices& choices, int actor) {
  return std::ranges::find(choices, actor, &Choice::actor) != choices.end();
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
    const std::vector<Term> roots = actor.behavior.all_terms();
    const std::vector<Term> subterms = model.terms().subterms(roots);
    for (auto& [cell, digits] : compared_digits(model.terms(), roots, subterms))
      readers[cell].push_back({static_cast<int>(costs.size()), std::move(digits)});
    costs.push_back(subterms.size() + roots.size());
  }
}

Simulator::Simulator(const SimulationModel& simulated, std::uint64_t budget)
    : simulated_(simulated),
      programs_(simulated.model.program_count()),
      bound_(simulated.model.concurrency().bound),
      actors_(static_cast<int>(simulated.costs.size())),
      digits_(simulated.readers.size()),
      moves_(actors_),
      stale_(actors_),
      is_stale_(actors_, 1),
      counters_(bound_ > 0 ? programs_ * programs_ : 0),
      budget_(budget) {
  std::iota(stale_.begin(), stale_.end(), 0);
}

void Simulator::start(const Digits& digits, bool with_environment) {
  actors_ = with_environment ? static_cast<int>(moves_.size()) : programs_;
  for (int cell = 0; cell < std::ssize(digits); ++cell) set(cell, digits[cell]);
  std::fill(counters_.begin(), counters_.end(), 0);
  counters_hash_ = 0;
  charge(tuning::copy_work_per_cell * digits.size() + counters_.size());
  refresh();
}

RecordedStep Simulator::step(const Choices& choices) {
  assert(!choices.empty() && stale_.empty());
  assert(!model().concurrency().one_at_a_time || choices.size() == 1);
  RecordedStep taken;
  taken.reserve(choices.size());
  pending_.clear();
  for (const Choice choice : choices) {
    assert(choice.actor < actors_ && choice.outcome < std::ssize(moves_[choice.actor].outcomes));
    taken.push_back(recorded(choice));
    pending_.insert(pending_.end(), writes(choice).begin(), writes(choice).end());
  }
  std::sort(pending_.begin(), pending_.end());
  const auto clash = [](const Moves::Write& a, const Moves::Write& b) {
    return a.cell == b.cell && a.digit != b.digit;
  };
  if (std::ranges::adjacent_find(pending_, clash) != pending_.end())
    report_step_error(model(), digits_, true);
  // The plain evaluator throws the error that a step from here has, if there is one.
  const auto check = [&] {
    check_steps(instance(), model().daemon(), model().decode(digits_), true);
  };
  if (may_race(choices)) check();
  if (bound_ > 0) count_moves(choices);
  if (instance().shared_channels().empty()) {
    for (const Moves::Write& write : pending_) set(write.cell, write.digit);
  } else {
    Digits completed = digits_;
    for (const Moves::Write& write : pending_) completed[write.cell] = write.digit;
    if (complete_step(instance(), completed)) check();
    for (int cell = 0; cell < std::ssize(completed); ++cell) set(cell, completed[cell]);
  }
  refresh();
  for (int p = 0; bound_ > 0 && p < programs_; ++p) {
    if (enabled(p) && !has_actor(choices, p)) continue;
    for (int q = 0; q < programs_; ++q) set_counter(p * programs_ + q, 0);
  }
  charge(tuning::step_work + tuning::step_work_per_actor * moves_.size() + counters_.size());
  return taken;
}

std::span<const std::int64_t> Simulator::read_after(const IncrementalTerms& terms,
                                                    std::span<const Choice> choices) {
  pending_.clear();
  for (const Choice choice : choices) {
    for (const Moves::Write& write : writes(choice)) {
      pending_.push_back({write.cell, std::exchange(digits_[write.cell], write.digit)});
      evaluator_.note_change(write.cell);
    }
  }
  std::uint64_t operations = 0;
  const auto values = evaluator_.run_on_noted(terms, digits_, operations);
  for (auto old = pending_.rbegin(); old != pending_.rend(); ++old) {
    digits_[old->cell] = old->digit;
    evaluator_.note_change(old->cell);
  }
  charge(operations);
  return values;
}

void Simulator::set(int cell, std::int64_t digit) {
  if (digits_[cell] == digit) return;
  assert(0 <= digit && digit < instance().cells()[cell].domain.size());
  evaluator_.note_change(cell);
  hash_ ^= zobrist_key(cell, digits_[cell]) ^ zobrist_key(cell, digit);
  const std::int64_t old = std::exchange(digits_[cell], digit);
  const auto matches = [&](std::int64_t constant) { return constant == old || constant == digit; };
  charge(2 * simulated_.readers[cell].size());
  for (const auto& [actor, digits] : simulated_.readers[cell]) {
    if (digits && std::none_of(digits->begin(), digits->end(), matches)) continue;
    if (std::exchange(is_stale_[actor], 1) == 0) stale_.push_back(actor);
  }
}

void Simulator::refresh() {
  for (const int actor : stale_) {
    simulated_.model.find_moves(actor, digits_, moves_[actor]);
    if (moves_[actor].erroneous) report_step_error(model(), digits_, true);
    is_stale_[actor] = 0;
    charge(simulated_.costs[actor]);
  }
  stale_.clear();
}

// Whether two of the movers change one cell that each can update from its old value.
bool Simulator::may_race(const Choices& choices) const {
  std::vector<int> cells;
  for (const Choice choice : choices) {
    const std::map<int, Term>& updates = model().actors()[choice.actor].behavior.updates;
    if (updates.empty()) continue;
    for (const Moves::Write& write : writes(choice)) {
      if (write.digit == digits_[write.cell] || !updates.contains(write.cell)) continue;
      if (std::ranges::count(cells, write.cell) > 0) return true;
      cells.push_back(write.cell);
    }
  }
  return false;
}

void Simulator::count_moves(const Choices& choices) {
  for (int p = 0; p < programs_; ++p) {
    if (!enabled(p)) continue;
    for (const Choice choice : choices) {
      const std::size_t counter = p * programs_ + choice.actor;
      if (choice.actor < programs_) set_counter(counter, counters_[counter] + 1);
    }
  }
}

void Simulator::set_counter(std::size_t counter, int value) {
  if (counters_[counter] == value) return;
  counters_hash_ ^= zobrist_key(~counter, counters_[counter]) ^ zobrist_key(~counter, value);
  counters_[counter] = value;
}

bool Simulator::depends_on_coin(Choice choice) const {
  const auto& outcomes = moves_[choice.actor].outcomes;
  const bool last =
      choice.outcome + 1 == std::ssize(outcomes) || outcomes[choice.outcome + 1].first;
  return !outcome(choice).first || !last;
}

RecordedMove Simulator::recorded(Choice choice) const {
  std::uint64_t effect = 0;
  for (const Moves::Write& write : writes(choice))
    effect = mix(mix(effect, write.cell), write.digit);
  return {choice.actor, outcome(choice).action, effect};
}

bool Simulator::breaks_bound(int actor, const Choices& others) const {
  if (bound_ == 0 || actor >= programs_) return false;
  Supervision::tick(programs_);
  for (int p = 0; p < programs_; ++p) {
    if (counters_[p * programs_ + actor] == bound_ && !has_actor(others, p)) return true;
  }
  return false;
}

void Simulator::make_legal(Choices& choices) const {
  const Concurrency& concurrency = model().concurrency();
  if (choices.empty()) return;
  if (concurrency.one_at_a_time) choices.resize(1);
  if (concurrency.faults_act_alone && choices.size() == 1 && action(choices.front()).is_fault)
    return;
  for (int actor = 0; actor < actors_; ++actor) {
    if (concurrency.forced[actor] && enabled(actor) && !has_actor(choices, actor))
      choices.push_back({actor, 0});
  }
  Choices kept;
  for (const Choice choice : choices) {
    const auto allows = [&](Choice other) {
      return concurrency.may_move_together(choice.actor, other.actor);
    };
    if (concurrency.excluded[choice.actor].empty() || std::all_of(kept.begin(), kept.end(), allows))
      kept.push_back(choice);
  }
  choices = std::move(kept);
  // A mover that is left out waits, so that another mover may then break the bound.
  while (bound_ > 0) {
    const auto offender = std::find_if(choices.begin(), choices.end(),
                                       [&](Choice o) { return breaks_bound(o.actor, choices); });
    if (offender == choices.end()) break;
    choices.erase(offender);
  }
}

Choices Simulator::closest_step(const RecordedStep& taken) const {
  Choices choices;
  for (const RecordedMove& wanted : taken) {
    std::optional<Choice> closest;
    for (Choice choice{wanted.actor, 0}; choice.outcome < std::ssize(moves_[wanted.actor].outcomes);
         ++choice.outcome) {
      if (wanted.action != RecordedMove::any_action && outcome(choice).action != wanted.action)
        continue;
      const auto better = [&] {
        return recorded(choice).effect == wanted.effect &&
               (depends_on_coin(*closest) || recorded(*closest).effect != wanted.effect);
      };
      if (!closest || better()) closest = choice;
    }
    if (closest && wanted.actor < actors_) choices.push_back(*closest);
  }
  make_legal(choices);
  return choices;
}

Choice Simulator::random_choice(int actor, Random& random) const {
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

Step Simulator::step_of(const RecordedStep& taken) const {
  Step step;
  for (const RecordedMove& done : taken)
    step.push_back({model().actors()[done.actor].process, done.action});
  std::ranges::sort(step, {}, [&](const Move& m) { return actor_of(instance().protocol(), m); });
  return step;
}

Path Simulator::path(const Digits& first, const Schedule& schedule, bool with_environment) {
  start(first, with_environment);
  Path result{.states = {simulated_.model.decode(digits_)}};
  for (const RecordedStep& taken : schedule) {
    result.steps.push_back(step_of(step(closest_step(taken))));
    result.states.push_back(simulated_.model.decode(digits_));
  }
  return result;
}

}  // namespace settle::hunting
