// Memory or a thread that the system refuses. It counts as a limit, so the answer is unknown.
#pragma once

#include <exception>

#include "core/base/error.h"

namespace settle {

// Both exist from the start of the program, so that to name or copy one takes no memory.
const Unfinished& refused_memory();
const Unfinished& refused_thread();

// Which of the two an exception of the standard library or of TBB means, or null for neither.
const Unfinished* refusal_in(const std::exception_ptr& thrown);

}  // namespace settle
