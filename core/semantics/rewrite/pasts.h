// The instances in whose legitimate configurations a transient or a link fault may strike.
#pragma once

#include <cstdint>
#include <vector>

#include "core/semantics/instance.h"

namespace settle {

// Their copies are still to be found. Throws Unsuitable if no link can have changed.
std::vector<Past> pasts_of(const Instance& declared);

// The error of a link fault whose past has no legitimate configuration that can be reached.
Error nothing_to_strike(const Instance& instance, const Past& past);

// The instance in which a fault also strikes these configurations, and which awaits no search.
// There is a list for each past, and a configuration is given by the digits of that past's cells.
using ConfigurationList = std::vector<std::vector<std::int64_t>>;
Instance striking_also(const Instance& instance, std::vector<ConfigurationList> configurations);
// The same for every legitimate configuration that meets the conditions, reached or not.
Instance striking_all(const Instance& instance, const std::vector<ExprPtr>& conditions);

}  // namespace settle
