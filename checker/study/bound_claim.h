// The text of a claim that bounds a measure, or that gives a claim with `within` another bound.
#pragma once

#include <optional>
#include <string>

#include "core/language/protocol.h"

namespace settle {

// Each gives what follows `property NAME:`. There is no claim about a mean or a probability, nor
// about some other kinds of measure.
std::optional<std::string> claim_with_bound(const Measure& measure, const std::string& bound);
std::string claim_with_bound(const Claim& claim, const std::string& bound);

}  // namespace settle
