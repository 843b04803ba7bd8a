// The static checks of a linked protocol. Each relies on those before it. It reports each mistake
// to the log, and throws Error past a limit.
#pragma once

#include <map>
#include <vector>

#include "core/language/error_log.h"
#include "core/language/protocol.h"

namespace settle {

// Expressions that only the linker uses. They are not in the Protocol, but must be well typed too.
struct LinkTimeExpressions {
  std::vector<ExprPtr> conditions;           // of imports and compositions
  std::map<int, ExprPtr> replaced_defaults;  // by parameter
};

// Only definitions marked `recursive` refer to themselves, and nothing expands past the limits.
// Whatever else is on a cycle is emptied, so that the later checks end.
void check_expansion(Protocol& protocol, ErrorLog& log);

// Turns each of these `E.name` into an item, if E is a tuple with a field of that name. It leaves
// all mistakes to check_types.
void find_tuple_fields(const Protocol& protocol, const LinkTimeExpressions& link_time,
                       const std::vector<std::shared_ptr<Expr>>& uses);

// Each expression reads only what its place allows: the configuration, ghosts, the step, or what
// only specifications know.
void check_dependence(const Protocol& protocol, const LinkTimeExpressions& link_time,
                      ErrorLog& log);

// Also fills in which facts of the network the protocol reads. That needs types, since `a < b`
// reads ids only if a and b are processes. It gives each variable the names of its fields too.
void check_types(Protocol& protocol, const LinkTimeExpressions& link_time, ErrorLog& log);

// The faults, the interactions and the other actions go together.
void check_models(const Protocol& protocol, ErrorLog& log);

// Decimals stand only where they are computed exactly: in bounds, probabilities, `floor` and
// `ceil`. Outside a bound, those two get no quotient that is already rounded.
void check_decimals(const Protocol& protocol, ErrorLog& log);

// No probability is a fraction that an integer division has already rounded.
void check_probabilities(const Protocol& protocol, ErrorLog& log);

// True only if the iterations of a `for` commute, so that every order gives the same outcomes, and
// meets an evaluation error if any order does. `locals` is the size of the frame around the loop.
bool has_independent_iterations(const Protocol& protocol, const Statement& loop,
                                std::size_t locals);

// Fills in Action::updates.
void find_updates_of_globals(Protocol& protocol);

}  // namespace settle
