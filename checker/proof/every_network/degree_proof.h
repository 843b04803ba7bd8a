// The engine that proves a claim for all connected networks of a bounded degree at once, of any
// size and with any ids, root and ports. It refutes nothing.
#pragma once

#include "checker/driver/engine.h"

namespace settle {

Turn neighborhoods_of_every_network();

// For the `every step` claims on one network. This proof lets a process pass part of its change in
// a sum to its neighbours, which the one by local sums does not.
Turn neighborhoods_of_one_network();

// Adds to a claim that fails the bound that an attempt to prove it has found, if there is one.
void note_bound(ClaimResult& failed, const ClaimResult& attempt);

}  // namespace settle
