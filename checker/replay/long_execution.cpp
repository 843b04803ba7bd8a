#include "checker/replay/long_execution.h"

#include <string>
#include <vector>

#include "checker/replay/execution.h"
#include "checker/replay/replay.h"
#include "core/base/supervision.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/steps.h"

namespace settle {
namespace {

std::vector<Move> enabled_at_movers(const Instance& instance, const Configuration& state,
                                    const Step& step) {
  std::vector<Move> enabled;
  for (const Move& mover : step) {
    for (const Move& move : enabled_moves(instance, state, actor_of(instance.protocol(), mover)))
      enabled.push_back(move);
  }
  return enabled;
}

void apply_changes(const DeltaPath::Delta& delta, Configuration& state) {
  for (const DeltaPath::Change& change : delta.changes) state[change.cell] = change.after;
}

}  // namespace

void confirm_long_execution(const Instance& instance, const Daemon& daemon, const DeltaPath& path) {
  const Protocol& protocol = instance.protocol();
  if (protocol.initial && !holds_in(instance, daemon, *protocol.initial, path.first))
    throw Rejected("the first state is not initial");
  // Only these daemons restrict a step by who else is enabled.
  const bool asks_everybody = daemon.kind == DaemonKind::synchronous || daemon.bound > 0;
  const Rules rules{instance, daemon};
  Configuration before = path.first;
  Configuration after = path.first;
  BoundCounters counters;
  for (std::size_t i = 0; i < path.steps.size(); ++i) {
    Supervision::tick(before.size());
    const DeltaPath::Delta& delta = path.steps[i];
    const std::string where = name_of_step(i);
    const std::vector<Move> enabled = asks_everybody
                                          ? enabled_moves(instance, before, true)
                                          : enabled_at_movers(instance, before, delta.step);
    rules.check_selection(enabled, delta.step, where);
    apply_changes(delta, after);
    if (!can_lead_to(instance, before, delta.step, after))
      throw Rejected(where + ": its moves do not lead to the state that follows it");
    if (daemon.bound > 0) {
      const Constraints moved = constraints_of(protocol, delta.step);
      rules.check_bound(counters, moved, where);
      counters = counters.after(daemon.bound, constraints_of(protocol, enabled), moved,
                                constraints_of(protocol, enabled_moves(instance, after, true)));
    }
    apply_changes(delta, before);
  }
}

}  // namespace settle
