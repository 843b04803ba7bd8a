// The reference checker for a ModelSystem: the definitions of the manual, on its stored graph.
#pragma once

#include <cstddef>

#include "specs/report.h"
#include "tests/reference/model_system.h"

namespace settle::reference {

// Counts the configurations, and answers each claim and each measure of a worst case or a radius,
// or of chance under the uniform scheduler. Any other measure is unknown. Claims have no `from`,
// and only `eventually` has a bound. Throws HasError, and TooLarge past about `max_arcs` steps.
Report check(const ModelSystem& system, std::size_t max_arcs);

}  // namespace settle::reference
