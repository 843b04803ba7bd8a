// Instantiates quantifiers and axioms on the processes that are near the subjects of a question.
//
// What comes out has no quantifier, so a solver decides it quickly, and either way. Each instance is
// a consequence of the definitions. So formulas that contradict their instances are contradictory,
// but a model of the instances need not be part of any network.
#pragma once

#include <cstddef>
#include <optional>

#include "checker/proof/logic/formula.h"

namespace settle::logic {

struct Grounding {
  Terms instances;
  Terms processes;  // on which the quantifiers are instantiated
};

// The `roots` will be asserted. A quantifier is instantiated on a term if their depths add up to
// `reach` at most. It gives up if that takes more than `most_nodes`.
std::optional<Grounding> ground(Formulas& formulas, const Terms& roots,
                                int reach, std::size_t most_nodes);

}  // namespace settle::logic
