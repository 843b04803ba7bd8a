// Whether an execution can come to a configuration or a step of some kind.
//
// This is the k-induction of Sheeran, Singh and Stålmarck, "Checking safety properties using
// induction and a SAT-solver". For k = 0, 1, ... it asks two things of a path of k steps that meets
// a target at its end and not before. If one can begin at the start, it is a shortest example. If
// none without a repetition can begin anywhere, no longer example exists either. Where every
// configuration is a start, the two are the same question, and k = 0 decides.
//
// A proof ignores the daemon's bound, which only takes executions away. An example obeys it.
#pragma once

#include <optional>
#include <vector>

#include "checker/proof/search/stages.h"

namespace settle::sat {

struct Finding {
  enum class Kind { found, impossible, open };

  Kind kind = Kind::open;
  // If it is found: which target, and a trace that ends with it.
  std::size_t target = 0;
  Trace trace;
  // If it is impossible: whether the start of the executions had a part in the proof.
  bool by_induction = false;
  // If it is open: no path shorter than `searched` meets a target, and `obstacle` is a
  // counterexample to induction.
  int searched = 0;
  std::optional<Path> obstacle;
};

// Of any of the targets, in the last stage. It is open if `depth` steps or the budget are too few.
Finding find_target(Unrolling& unrolling, const Stages& stages, const std::vector<Target>& targets,
                    int depth);
// Looks only at the paths from the start that meet these conditions one after another. So it proves
// nothing, and what it finds need not be a shortest example.
Finding find_target_along(Unrolling& unrolling, const Stages& stages,
                          const std::vector<Target>& targets, const std::vector<Term>& route);

}  // namespace settle::sat
