// Proofs about a transient or a link fault whose pasts are too many to search. See
// FaultEncoding::awaits_search.
//
// Such an instance has only some of the real starts, so it can refute a claim but prove none. This
// engine goes the other way. It proves what invariants it can of the protocol without faults, and
// lets the fault strike every legitimate configuration that meets them. That gives all real starts
// and perhaps more, so it can prove a claim but refute none.
#pragma once

#include "checker/driver/engine.h"

namespace settle {

inline constexpr const char* pasts_are_unknown =
    "The legitimate configurations that the fault can strike are too many to search. No "
    "counterexample was found where it strikes an initial one, and no proof that covers them all. "
    "If some are out of reach, say why in a property of the form `always ...`, or let `settle "
    "check` "
    "search longer.";

// Answers the request on an instance that awaits no search.
using Prover = Report (*)(const Instance&, const Request&, Context&);

Turn proofs_for_every_past(Prover prove);

}  // namespace settle
