// The search that a transient or a link fault may need before any claim is checked: which
// legitimate configurations does `initial` lead to without faults? See
// FaultEncoding::awaits_search.
#pragma once

#include <cstdint>
#include <optional>

#include "checker/runtime/context.h"
#include "core/semantics/rewrite/pasts.h"

namespace settle {

enum class PastSearch {
  whole,  // it throws Unfinished at a limit
  quick,  // it gives up after a fraction of a second's work, and the instance then awaits a search
          // still
};

// The instance in which the fault strikes all of them. Throws Error for an error in the model
// before the fault, and for a link whose earlier graph has no such configuration.
Instance with_pasts_searched(const Instance& instance, PastSearch search, const Context& context);

// The legitimate configurations that `initial` leads to in one past, which has no faults. There is
// no list if a quick search gives up, or finds more than `most`.
std::optional<ConfigurationList> configurations_to_strike(const Instance& past, std::uint64_t most);

}  // namespace settle
