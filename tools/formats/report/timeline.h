// The enabled moves and the ends of rounds along an execution, for display.
#pragma once

#include <cstddef>
#include <vector>

#include "core/semantics/trace.h"

namespace settle {

struct Timeline {
  std::vector<std::vector<Move>> enabled;  // in each state
  std::vector<std::size_t> round_ends;     // the states in which a round is complete
  int open_round = 0;  // the number of the round that is under way at the end, if one is
};

Timeline timeline_of(const Instance& instance, const Path& path, bool with_environment);

}  // namespace settle
