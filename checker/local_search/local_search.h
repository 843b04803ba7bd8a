// Local search over executions, for one claim or measure. It alters the start, the schedule or the
// strategy of its current run, keeps the result unless that is worse, and begins anew when stuck.
#pragma once

#include <optional>
#include <span>

#include "checker/local_search/run.h"
#include "checker/runtime/context.h"

namespace settle::hunting {

struct ScoredRun {
  const Objective* objective = nullptr;
  Run run;

  // A run that meets its objective is best, and then the shorter; otherwise the higher score.
  bool beats(const ScoredRun& other) const;
  Trace trace(const SimulationModel& simulated) const;
};

class LocalSearch {
 public:
  // No run has more than `longest` steps.
  LocalSearch(const SearchSpace& space, std::span<const Objective> objectives, std::size_t longest,
              std::uint64_t seed);

  // Begins new runs until one meets its objective, or `work()` has reached `target`. A run under
  // way is cut short only when this call has done `budget` operations. What it finds does not
  // depend on other searches. Polls the context.
  void improve(std::uint64_t target, std::uint64_t budget, const Context& context);

  const std::optional<ScoredRun>& best() const { return best_; }
  std::uint64_t runs() const { return runs_; }
  std::uint64_t work() const { return work_; }

 private:
  // All that decides a run.
  struct Candidate {
    const Objective* objective = nullptr;
    Start start;
    Schedule schedule;
    Strategy strategy;
    std::size_t horizon = 0;
  };

  Strategy draw_strategy(const Objective& objective);
  std::optional<Candidate> fresh_candidate(Simulator& simulator);
  std::optional<Candidate> altered_candidate(Simulator& simulator);
  bool alter_start(Candidate& candidate, Simulator& simulator);
  void alter_schedule(Candidate& candidate);

  const SimulationModel& simulated_;
  const Starts& starts_;
  std::span<const Objective> objectives_;
  Random random_;
  std::size_t longest_;  // of any run
  std::optional<Candidate> candidate_;
  Run run_;                   // of that candidate
  std::size_t patience_ = 0;  // after this many runs without a gain, it restarts
  std::int64_t peak_ = 0;     // the best score since the last restart
  std::size_t runs_without_gain_ = 0;
  Digits last_end_;  // where the last run ended
  std::optional<ScoredRun> best_;
  std::uint64_t runs_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace settle::hunting
