// Why a proof for every network has failed, in the words of the protocol.
#pragma once

#include <string>

#include "checker/proof/theorem/question.h"

namespace settle::logic {

// Shows the few processes on which the solver finds the goal of the question possible.
std::string describe_defeat(const Argument& argument, const Question& question,
                            const Context& context);

}  // namespace settle::logic
