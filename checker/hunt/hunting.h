// The hunt as an engine. It takes all its questions at once, and shares its work between them.
#pragma once

#include "checker/driver/engine.h"

namespace settle {

// With the effort and the seed of the request.
Turn hunting_alone();
// For a proof: each claim gets a short hunt of its own, with this effort. A counterexample of
// hundreds of steps is past the solver, and often easy to run into.
Turn short_hunts(double effort);

}  // namespace settle
