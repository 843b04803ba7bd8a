// Steps on the plain evaluator, for `simulate` and `explore`: those that a script asks for, and
// random ones. `enabled` is always what enabled_moves gives for the configuration.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "checker/daemon/scenario.h"
#include "checker/daemon/uniform_scheduler.h"
#include "core/semantics/actions.h"

namespace settle {

// A move, with its `any` choices and its coins decided.
struct ChosenMove {
  Move move;
  Writes writes;
};

using ChosenStep = std::vector<ChosenMove>;

// A step and where it leads. With an empty step, the configuration was set by hand.
struct Transition {
  Step step;
  Configuration after;
};

Transition transition_of(const Instance& instance, const Configuration& from, ChosenStep chosen);

class StepChooser {
 public:
  // Words the error for a cue that cannot be followed.
  using Refusal = std::function<Error(const std::string& cause, const Cue& cue)>;

  StepChooser(const Instance& instance, const Daemon& daemon, Random random)
      : instance_(instance), scheduler_(daemon, instance.network()), random_(random) {}

  // The caller must check that the daemon allows the step as a whole. `drawn`, unless it is null,
  // gets the processes for which the cues left a choice.
  ChosenStep cued(const Configuration& from, const std::vector<Move>& enabled,
                  const std::vector<Cue>& cues, const Refusal& refusal,
                  std::vector<Process>* drawn = nullptr);
  // A step of the uniform scheduler. Something must be enabled.
  ChosenStep random(const Configuration& from, const std::vector<Move>& enabled);

  // The daemon's bound depends on the execution so far. So each step that does not come from
  // `random` must be recorded, and `restart` must come before another execution.
  void record(const std::vector<Move>& enabled, const Step& step);
  void restart() { scheduler_.reset(); }

 private:
  using WeightedMoves = std::vector<std::pair<ChosenMove, double>>;

  int actor_number(const Move& move) const;
  void tell_scheduler(const std::vector<Move>& enabled);
  bool is_meant(const Cue& cue, const Configuration& from, const Move& move) const;
  ChosenMove draw(const WeightedMoves& outcomes);

  const Instance& instance_;
  UniformScheduler scheduler_;
  Random random_;
};

}  // namespace settle
