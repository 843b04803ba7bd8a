// One random execution with all its steps, for `simulate` and for showing a run of `sample`.
#pragma once

#include <optional>
#include <vector>

#include "checker/daemon/step_chooser.h"
#include "core/semantics/delta_path.h"

namespace settle {

struct Walk {
  static constexpr std::size_t max_moves = 10'000'000;

  DeltaPath path;
  std::vector<ChosenStep> chosen;  // what each mover wrote, if that was asked for
  bool start_is_uniform = true;
  std::optional<Unfinished> stopped;
};

// It ignores the script of the scenario. The plain evaluator has confirmed the start and each move.
// Throws Error, which may be sampling::Unsupported, and Unfinished if it is stopped before it has a
// start.
Walk walk(const Instance& instance, const Daemon& daemon, const Scenario& scenario,
          bool keep_chosen);

}  // namespace settle
