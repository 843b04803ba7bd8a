// Memory or a thread that the system refuses where no exception can report it: inside GMP, in a
// destructor, or on a thread of TBB. That thread can only wait, while a watchdog reports the run.
#pragma once

#include "core/base/error.h"

namespace settle {

// From now on such a refusal does not abort the process. This also sets some memory aside.
void catch_fatal_refusals();
// What a thread is waiting on, or null.
const Unfinished* fatal_refusal();
// Gives back the memory that was set aside, so that a report can be written.
void release_spare_memory();

}  // namespace settle
