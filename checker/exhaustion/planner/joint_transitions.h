// The steps of several movers that serialization has to keep, as transitions.
//
// Some movers of a step can go first if, after them, each of the others can still make the same
// move. The step then equals two smaller ones. So a step is needed only where every part of its
// movers disturbs one of the rest. Such a set can be grown from any member, by adding a mover that
// those so far disturb. This grows all of them on decision diagrams, and keeps each where no part
// of it can go first.
#pragma once

#include "core/model/transitions.h"

namespace settle::engine {

// `singles` are the transitions of the actors that take part. Movers that change one of the
// `observed` cells are never taken apart. Throws Diagrams::TooLarge.
std::vector<SymbolicTransition> joint_transitions(const Model& model, const Indexing& indexing,
                                                  Diagrams& diagrams,
                                                  const std::vector<SymbolicTransition>& singles,
                                                  const CellSet& observed);

}  // namespace settle::engine
