// Refuses the combinations of models that have no meaning, whatever the daemon.
#include "core/language/models.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/language/checks/checks.h"

namespace settle {

void check_models(const Protocol& protocol, ErrorLog& log) {
  if (protocol.faults.precede_the_start() && !protocol.legitimate && !log.is_lost("legitimate")) {
    log.report(
        Error(fmt::format("{} faults strike a legitimate configuration, and the protocol does "
                          "not say what is legitimate",
                          name_of(protocol.faults.kind)),
              protocol.faults.span, "declare it: 'legitimate: COND'"));
  }
  if (!is_population(protocol)) return;
  for (const Action& action : protocol.actions) {
    if (action.interaction || action.role != Role::program) continue;
    log.report(Error(fmt::format("'{}' is an action, in a protocol with interactions", action.name),
                     action.span,
                     "every step of a population is a meeting of two: make it an interaction"));
  }
  for (const Variable& variable : protocol.variables) {
    if (variable.purpose != Purpose::channel) continue;
    log.report(Error("a population has no channels", variable.span,
                     "the two ends of an interaction read and write each other"));
  }
}

}  // namespace settle
