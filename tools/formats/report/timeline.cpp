#include "tools/formats/report/timeline.h"

#include "core/semantics/schedule.h"

namespace settle {

Timeline timeline_of(const Instance& instance, const Path& path, bool with_environment) {
  const Protocol& protocol = instance.protocol();
  Timeline timeline;
  for (const Configuration& state : path.states) {
    timeline.enabled.push_back(enabled_moves(instance, state, with_environment));
  }
  Round round;
  for (std::size_t i = 0; i < path.steps.size(); ++i) {
    round = round.after(constraints_of(protocol, timeline.enabled[i]),
                        constraints_of(protocol, path.steps[i]),
                        constraints_of(protocol, timeline.enabled[i + 1]));
    if (round.complete()) timeline.round_ends.push_back(i + 1);
  }
  if (!round.complete()) timeline.open_round = static_cast<int>(timeline.round_ends.size()) + 1;
  return timeline;
}

}  // namespace settle
