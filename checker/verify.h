// The entry point of the checker.
#pragma once

#include <memory>

#include "checker/request.h"
#include "checker/runtime/context.h"

namespace settle {

// Answers each claim and measure of the request with the engines of its portfolio. `holds` is a
// proof, the replayer has confirmed every trace, and `unknown` says why.
//
// A limit gives unknown answers and Report::stopped. Otherwise the report does not depend on the
// number of threads. Throws Error for an error in the model. Several calls may run at once.
Report verify(const Instance& instance, const Request& request, Context& context);

// The same for all connected networks of that degree or less, of any size and with any ids, root
// and ports. A degree of 0 is no bound. A claim that fails names the network of its trace. No
// measure gets an amount. The lemmas that were tried for the claims come after them in the report.
Report verify(const std::shared_ptr<const Protocol>& protocol, int max_degree,
              const Request& request, Context& context);

}  // namespace settle
