// The cases of a question on decision diagrams.
#pragma once

#include <memory>

#include "checker/exhaustion/answers/solver.h"
#include "checker/exhaustion/symbolic/symbolic_structure.h"

namespace settle::engine {

// Only the search has shown that the answer needs what diagrams cannot give.
struct BeyondDiagrams {
  const char* reason;
};

// The planner must have no objection to the question. Its cases throw DiagramTable::TooLarge once
// the budget of the space is used up, and BeyondDiagrams.
std::unique_ptr<Solver> symbolic_solver(SymbolicStructure& structure);

}  // namespace settle::engine
