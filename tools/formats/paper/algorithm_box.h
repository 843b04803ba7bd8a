// A protocol as the algorithm box of a paper.
#pragma once

#include <string>

#include "core/language/protocol.h"

namespace settle {

// LaTeX to \input. It has the variables and the rules, with the macros and the parameters that they
// use. Imports, overrides and compositions are applied, so it shows what the engines run.
std::string algorithm_box(const Protocol& protocol);

}  // namespace settle
