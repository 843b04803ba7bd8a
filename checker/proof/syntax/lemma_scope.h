// When a proof may use a lemma: only if the lemma's executions include those that it reasons about.
#pragma once

#include "core/language/protocol.h"
#include "specs/proof.h"

namespace settle::logic {

using Region = Proof::Region;

inline bool is_liveness(const Claim& claim) { return claim.q && claim.form != Form::unless; }

// Each execution through the region is the end of one that the lemma speaks of.
bool covers_executions(const Protocol& protocol, const Claim& lemma, const Claim& claim,
                       Region region);
// The lemma's executions may begin in any reachable configuration.
bool starts_anywhere(const Protocol& protocol, const Claim& lemma);
// Each wait of the claim begins where an execution of the lemma may, so both count the same rounds.
bool covers_starts(const Protocol& protocol, const Claim& lemma, const Claim& claim);

}  // namespace settle::logic
