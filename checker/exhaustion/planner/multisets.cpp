// When the configurations of a population are multisets.
//
// On a complete graph a protocol can tell two processes apart only by their variables, or by the
// facts of the network in Protocol::reads. So without those, each order of the processes is a
// symmetry of the moves, of `initial`, and of every claim that binds no process.
#include <algorithm>

#include "checker/exhaustion/planner/planner.h"
#include "checker/exhaustion/tuning.h"
#include "core/language/models.h"
#include "core/model/quantifier_order.h"

namespace settle::engine {

std::optional<Quotient> Planner::find_multisets() const {
  const Instance& instance = model_.instance();
  const Protocol& protocol = instance.protocol();
  const int n = instance.network().size();
  const Reads& reads = protocol.reads;
  if (!request_.reductions.symmetry || request_.store != Store::automatic ||
      !is_population(protocol) || instance.network().diameter() > 1 || model_.has_environment() ||
      model_.concurrency().bound != 0 || protocol.faults.kind != FaultKind::none || reads.ids ||
      reads.root || reads.numbering || reads.orientation || reads.ports || reads.weights) {
    return std::nullopt;
  }
  long double states = 1;
  for (const Cell& cell : instance.cells()) {
    if (cell.owner == no_process || cell.domain.has_processes() ||
        protocol.variables[cell.variable].from_graph ||
        (cell.key && Domain{.values = {*cell.key}}.has_processes())) {
      return std::nullopt;
    }
    if (cell.owner == 0) states *= static_cast<long double>(cell.domain.size());
  }
  long double multisets = 1;
  for (int i = 1; i <= n && states <= tuning::most_local_states; ++i)
    multisets *= (states + i - 1) / i;
  // The count of a report must fit in a word.
  if (states > tuning::most_local_states || indexing_.configurations() >= 0x1p64L ||
      !fits(multisets, bytes_per_node_) ||
      quantifier_order_may_matter(instance, request_.claims, request_.measures)) {
    return std::nullopt;
  }
  return Quotient{.renames_processes = true, .multisets = true};
}

const Quotient* Planner::choose_multisets() {
  decide(PlanItem::Choice::multisets, true, "nothing but their states tells the members apart");
  return &multisets_.value();
}

}  // namespace settle::engine
