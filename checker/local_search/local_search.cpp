#include "checker/local_search/local_search.h"

#include <algorithm>
#include <cassert>

#include "checker/local_search/tuning.h"

namespace settle::hunting {

bool ScoredRun::beats(const ScoredRun& other) const {
  if (run.meets_objective != other.run.meets_objective) return run.meets_objective;
  return run.meets_objective ? run.schedule.size() < other.run.schedule.size()
                             : run.score > other.run.score;
}

Trace ScoredRun::trace(const SimulationModel& simulated) const {
  Simulator simulator(simulated);
  Trace trace;
  if (!run.start.approach.empty())
    trace.approach = simulator.path(run.start.origin, run.start.approach, true);
  static_cast<Path&>(trace) =
      simulator.path(run.start.first, run.schedule, objective->query.environment);
  trace.loop = run.loop;
  trace.pumped = run.pumped;
  trace.bindings = objective->query.bindings;
  trace.focus = run.focus;
  return trace;
}

LocalSearch::LocalSearch(const SearchSpace& space, std::span<const Objective> objectives,
                         std::size_t longest, std::uint64_t seed)
    : simulated_(space.simulated),
      starts_(space.starts),
      objectives_(objectives),
      random_(seed),
      longest_(longest) {
  assert(!objectives.empty());
}

void LocalSearch::improve(std::uint64_t target, std::uint64_t budget, const Context& context) {
  if (work_ >= target) return;
  Simulator simulator(simulated_, budget);
  while (work_ + simulator.work() < target && !simulator.is_exhausted() &&
         !(best_ && best_->run.meets_objective)) {
    context.poll();
    simulator.charge(tuning::run_work);
    if (runs_without_gain_++ >= patience_) candidate_.reset();
    std::optional<Candidate> candidate =
        candidate_ ? altered_candidate(simulator) : fresh_candidate(simulator);
    if (!candidate) continue;
    ScoredRun find{candidate->objective,
                   play(*candidate->objective, candidate->start, candidate->schedule,
                        &candidate->strategy, candidate->horizon, simulator)};
    assert(find.run.schedule.size() <= longest_);
    ++runs_;
    if (!candidate->objective->unit) last_end_ = simulator.digits();
    if (!best_ || find.beats(*best_)) best_ = find;
    if (!candidate_ || find.run.score > peak_) {
      peak_ = find.run.score;
      runs_without_gain_ = 0;
    }
    // Now and then a small loss is kept, to leave a local maximum.
    const bool tolerated = candidate->objective->unit &&
                           find.run.score >= run_.score - 1 - run_.score / tuning::loss_divisor &&
                           random_.chance(tuning::accept_loss);
    if (!candidate_ || find.run.score >= run_.score || tolerated) {
      candidate_ = std::move(candidate);
      run_ = std::move(find.run);
    }
  }
  work_ += simulator.work();
}

Strategy LocalSearch::draw_strategy(const Objective& objective) {
  return Strategy::draw(objective, simulated_.instance().network().size(), random_);
}

// The time to the next restart and the length of the runs are drawn with a heavy tail: mostly
// short, and now and then long, since either may be what finds the answer.
std::optional<LocalSearch::Candidate> LocalSearch::fresh_candidate(Simulator& simulator) {
  const Objective& objective = objectives_[random_.below(objectives_.size())];
  std::optional<Start> start = starts_.draw(objective, last_end_, simulator, random_);
  if (!start) return std::nullopt;
  const std::size_t actors = simulated_.costs.size();
  patience_ = objective.unit
                  ? random_.doubled(tuning::measure_patience * start->first.size(),
                                    tuning::more_measure_patience, tuning::most_measure_patience)
                  : random_.doubled(tuning::claim_patience, tuning::more_claim_patience,
                                    tuning::most_claim_patience);
  const bool one_step_will_do = starts_.unrestricted() && !objective.wants_loop() &&
                                !objective.unit && objective.shape != Objective::Shape::deadlock;
  const bool ends_itself =
      objective.unit && objective.shape == Objective::Shape::avoid && objective.from_first_state;
  const std::size_t settling =
      (starts_.unrestricted() ? tuning::free_horizon : tuning::narrow_horizon) * (actors + 2);
  const std::size_t horizon =
      ends_itself ? longest_
                  : random_.doubled(one_step_will_do ? tuning::short_horizon : settling,
                                    tuning::longer_horizon, longest_);
  return Candidate{&objective, std::move(*start), {}, draw_strategy(objective), horizon};
}

std::optional<LocalSearch::Candidate> LocalSearch::altered_candidate(Simulator& simulator) {
  Candidate candidate = *candidate_;
  // A large network may need longer to close its loop than a run was given.
  const bool cut_short =
      candidate.objective->wants_loop() && run_.schedule.size() == candidate.horizon;
  if (cut_short && !candidate.strategy.redraws && candidate.horizon < longest_ &&
      random_.chance(tuning::extend_run)) {
    candidate.horizon = std::min(tuning::extension * candidate.horizon, longest_);
    return candidate;
  }
  candidate.schedule.clear();
  switch (random_.below(6)) {
    case 2:  // the same schedule from another start
      candidate.schedule = run_.schedule;
      [[fallthrough]];
    case 0:  // the same daemon from another start
    case 1:
      if (!alter_start(candidate, simulator)) return std::nullopt;
      break;
    case 3:
      candidate.schedule = run_.schedule;
      alter_schedule(candidate);
      break;
    case 4:  // another daemon from some point on
      candidate.schedule.assign(
          run_.schedule.begin(),
          run_.schedule.begin() + random_.below(std::ssize(run_.schedule) + 1));
      [[fallthrough]];
    default:
      candidate.strategy = draw_strategy(*candidate.objective);
  }
  return candidate;
}

// Where a schedule is kept, the process that changed may move first, in the hope that it comes back
// to the old start one step later.
bool LocalSearch::alter_start(Candidate& candidate, Simulator& simulator) {
  Digits& digits = candidate.start.first;
  if (digits.empty() || !candidate.start.approach.empty()) return false;
  std::size_t cell = 0;
  do {
    cell = random_.below(digits.size());
    starts_.mutate(digits, cell, random_);
  } while (random_.chance(tuning::another_mutation));
  const Process owner = simulated_.instance().cells()[cell].owner;
  if (!candidate.schedule.empty() && owner != no_process &&
      random_.chance(tuning::mutant_moves_first)) {
    candidate.schedule.insert(candidate.schedule.begin(),
                              RecordedStep{{.actor = simulated_.model.position_of({owner})}});
  }
  return simulator.holds(candidate.objective->start_condition, digits);
}

// Adds a move, postpones a step, or splits one.
void LocalSearch::alter_schedule(Candidate& candidate) {
  Schedule& schedule = candidate.schedule;
  const auto place = schedule.begin() + random_.below(std::ssize(schedule) + 1);
  if (place == schedule.end() || random_.chance(tuning::insert_move)) {
    schedule.insert(
        place, RecordedStep{{.actor = random_.below(static_cast<int>(simulated_.costs.size()))}});
    return;
  }
  random_.shuffle(*place);
  RecordedStep taken{place->back()};
  place->pop_back();
  const auto later =
      place + 1 +
      random_.below(std::min<std::ptrdiff_t>(schedule.end() - place, random_.one_of({1, 4, 64})));
  schedule.insert(later, std::move(taken));
}

}  // namespace settle::hunting
