// The search for violations and long executions on networks that are too large to exhaust. It plays
// single executions, so it needs no index of the configurations, and it proves nothing.
#pragma once

#include <cstdint>
#include <limits>

#include "checker/driver/engine.h"

namespace settle {

// Work is counted in operations, for the whole hunt: compiling, searching and shrinking.
struct Effort {
  static constexpr std::uint64_t usual = 2'000'000'000;
  static constexpr std::uint64_t endless = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t seed = 0;
  std::uint64_t work = usual;
  // Once a property has failed and no measure is open, how much work may pass with nothing found.
  std::uint64_t patience = endless;
};

// It takes a network of any size. No verdict is `holds`, and a measure is unbounded or a lower
// bound. The plain evaluator has confirmed every trace. Unless a limit stops it, the report depends
// on the effort alone, and not on the number of threads. Throws Error if it meets an error in the
// model.
Report hunt(const Instance& instance, const Request& request, const Effort& effort,
            Context& context);

// The hunt as an engine, with the effort and the seed of the request.
Turn hunting_alone();
// For a proof: each claim gets a short hunt of its own, with this effort. A counterexample of
// hundreds of steps is past the solver, and often easy to run into.
Turn short_hunts(double effort);

}  // namespace settle
