#include "core/model/model.h"

#include <algorithm>
#include <cassert>

#include "core/semantics/evaluate.h"
#include "core/semantics/evaluation_error.h"
#include "core/semantics/steps.h"

namespace settle {
namespace {

// A program at each process and, if the protocol has an environment, an application too.
std::vector<Actor> actors_of(const Instance& instance) {
  const auto& actions = instance.protocol().actions;
  const bool environment = std::ranges::any_of(
      actions, [](const Action& action) { return action.role != Role::program; });
  std::vector<Actor> actors;
  for (Process p = 0; p < instance.network().size(); ++p) actors.push_back({p, false});
  for (Process p = 0; environment && p < instance.network().size(); ++p)
    actors.push_back({p, true});
  return actors;
}

std::vector<Term> with_least_picks(Terms& terms, const std::vector<Term>& roots) {
  return terms.substitute(roots, [&](Term input) {
    return terms.input_of(input).kind == Input::Kind::pick ? false_term : input;
  });
}

}  // namespace

Moves::Effect Moves::effect_of(const Outcome& outcome) const {
  Effect effect{
      outcome.action, {writes_of(outcome).begin(), writes_of(outcome).end()}, outcome.messages};
  std::ranges::sort(effect.writes);
  return effect;
}

std::set<Moves::Alternative> Moves::alternatives() const {
  std::vector<Alternative> all;
  for (const Outcome& outcome : outcomes)
    (outcome.first ? all.emplace_back() : all.back())[effect_of(outcome)] += outcome.probability;
  return {all.begin(), all.end()};
}

Model::Model(Compiler& compiler, const Daemon& daemon)
    : instance_(compiler.instance()), terms_(compiler.terms()), daemon_(daemon) {
  const Protocol& protocol = instance_.protocol();
  const std::vector<Actor> plain_actors = actors_of(instance_);
  for (const Actor& plain : plain_actors) {
    CompiledActor actor{plain, compiler.behavior(plain.process, plain.application)};
    const std::vector<Term> roots = actor.behavior.all_terms();
    actor.reads = cells_read(roots);
    actor.writes.resize(instance_.cells().size());
    for (const auto& write : actor.behavior.all_writes()) actor.writes.set(write.cell);
    routines_.emplace_back(
        terms_, actor.behavior.open_picks.empty() ? roots : with_least_picks(terms_, roots));
    positions_.emplace(plain, static_cast<int>(actors_.size()));
    actors_.push_back(std::move(actor));
    if (!plain.application) ++program_count_;
  }
  concurrency_ = concurrency_of(daemon, instance_.network(), plain_actors);
  concurrency_.faults_act_alone = instance_.faults().act_between_steps;
  constraints_ = fairness_constraints_of(daemon, instance_, plain_actors);
  constraints_by_actor_.resize(actors_.size());
  for (int i = 0; i < std::ssize(constraints_); ++i)
    constraints_by_actor_[constraints_[i].actor].push_back(i);
  if (protocol.initial) initial_ = compiler.predicate(*protocol.initial);
  if (compiler.is_for_a_solver()) {
    add_queues(compiler);
  } else {
    add_message_counters();
  }
}

// A counter says of each outcome whether it happens, and how many messages it sends.
void Model::add_message_counters() {
  for (int position = 0; position < std::ssize(actors_); ++position) {
    CompiledActor& actor = actors_[position];
    std::vector<Term> roots;
    for (const Behavior::Alternative& alternative : actor.behavior.alternatives) {
      for (const Behavior::Outcome& outcome : alternative.outcomes) {
        roots.insert(roots.end(), {outcome.happens, outcome.messages});
        actor.most_messages =
            std::max(actor.most_messages, static_cast<int>(terms_.bounds(outcome.messages).high));
      }
    }
    if (actor.most_messages == 0) continue;
    actor.reads |= cells_read(roots);
    message_counters_.try_emplace(position, terms_, roots);
  }
}

void Model::add_queues(Compiler& compiler) {
  for (const SharedChannel& channel : instance_.shared_channels()) {
    queues_.emplace(channel.queue, compiler.queue_after_step(channel));
    for (CompiledActor& actor : actors_) {
      if (actor.writes[channel.sent] || actor.writes[channel.taken] || actor.writes[channel.lost]) {
        actor.reads.set(channel.queue);
        actor.writes.set(channel.queue);
      }
    }
  }
}

int Model::constraint_of(int actor, int action) const {
  if (action >= 0) {
    const Action& taken = instance_.protocol().actions[action];
    if (taken.role == Role::fair_environment) action = taken.owed_with.value_or(action);
  }
  for (const int constraint : constraints_by_actor_[actor]) {
    const int covered = constraints_[constraint].action;
    if (covered == action || covered == any_program_action) return constraint;
  }
  return no_constraint;
}

Model::ConstraintList Model::constraints_of(int actor, int action) const {
  ConstraintList met;
  if (const int own = constraint_of(actor, action); own != no_constraint) met.push_back(own);
  // A program's groups follow its own constraint, in ascending order.
  const std::vector<int>& all = constraints_by_actor_[actor];
  for (const int group : instance_.protocol().actions[action].groups) {
    met.push_back(
        *std::ranges::lower_bound(all.begin() + 1, all.end(), group, {},
                                  [&](int constraint) { return constraints_[constraint].group; }));
  }
  return met;
}

std::vector<int> Model::active_actors(bool with_environment) const {
  std::vector<int> active;
  for (int i = 0; i < (with_environment ? std::ssize(actors_) : program_count_); ++i) {
    if (!actors_[i].behavior.alternatives.empty()) active.push_back(i);
  }
  return active;
}

CellSet Model::cells_with_several_writers(const std::vector<int>& among) const {
  CellSet written(instance_.cells().size());
  CellSet twice = written;
  for (const int actor : among) {
    twice |= written & actors_[actor].writes;
    written |= actors_[actor].writes;
  }
  return twice;
}

bool Model::has_coins() const {
  return std::ranges::any_of(actors_, [](const CompiledActor& actor) {
    return actor.behavior.outcome_count() > actor.behavior.alternatives.size();
  });
}

bool Model::has_picks() const {
  return std::ranges::any_of(actors_, [](const CompiledActor& actor) {
    return std::ranges::any_of(actor.behavior.alternatives,
                               [](const auto& alternative) { return !alternative.picks.empty(); });
  });
}

bool Model::has_open_picks() const {
  return std::ranges::any_of(
      actors_, [](const CompiledActor& actor) { return !actor.behavior.open_picks.empty(); });
}

void Model::find_moves(int actor, const Digits& digits, Moves& moves) const {
  Routine::Evaluation values(routines_[actor], digits);
  std::size_t at = 0;
  moves.outcomes.clear();
  moves.writes.clear();
  moves.erroneous = values[at++] != 0;
  if (moves.erroneous) return;
  const std::vector<Behavior::Alternative>& alternatives = actors_[actor].behavior.alternatives;
  for (const auto& alternative : alternatives) {
    bool first = true;
    for (const auto& outcome : alternative.outcomes) {
      if (values[at++] == 0) {
        at += 2 * (outcome.fractions.size() + outcome.writes.size());
        continue;
      }
      // It is filled in place, since a copy would have to wait for each of these small stores.
      Moves::Outcome& found = moves.outcomes.emplace_back();
      found.action = alternative.action;
      found.first = std::exchange(first, false);
      found.alternative = static_cast<int>(&alternative - alternatives.data());
      for (std::size_t i = 0; i < outcome.fractions.size(); ++i, at += 2) {
        found.probability *= static_cast<double>(values[at]) / static_cast<double>(values[at + 1]);
        found.denominator *= static_cast<double>(values[at + 1]);
      }
      found.begin = static_cast<std::uint32_t>(moves.writes.size());
      for (const auto& write : outcome.writes) {
        if (values[at] != 0) moves.writes.push_back({write.cell, values[at + 1]});
        at += 2;
      }
      found.end = static_cast<std::uint32_t>(moves.writes.size());
      assert(std::ranges::all_of(moves.writes_of(found), [&](Moves::Write write) {
        return write.digit >= 0 && write.digit < instance_.cells()[write.cell].domain.size();
      }));
      assert(found.probability >= 0 && found.probability <= 1);
    }
  }
}

void Model::count_messages(int actor, const Digits& digits, Moves& moves) const {
  if (actors_[actor].most_messages == 0) return;
  Routine::Evaluation values(message_counters_.at(actor), digits);
  std::size_t at = 0;
  for (Moves::Outcome& outcome : moves.outcomes) {
    while (values[at] == 0) at += 2;
    outcome.messages = static_cast<int>(values[at + 1]);
    at += 2;
  }
}

Configuration Model::decode(const Digits& digits) const {
  Configuration configuration;
  for (const Cell& cell : instance_.cells()) {
    configuration.push_back(cell.domain.value(digits[configuration.size()]));
  }
  return configuration;
}

Digits Model::encode(const Configuration& configuration) const {
  Digits digits;
  for (const Cell& cell : instance_.cells()) {
    digits.push_back(cell.domain.digit(configuration[digits.size()]).value());
  }
  return digits;
}

Term Model::digit(int cell) const {
  return terms_.input({.index = cell, .size = instance_.cells()[cell].domain.size()});
}

Term Model::enabled(int actor, int action) const {
  Term some = false_term;
  for (const Behavior::Alternative& alternative : actors_[actor].behavior.alternatives) {
    if (action != any_program_action && action != alternative.action) continue;
    for (const auto& outcome : alternative.outcomes) some = terms_.either(some, outcome.happens);
  }
  return some;
}

Term Model::may_end(bool with_environment) const {
  Term some = false_term;
  for (const int actor : active_actors(with_environment)) {
    std::set<int> owed;
    for (const Behavior::Alternative& alternative : actors_[actor].behavior.alternatives) {
      if (constraint_of(actor, alternative.action) != no_constraint)
        owed.insert(actors_[actor].application ? alternative.action : any_program_action);
    }
    for (const int action : owed) some = terms_.either(some, enabled(actor, action));
  }
  return terms_.negation(some);
}

std::vector<int> cells_in(const CellSet& cells) {
  std::vector<int> positions;
  for (auto cell = cells.find_first(); cell != CellSet::npos; cell = cells.find_next(cell))
    positions.push_back(static_cast<int>(cell));
  return positions;
}

CellSet Model::cells_read(std::span<const Term> roots) const {
  CellSet cells(instance_.cells().size());
  for (const Term term : terms_.inputs(roots)) {
    const Input& input = terms_.input_of(term);
    if (input.kind == Input::Kind::cell || input.kind == Input::Kind::next_cell) {
      cells.set(input.index);
    }
  }
  return cells;
}

void report_evaluation_error(const Model& model, const Digits& digits,
                             const std::function<void(const Configuration&)>& evaluate) {
  const Configuration configuration = model.decode(digits);
  report_evaluation_error(model.instance(), configuration, [&] { evaluate(configuration); });
}

void report_initial_error(const Model& model, const Digits& digits) {
  report_evaluation_error(model, digits, [&](const Configuration& here) {
    holds_in(model.instance(), model.daemon(), *model.instance().protocol().initial, here);
  });
}

void report_step_error(const Model& model, const Digits& digits, bool with_environment) {
  report_evaluation_error(model, digits, [&](const Configuration& here) {
    check_steps(model.instance(), model.daemon(), here, with_environment);
  });
}

}  // namespace settle
