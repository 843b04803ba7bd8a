// The engine that looks for a counterexample to a claim about every network, by exhausting small
// networks, smallest first. It proves nothing.
#pragma once

#include <memory>

#include "checker/driver/engine.h"

namespace settle {

// Those of up to three processes, if that is quick. It meets the errors which compiling finds, and
// refutes most false claims at once. A claim that is vacuous on all of them gets a warning.
Turn smallest_networks(const std::shared_ptr<const Protocol>& protocol);

// Some more, so that no long search for a proof is spent on a false lemma or claim.
Turn small_networks_before_lemmas(const std::shared_ptr<const Protocol>& protocol);

// As many as the effort pays for.
Turn small_networks(const std::shared_ptr<const Protocol>& protocol);

}  // namespace settle
