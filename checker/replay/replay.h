// The second opinion on every trace. It runs on the plain evaluator, and never on the engine.
#pragma once

#include <string>

#include "core/semantics/delta_path.h"
#include "specs/report.h"

namespace settle {

// A trace does not show what it is said to show. The message names the step.
class Rejected : public Error {
 public:
  using Error::Error;
};

// Confirms the start, each step, the daemon and its bound, the fairness of a loop or trap, and that
// the trace shows the result. Throws Rejected. `result.trace` must be there.
void confirm(const Instance& instance, const Daemon& daemon, const ClaimResult& result);
void confirm(const Instance& instance, const Daemon& daemon, const MeasureResult& result);

// For an execution that is too long, or on too large a network, to hold all its states. Confirms
// that the start is initial and that each step is legal, with two states in memory. The values of
// the path must be in their types, and its moves must exist. Throws Rejected.
void confirm_long_execution(const Instance& instance, const Daemon& daemon, const DeltaPath& path);

// A sentence or two on what a confirmed trace shows: the claim's own `explain` text if it has one.
std::string explain(const Instance& instance, const Daemon& daemon, const ClaimResult& result);
std::string explain(const Instance& instance, const Daemon& daemon, const MeasureResult& result);

// Whether the expression has a nested `always` or `possibly`, also through a definition.
bool has_nested_claim(const Protocol& protocol, const Expr& expr);

// Whether an adversary has crashes or Byzantine steps to take, also under the uniform scheduler.
bool has_adversary_of_faults(const Instance& instance, const Scope& scope);

}  // namespace settle
