#include "core/language/load.h"

#include <utility>

#include "core/language/checks/checks.h"
#include "core/language/linker/linker.h"
#include "core/language/models.h"
#include "core/language/walk.h"

namespace settle {
namespace {

void migrate(Protocol& protocol, DaemonKind daemon) {
  protocol.is_migrated = true;
  for (Variable& variable : protocol.variables) {
    variable.merges = variable.global;
    if (variable.purpose == Purpose::channel) variable.overflow = Overflow::drops;
  }
  if (protocol.faults.kind == FaultKind::byzantine && daemon == DaemonKind::synchronous)
    protocol.faults.kind = FaultKind::byzantine_broadcast;
}

}  // namespace

std::shared_ptr<const Protocol> load_protocol(const Source& main, const FindSource& find,
                                              const Amendments& amendments) {
  const Modules modules = load_modules(main, find, amendments);
  LinkState state = merge_modules(modules);
  if (amendments.migrate_under) migrate(state.protocol, *amendments.migrate_under);
  compose_layers(modules, state);
  resolve_names(modules, state);

  const LinkTimeExpressions link_time{modules.conditions, state.replaced_defaults};
  check_models(state.protocol);
  check_expansion(state.protocol);
  check_dependence(state.protocol, link_time);
  check_decimals(state.protocol);
  state.protocol.reads = check_types(state.protocol, link_time);
  if (!amendments.saved) check_probabilities(state.protocol);
  for (Claim& claim : state.protocol.claims) {
    claim.awaits_step =
        claim.q && mentions(state.protocol, *claim.q, {ExprKind::moved, ExprKind::next});
  }
  find_updates_of_globals(state.protocol);
  add_radius(state.protocol);
  return std::make_shared<const Protocol>(std::move(state.protocol));
}

}  // namespace settle
