#include "checker/sampling/runs/runner.h"

#include <algorithm>
#include <cassert>

#include "checker/sampling/runs/strike.h"
#include "core/base/supervision.h"
#include "core/semantics/actions.h"

namespace settle::sampling {

Runner::Runner(const Sampler& sampler)
    : sampler_(sampler),
      program_(sampler.program()),
      size_(program_.layout().size()),
      may_conflict_(
          program_.has_environment() ||
          std::ranges::any_of(program_.instance().protocol().variables, &Variable::global)),
      machine_(program_.dimensions()),
      strike_(sampler.pasts() != nullptr ? std::make_unique<Strike>(*sampler.pasts()) : nullptr),
      scheduler_(sampler.daemon(), size_, program_.dimensions().actors,
                 [&layout = program_.layout()](int p, std::vector<int>& list) {
                   const Items neighbors(layout.neighbors(p));
                   list.assign(neighbors.listed().begin(), neighbors.listed().end());
                 }),
      sole_actions_(program_.dimensions().actors),
      awaited_programs_(size_),
      awaited_constraints_(program_.has_constraints_on_actions() ? sole_actions_.size() : 0) {}

Runner::~Runner() = default;

void Runner::start(std::uint64_t seed) {
  machine_.reset();
  machine_.random = Random(mix(mix(0, seed), 'x'));
  try {
    start_is_uniform_ = strike_ ? strike_->draw(machine_) : sampler_.starts().draw(machine_);
  } catch (const EvaluationFailed&) {
    sampler_.report_error(machine_, Sampler::in_initial);
  }
  machine_.recover();
  scheduler_.reset();
  std::ranges::fill(awaited_programs_, 0);
  for (std::vector<int>& constraints : awaited_constraints_) constraints.clear();
  awaited_ = steps_ = moves_ = rounds_ = actions_taken_ = messages_ = 0;
  meeting_rounds_.assign(program_.meetings().size(), 0);
  last_busy_round_ = 0;
  pairs_ = std::ssize(meeting_rounds_);
  try {
    for (int actor = pairs_ > 0 ? size_ : 0; actor < std::ssize(sole_actions_); ++actor)
      refresh(actor);
    if (pairs_ > 0 && program_.has_environment()) find_pairs_that_meet();
  } catch (const EvaluationFailed&) {
    sampler_.report_error(machine_, Sampler::in_steps);
  }
  machine_.enabled_programs = static_cast<int>(scheduler_.programs().size());
}

Configuration Runner::configuration(const Instance& instance) const {
  Configuration configuration = program_.layout().decode(instance, machine_.state);
  if (strike_) strike_->describe(instance, machine_, configuration);
  return configuration;
}

Word Runner::value_of(int condition) {
  try {
    machine_.arena.rewind({});
    return number(sampler_.condition(condition)(machine_));
  } catch (const EvaluationFailed&) {
    sampler_.report_error(machine_, condition);
  }
}

void Runner::list_enabled(int actor) {
  enabled_.clear();
  machine_.arena.rewind({});
  const int p = actor < size_ ? actor : actor - size_;
  program_.for_each_enabled(machine_, p, program_.actions_of(p, actor >= size_),
                            [&](int action) { enabled_.push_back(action); });
}

void Runner::refresh(int actor) {
  Supervision::tick();
  machine_.watching(actor, [&] { list_enabled(actor); });
  sole_actions_[actor] = enabled_.size() == 1 ? enabled_[0] : several_actions;
  scheduler_.set_enabled(actor, !enabled_.empty());
  if (enabled_.empty() && actor < size_) awaited_ -= std::exchange(awaited_programs_[actor], 0);
  if (awaited_constraints_.empty()) return;
  awaited_ -=
      static_cast<std::int64_t>(std::erase_if(awaited_constraints_[actor], [&](int constraint) {
        return std::ranges::none_of(
            enabled_, [&](int action) { return program_.rule(action).meets(constraint); });
      }));
}

void Runner::begin_round() {
  assert(std::ranges::none_of(scheduler_.programs(), [&](int p) { return awaited_programs_[p]; }));
  ++rounds_;
  for (const int p : scheduler_.programs()) awaited_programs_[p] = 1;
  awaited_ = std::ssize(scheduler_.programs()) + pairs_;
  if (awaited_constraints_.empty()) return;
  for (const std::vector<int>* actors : {&scheduler_.programs(), &scheduler_.applications()}) {
    for (const int actor : *actors) {
      list_enabled(actor);
      std::vector<int>& awaited = awaited_constraints_[actor];
      for (const int action : enabled_) {
        const std::vector<int>& own = program_.rule(action).constraints;
        awaited.insert(awaited.end(), own.begin(), own.end());
      }
      awaited_ += std::ssize(awaited);
    }
  }
}

int Runner::choose_action(int actor) {
  if (sole_actions_[actor] != several_actions) return sole_actions_[actor];
  list_enabled(actor);
  assert(!enabled_.empty());
  return enabled_[machine_.draw(std::ssize(enabled_))];
}

// A pair with a crashed or a Byzantine member has no action of a program, not even the idle one.
void Runner::find_pairs_that_meet() {
  const bool is_in_a_round = std::exchange(awaited_, 0) > 0;
  correct_pairs_.clear();
  for (int pair = 0; pair < std::ssize(meeting_rounds_); ++pair) {
    Supervision::tick();
    const Meeting& meeting = program_.meetings()[pair];
    bool meets = false;
    machine_.arena.rewind({});
    program_.for_each_enabled(machine_, meeting.initiator, meeting.actions,
                              [&](int /*action*/) { meets = true; });
    if (!meets) continue;
    correct_pairs_.push_back(pair);
    if (is_in_a_round && meeting_rounds_[pair] != rounds_) ++awaited_;
  }
  pairs_ = std::ssize(correct_pairs_);
}

// Each of the pairs can meet, if only idly, so no guard is evaluated before its pair is drawn. An
// actor that can take a fault is as likely as one of them.
void Runner::meet() {
  const std::int64_t drawn = machine_.draw(pairs_ + std::ssize(scheduler_.applications()));
  if (drawn >= pairs_) {
    const int actor = scheduler_.applications()[drawn - pairs_];
    last_busy_round_ = rounds_;
    return run_action(actor, choose_action(actor));
  }
  const std::int64_t pair = correct_pairs_.empty() ? drawn : correct_pairs_[drawn];
  const Meeting& meeting = program_.meetings()[pair];
  enabled_.clear();
  program_.for_each_enabled(machine_, meeting.initiator, meeting.actions,
                            [&](int action) { enabled_.push_back(action); });
  const int action = enabled_[machine_.draw(std::ssize(enabled_))];
  run_action(meeting.initiator, action);
  if (std::exchange(meeting_rounds_[pair], rounds_) != rounds_) --awaited_;
  if (!program_.instance().protocol().actions[action].idle) last_busy_round_ = rounds_;
}

void Runner::run_action(int actor, int action) {
  Supervision::tick();
  const Rule& rule = program_.rule(action);
  machine_.arena.rewind({});
  machine_.actor = machine_.frame[0] = actor < size_ ? actor : actor - size_;
  machine_.messages = 0;
  rule.body(machine_);
  messages_ += machine_.messages;
  machine_.take_writes(writes_);
  if (!machine_.updates.empty()) check_races(actor);
  taken_.push_back({actor, action, writes_.size()});
  if (actor < size_) {
    ++moves_;
    awaited_ -= std::exchange(awaited_programs_[actor], 0);
  }
  if (rule.constraints.empty()) return;
  awaited_ -= static_cast<std::int64_t>(std::erase_if(
      awaited_constraints_[actor], [&](int constraint) { return rule.meets(constraint); }));
}

void Runner::check_conflicts() const {
  std::vector<Write> sorted = writes_;
  std::ranges::sort(sorted, {}, &Write::cell);
  const auto clash = [](const Write& a, const Write& b) {
    return a.cell == b.cell && a.stored != b.stored;
  };
  if (std::ranges::adjacent_find(sorted, clash) != sorted.end()) fail();
}

void Runner::check_races(int actor) {
  for (const auto [cell, stored] : std::exchange(machine_.updates, {})) {
    if (stored != machine_.state[cell] && updaters_.try_emplace(cell, actor).first->second != actor)
      fail();
  }
}

Step Runner::plain_step() const {
  Step step;
  for (const Taken& taken : taken_)
    step.push_back({program_.layout().index(taken.actor % size_), taken.action});
  std::ranges::sort(
      step, {}, [&](const Move& move) { return actor_of(program_.instance().protocol(), move); });
  return step;
}

void Runner::step() {
  assert(can_step() && awaited_ >= 0);
  try {
    if (awaited_ == 0) begin_round();
    taken_.clear();
    writes_.clear();
    updaters_.clear();
    const std::int64_t moves_before = moves_;
    if (meeting_rounds_.empty()) {
      for (const int actor : scheduler_.choose(machine_.random))
        run_action(actor, choose_action(actor));
    } else {
      meet();
    }
    if (may_conflict_ && taken_.size() > 1) check_conflicts();
    steps_ += moves_ > moves_before ? 1 : 0;
    actions_taken_ += std::ssize(taken_);
    assert(steps_ <= moves_ && moves_ <= actions_taken_);
    if (!sampler_.channels().empty()) sampler_.channels().complete(machine_, completed_ = writes_);
    for (const Write& write : effects()) machine_.commit(write);
    for (const int actor : machine_.stale_actors) refresh(actor);
    machine_.stale_actors.clear();
    if (pairs_ > 0 && moves_ == moves_before && program_.instance().faults().is_crashed)
      find_pairs_that_meet();
    machine_.enabled_programs = static_cast<int>(scheduler_.programs().size());
  } catch (const EvaluationFailed&) {
    sampler_.report_error(machine_, Sampler::in_steps);
  }
}

}  // namespace settle::sampling
