// What the amount of a measure stands for.
#pragma once

#include <string>

#include "checker/request.h"

namespace settle {

// Whether its value is a worst case or a mean, and over what.
std::string meaning_of(const Measure& measure, Averaging averaging);
// Whether means are asked for, so that a reader must be told which numbers are worst cases.
bool has_means_in(const Protocol& protocol, const Request& request);

}  // namespace settle
