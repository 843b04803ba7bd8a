// One trace as a file. A figure for a paper has a small picture of the network for each
// configuration.
#pragma once

#include <string>
#include <vector>

#include "tools/formats/export/panels.h"
#include "tools/formats/text/words.h"

namespace settle {

// Unless `full`, the middle of a long trace is left out. Each fact becomes a comment.
std::string tikz_figure(const Instance& instance, const ShownAnswer& shown,
                        const std::vector<Row>& facts, bool full);
std::string dot_figure(const Instance& instance, const ShownAnswer& shown,
                       const std::vector<Row>& facts, bool full);

// In the Informal Trace Format of Apalache and Quint (Apalache's ADR-015).
std::string itf_trace(const Instance& instance, const ShownAnswer& shown);

}  // namespace settle
