// Instantiates quantifiers and axioms on the processes that are near the subjects of a question.
//
// What comes out has no quantifier, so a solver decides it quickly, and either way. Each instance
// is a consequence of the definitions. So formulas that contradict their instances are
// contradictory, but a model of the instances need not be part of any network.
#pragma once

#include <cstddef>
#include <optional>

#include "checker/proof/logic/formula.h"

namespace settle::logic {

struct Grounding {
  Terms instances;
  Terms processes;  // on which the quantifiers are instantiated
};

// At a reach of 0 the axioms, and so the steps, are stated for the subjects alone, and their
// neighbours are only looked at. At 1 the steps of those neighbours are stated too. At 2 the
// neighbours of the neighbours are looked at, and at 3 their steps are stated.
// Beyond that, the quantifiers are left to the solver, which may then fail to answer.
inline constexpr int unlimited_reach = 4;
// This is as 2, but a statement about all pairs of processes is only true or false. That is enough
// to put lemmas together.
inline constexpr int outline_reach = -1;

// The `roots` will be asserted. It gives up if their instances take more than `most_nodes`.
std::optional<Grounding> ground(Formulas& formulas, const Terms& roots, int reach,
                                std::size_t most_nodes);

}  // namespace settle::logic
