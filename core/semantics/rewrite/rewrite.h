// Rewrites the models beyond shared memory to plain variables and actions, on one network. So the
// engines and the plain evaluator get each of them without knowing it.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/semantics/instance.h"

namespace settle {

// The instance has the protocol as it was declared, and `protocol` starts as a copy of that. Throws
// Error for a daemon under which its model has no meaning.
FaultEncoding rewrite(const Instance& declared, Protocol& protocol);

// The steps of that, in their order.

// Gives each family its members, each pair of a population its idle meeting, and the actions their
// fairness groups.
void expand_families(const Instance& declared, Protocol& protocol);
FaultEncoding add_faults(const Instance& declared, Protocol& protocol);
// The part of that for Byzantine faults, once `encoding` says who is faulty.
void add_byzantine_processes(const Instance& declared, Protocol& protocol, FaultEncoding& encoding);
// Turns each `send` and `receive` into assignments, and adds the actions that lose messages.
void implement_channels(const Instance& declared, Protocol& protocol, const FaultEncoding& faults);

// These serve the rewritten instance while it lays out its cells.

// The cells of `before(x)` at one owner. They can hold the value of x in each of the pasts.
std::map<std::optional<Value>, Domain> layout_of_copy(const std::vector<Past>& pasts, int variable,
                                                      Process owner);
std::vector<int> find_copies(const Instance& instance, const Instance& past);
std::vector<SharedChannel> find_shared_channels(const Instance& instance);

}  // namespace settle
