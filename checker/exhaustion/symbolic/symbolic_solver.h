// The cases of a question on decision diagrams.
#pragma once

#include <memory>

#include "checker/exhaustion/answers/solver.h"
#include "checker/exhaustion/symbolic/symbolic_wait.h"

namespace settle::engine {

// The planner must have no objection to the question. Its cases throw DiagramTable::TooLarge once
// the budget of the space is used up, and BeyondDiagrams.
std::unique_ptr<Solver> symbolic_solver(SymbolicStructure& structure);

}  // namespace settle::engine
