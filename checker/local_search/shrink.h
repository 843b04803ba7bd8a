// Makes a run that meets its objective as small as the budget of the simulator allows.
#pragma once

#include "checker/local_search/run.h"

namespace settle::hunting {

// Starts later, leaves out steps, processes and moves, and makes the first state plainer.
Run shrink(const Objective& objective, Run run, Simulator& simulator);

}  // namespace settle::hunting
