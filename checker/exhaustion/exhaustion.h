// The engine that goes through all reachable configurations of one network. It answers every claim
// and measure, and the census.
#pragma once

#include "checker/driver/engine.h"
#include "checker/exhaustion/cost_estimate.h"

namespace settle {

// However long it takes.
Turn exhaustion();
// Only if the effort of the request pays for it. It then counts nothing, and names its method.
Turn exhaustion(const ExhaustionCost& cost);

}  // namespace settle
