// What --stats shows: the cost of each phase of a check, and the planner's decisions.
#pragma once

#include <string>

#include "specs/report.h"
#include "tools/formats/text/style.h"

namespace settle {

std::string text_statistics(const Report& report, Style style);

}  // namespace settle
