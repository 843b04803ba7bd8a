// Compares the bound of a `within` claim with one that is linear in the numbers of processes and
// links.
#pragma once

#include "core/language/protocol.h"
#include "specs/certificate.h"

namespace settle {

// Whether `proved` is at most `claimed` on each network that `topology` admits and whose greatest
// degree is from `least_degree` to `max_degree`. It is false if that cannot be told, which it can
// if `claimed` is made of numbers, `n`, `max_degree` and the sum of the degrees, by `+`, `-`,
// `max`, products and exact quotients with a number, and `floor` or `ceil` of a quotient by one. It
// must read no `forall` prefix.
bool is_within(const MoveBound& proved, const Protocol& protocol, const Expr& claimed,
               int least_degree, int max_degree);

// Whether `claimed` has such a form at each of these degrees.
bool is_linear(const Protocol& protocol, const Expr& claimed, int least_degree, int max_degree);

}  // namespace settle
