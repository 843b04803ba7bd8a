// What `sweep --fit` found, as text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "checker/study/conjecture.h"
#include "tools/formats/text/printable.h"

namespace settle {

std::string conjectures_text(const std::vector<Conjecture>& conjectures, Style style);
std::string conjectures_line(const std::vector<Conjecture>& conjectures);  // of JSON

}  // namespace settle
