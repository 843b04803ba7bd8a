// Why an answer is unknown, in words.
#pragma once

#include <string>

#include "checker/proof/search/induction.h"

namespace settle::sat {

inline constexpr const char* effort_is_spent =
    "The solver found neither a proof nor a counterexample. A greater effort may help.";

// A line for each mover and for each of its neighbours, which leaves out the rest of the network.
std::string describe_step(const Instance& instance, const Path& step);

// Explains an open finding. `target` names what was looked for, such as "a counterexample".
std::string why_open(const Instance& instance, const Finding& finding, const std::string& target);

}  // namespace settle::sat
