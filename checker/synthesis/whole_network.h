// Puts a tiny network into the formula whole, with every step that some candidate may have.
//
// That covers errors, the claims about single configurations and steps, the bounds on steps and on
// moves, executions that end too early, and targets that must stay within reach. It may leave out
// any of it, since the checker has the last word on a candidate. What it adds is true of every
// solution.
#pragma once

#include <cstdint>

#include "checker/synthesis/compiled_network.h"
#include "checker/synthesis/residuals.h"

namespace settle::synthesis {

// It adds nothing if the network has more configurations than these, or more steps than are left.
void add_whole_network(const CompiledNetwork& network, Formula& formula, Residuals& residuals,
                       std::size_t most_configurations, std::int64_t& steps_left);

}  // namespace settle::synthesis
