// The engine that goes through all reachable configurations of one network. It answers every claim
// and measure, and the census.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "checker/driver/engine.h"

namespace settle {

namespace engine {
class Planner;

// The number of reachable configurations, unless there are more than `most`. It is 0 if an
// evaluation error comes first, which would end a check too.
std::optional<std::uint64_t> count_reachable(Planner& planner, std::uint64_t most);
}  // namespace engine

struct ExhaustionCost {
  double effort = std::numeric_limits<double>::infinity();  // in the unit of Request::effort
  Store store = Store::automatic;
  bool lacks_memory = false;  // the configurations would not fit within the limit
  bool may_compile = true;    // it is false if listing the starts or the moves is out of reach
};

// For the hardest claim. It goes by the steps that a search without reductions would take, and is
// mostly too high. It does not depend on the threads. Throws as compiling does, and at the time
// limit.
ExhaustionCost estimate_exhaustion(const Instance& instance, const Request& request,
                                   const Context& context);

// However long it takes.
Turn exhaustion();
// Only if the effort of the request pays for it. It then counts nothing, and names its method.
Turn exhaustion(const ExhaustionCost& cost);
// The same on decision diagrams alone, whose cost no estimate can tell. They stop at this effort.
Turn exhaustion_on_diagrams(double effort);
// The same, but a true claim stays open, for an engine that gives a proof which can be read.
Turn refutation_on_diagrams(double effort);

}  // namespace settle
