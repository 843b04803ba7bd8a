// Which of the models beyond plain shared memory a protocol is written in.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/protocol.h"

namespace settle {

const char* name_of(FaultKind kind);
std::optional<FaultKind> parse_fault_kind(std::string_view word);
std::string describe(const Faults& faults);  // such as "transient:1"

// Whether a Byzantine process has a copy of its variables for each neighbour. Under the other
// daemons it needs none, since it can change its variables between two readers.
bool has_faces(const Faults& faults, DaemonKind daemon);
bool is_population(const Protocol& protocol);
bool has_channels(const Protocol& protocol);
bool has_blocking_channels(const Protocol& protocol);

// What makes the protocol under this daemon more than plain actions in shared memory, such as
// "channels". It is null if nothing does.
const char* model_extension(const Protocol& protocol, const Daemon& daemon);

// The conjuncts of `initial`, by the side of a transient or a link fault that each speaks of. The
// first value of a ghost is on both sides.
struct InitialAroundFault {
  std::vector<ExprPtr> before;
  std::vector<ExprPtr> after;
};
InitialAroundFault initial_around_fault(const Protocol& protocol);

}  // namespace settle
