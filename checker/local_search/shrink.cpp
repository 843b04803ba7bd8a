// Delta debugging of a run: each edit is kept if the run still meets its objective and is smaller.

#include <algorithm>
#include <cassert>
#include <tuple>

#include "checker/local_search/run.h"
#include "checker/local_search/tuning.h"

namespace settle::hunting {
namespace {

class Shrinker {
 public:
  Shrinker(const Objective& objective, Run run, Simulator& simulator)
      : objective_(objective), simulator_(simulator), run_(std::move(run)) {}

  Run shrink() && {
    try {
      for (Size before; before != size(run_) && has_time();) {
        before = size(run_);
        start_later();
        skip_far_stem();
        drop_actors();
        drop_steps();
        drop_moves();
        simplify_start();
      }
    } catch (const Unfinished&) {
      return std::move(run_);  // it still meets its objective; the caller notices the limit
    }
    return std::move(run_);
  }

 private:
  // The steps, the moves, and the cells that do not start with their default.
  using Size = std::tuple<std::size_t, std::size_t, std::size_t>;

  bool has_time() const { return !simulator_.is_exhausted(); }
  bool is_start(const Digits& first) { return simulator_.holds(objective_.start_condition, first); }

  std::int64_t default_digit(std::size_t cell) const {
    const Domain& domain = simulator_.instance().cells()[cell].domain;
    return domain.digit(Value()).value_or(0);  // none, or else the least value
  }

  Size size(const Run& run) const {
    std::size_t moves = 0;
    std::size_t unusual = 0;
    for (const RecordedStep& taken : run.schedule) moves += taken.size();
    for (std::size_t cell = 0; cell < run.start.first.size(); ++cell) {
      if (run.start.first[cell] != default_digit(cell)) ++unusual;
    }
    return {run.start.approach.size() + run.schedule.size(), moves, unusual};
  }

  // An altered loop may close only on a later pass, so the schedule's loop is played again.
  bool attempt(Start start, Schedule schedule, std::size_t skipped = 0) {
    if (!has_time()) return false;
    if (run_.loop) {
      const auto loop = static_cast<std::ptrdiff_t>(*run_.loop - std::min(*run_.loop, skipped));
      const Schedule pass(schedule.begin() + loop, schedule.end());
      for (int again = 0; again < 2; ++again)
        schedule.insert(schedule.end(), pass.begin(), pass.end());
    }
    simulator_.charge(tuning::copy_work_per_step * schedule.size());
    Run run =
        play(objective_, std::move(start), schedule, nullptr, run_.schedule.size(), simulator_);
    if (!run.meets_objective || size(run) >= size(run_)) return false;
    run_ = std::move(run);
    return true;
  }

  // An edit empties steps and erases none, so that the index of the loop stays right.
  template <class Edit>
  bool attempt_schedule(const Edit& edit) {
    if (!has_time()) return false;
    Schedule schedule = run_.schedule;
    edit(schedule);
    return attempt(run_.start, std::move(schedule));
  }

  void start_later() {
    std::vector<std::pair<std::size_t, Digits>> entries;
    simulator_.start(run_.start.first, objective_.query.environment);
    for (std::size_t state = 0; state <= run_.schedule.size(); ++state) {
      if (is_start(simulator_.digits())) entries.emplace_back(state, simulator_.digits());
      if (state < run_.schedule.size())
        simulator_.step(simulator_.closest_step(run_.schedule[state]));
    }
    for (auto entry = entries.rbegin(); entry != entries.rend() && has_time(); ++entry) {
      const std::size_t state = entry->first;
      if (run_.loop && state > *run_.loop) continue;
      const auto rest = run_.schedule.begin() + static_cast<std::ptrdiff_t>(state);
      if (attempt({entry->second}, Schedule(rest, run_.schedule.end()), state)) return;
    }
  }

  // Takes the processes that are far from the one that the claim speaks of out of the stem of the
  // lasso. They start with the values that they had where the loop begins.
  void skip_far_stem() {
    const Instance& instance = simulator_.instance();
    for (const Value& value : objective_.query.bindings) {
      if (value.kind() != Value::Kind::process) continue;
      for (int radius = 0; radius < tuning::stem_radii && has_time(); ++radius) {
        if (run_.loop.value_or(0) == 0 || !run_.start.approach.empty()) return;
        const auto far = [&](Process p) {
          return p == no_process || instance.network().distance(p, value.index()) > radius;
        };
        Schedule schedule = run_.schedule;
        simulator_.start(run_.start.first, objective_.query.environment);
        for (std::size_t step = 0; step < *run_.loop; ++step) {
          simulator_.step(simulator_.closest_step(schedule[step]));
          std::erase_if(schedule[step], [&](const RecordedMove& recorded) {
            return far(simulator_.model().actors()[recorded.actor].process);
          });
        }
        Digits first = run_.start.first;
        for (std::size_t cell = 0; cell < first.size(); ++cell) {
          if (far(instance.cells()[cell].owner)) first[cell] = simulator_.digits()[cell];
        }
        if (is_start(first)) attempt({std::move(first)}, std::move(schedule));
      }
    }
  }

  void drop_actors() {
    for (int actor = simulator_.actors(); actor-- > 0;) {
      attempt_schedule([&](Schedule& schedule) {
        for (RecordedStep& taken : schedule)
          std::erase_if(taken, [&](const RecordedMove& move) { return move.actor == actor; });
      });
    }
  }

  void drop_steps() {
    for (std::size_t length = run_.schedule.size() / 2; length > 0; length /= 2) {
      for (std::size_t at = 0; at + length <= run_.schedule.size() && has_time();) {
        const auto clear = [&](Schedule& schedule) {
          for (std::size_t i = at; i < at + length; ++i) schedule[i].clear();
        };
        if (!attempt_schedule(clear)) at += length;
      }
    }
  }

  void drop_moves() {
    for (std::size_t step = 0; step < run_.schedule.size(); ++step) {
      for (std::ptrdiff_t move = 0;
           step < run_.schedule.size() && move < std::ssize(run_.schedule[step]);) {
        if (!attempt_schedule(
                [&](Schedule& schedule) { schedule[step].erase(schedule[step].begin() + move); }))
          ++move;
      }
    }
  }

  void simplify_start() {
    for (std::size_t cell = 0; cell < run_.start.first.size() && run_.start.approach.empty();
         ++cell) {
      if (run_.start.first[cell] == default_digit(cell) || !has_time()) continue;
      Start start = run_.start;
      start.first[cell] = default_digit(cell);
      if (is_start(start.first)) attempt(std::move(start), run_.schedule);
    }
  }

  const Objective& objective_;
  Simulator& simulator_;
  Run run_;
};

}  // namespace

Run shrink(const Objective& objective, Run run, Simulator& simulator) {
  assert(run.meets_objective);
  return Shrinker(objective, std::move(run), simulator).shrink();
}

}  // namespace settle::hunting
