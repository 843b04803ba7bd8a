// What the last configuration or step of an execution looks like if the execution violates a claim.
// It is made of expressions and not of terms, for networks that are too large for a Model.
#pragma once

#include <optional>

#include "core/language/protocol.h"

namespace settle {

// The expressions have the claim's `forall` prefixes as their locals, and leave out its `from`.
struct LocalViolation {
  ExprPtr last;    // holds in the last configuration
  ExprPtr before;  // unless it is empty, it holds in the configuration before that
  // Nothing is enabled in the last configuration. Such an execution may still have met the claim's
  // target on its way, which the replayer then finds.
  bool must_end = false;
};

// There is none for a witness, or for a claim with a predicate on steps. See query.cpp.
std::optional<LocalViolation> local_violation_of(const Claim& claim);

}  // namespace settle
