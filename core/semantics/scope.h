// The values of a claim's `forall` prefixes, on one instance.
#pragma once

#include <vector>

#include "core/semantics/instance.h"

namespace settle {

// The values of the `forall` prefixes, for each case. Throws Error if there are too many.
std::vector<std::vector<Value>> cases_of(const Instance& instance, const Scope& scope);

}  // namespace settle
