// The steps that a search may leave out, and the same steps in the form that blocks need.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/model/transitions.h"

namespace settle::engine {

// By default it leaves out nothing.
struct StepReduction {
  bool observes(const CompiledActor& actor) const {
    return !observed.empty() && actor.writes.intersects(observed);
  }

  // The cone of influence: only these actors move.
  std::optional<std::vector<int>> actors;
  // Serialization: a step is left out if it equals a sequence of smaller ones.
  bool serialized = false;
  // The movers that change one of these cells are not taken apart. It may have no bits at all.
  CellSet observed;
  // For the question whether some choice stays in a set, however the coins fall: a mover whose
  // coins may change nothing only moves alone.
  bool idle_movers_alone = false;
  // For a longest path: the step into the target may take more time than its parts up to there. It
  // then takes at most the time of all enabled programs together, which some step does take.
  bool loses_last_moves = false;
};

struct BlockSteps {
  std::shared_ptr<Diagrams> diagrams;
  std::vector<SymbolicTransition> transitions;
  int inner_level = 0;  // the first of those that a block spans
};

}  // namespace settle::engine
