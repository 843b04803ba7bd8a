// Proves claims for every network, from the protocol's own lemmas.
#pragma once

#include "checker/driver/engine.h"

namespace settle {

// Many claims need no lemma, and this spares them the time of proving those. It must run first.
Turn theorems_without_lemmas();
// It takes the lemmas first, in order. Each proof may use those that are proved by then.
Turn theorems();

}  // namespace settle
