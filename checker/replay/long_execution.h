// Confirms an execution that is too long, or on too large a network, to hold all its states.
#pragma once

#include "core/base/daemon.h"
#include "core/semantics/delta_path.h"

namespace settle {

// Confirms that the start is initial and that each step is legal, with two states in memory. The
// values of the path must be in their types, and its moves must exist. Throws Rejected.
void confirm_long_execution(const Instance& instance, const Daemon& daemon, const DeltaPath& path);

}  // namespace settle
