// What the liveness lemmas promise: a moment with the lemma's target, if some moment has its
// trigger.
#pragma once

#include "checker/proof/theorem/premises.h"

namespace settle::logic {

// In a wait that never ends, or in its limit. A prefix of a lemma is tried with these processes.
void add_promised_moments(Premises& premises, const Terms& processes);

// From the start of the claim's wait on. Each promised moment is the first that has the lemma's
// target, and comes no later than the lemma's bound allows. Lemmas without a bound are left out.
void add_timed_moments(Premises& premises);
// The time from the start of the wait, in the unit of the claim.
Formula time_of(Premises& premises, Moment moment);

}  // namespace settle::logic
