// A trace in the Informal Trace Format of Apalache and Quint (Apalache's ADR-015).
#pragma once

#include <string>

#include "tools/formats/export/panels.h"

namespace settle {

std::string itf_trace(const Instance& instance, const ShownAnswer& shown);

}  // namespace settle
