// Answers a claim or a measure from the answers to its cases.
//
// A reduced structure gives the verdict. A counterexample is then looked for in the whole one: in
// all of it if it is small, and else only where the verdict was found.
#pragma once

#include "checker/exhaustion/structure/state_spaces.h"

namespace settle::engine {

// The caller fills in which claim or measure the result is for, and explains its trace.
ClaimResult answer_claim(StateSpaces& spaces, const Question& question,
                         std::vector<Warning>& warnings);
// If a limit stops it after it has proved some enclosure, it returns that and sets `stopped`.
MeasureResult answer_measure(StateSpaces& spaces, const Question& question, double precision,
                             std::optional<Unfinished>& stopped);

}  // namespace settle::engine
