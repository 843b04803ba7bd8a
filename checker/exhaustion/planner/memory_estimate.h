// Whether a state space of a known size can fit, worked out before any of it is stored.
#pragma once

#include "checker/request.h"
#include "checker/runtime/context.h"

namespace settle::engine {

// What the searches of a request keep for each node. Their stacks, and the products of a bounded
// daemon, depend on the protocol and are counted as they grow.
double bytes_per_node(const Protocol& protocol, const Request& request);

// Throws Unfinished with these figures. `qualifier` is put before the count.
[[noreturn]] void refuse_for_memory(const char* qualifier, long double configurations,
                                    long double bytes, const Context& context);

// Refuses a product that is too large to index and has no `initial` to narrow it. That takes no
// model, which would be slow to compile for a large network.
void refuse_if_hopeless(const Instance& instance, const Request& request, const Context& context);

}  // namespace settle::engine
