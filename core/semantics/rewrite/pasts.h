// The instances in whose legitimate configurations a transient or a link fault may strike.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/semantics/instance.h"

namespace settle {

// Their copies are still to be found. Throws Unsuitable if no link can have changed.
std::vector<Past> pasts_of(const Instance& declared);
Unsuitable no_link_can_have_changed(const Faults& faults);

// The parts of that, for one past at a time.

// The protocol without faults, and with its parameters fixed at their values in the instance.
std::shared_ptr<const Protocol> protocol_before_the_fault(const Protocol& declared,
                                                          const Instance& instance);
// Whether that protocol can run only on a ring or a path.
bool needs_orientation(Protocol protocol);
// The network before the link came or went, if that is connected and as oriented as it must be.
std::optional<Network> network_before(const Network& network, Link link, bool is_oriented);

// The error of a link fault whose past has no legitimate configuration that can be reached.
Error nothing_to_strike(const Instance& instance, const Past& past);

// The instance in which a fault also strikes these configurations, and which awaits no search.
// There is a list for each past, and a configuration is given by the digits of that past's cells.
using ConfigurationList = std::vector<std::vector<std::int64_t>>;
Instance striking_also(const Instance& instance, std::vector<ConfigurationList> configurations);
// The same for every legitimate configuration that meets the conditions, reached or not.
Instance striking_all(const Instance& instance, const std::vector<ExprPtr>& conditions);

}  // namespace settle
