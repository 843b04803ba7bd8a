#include "checker/exhaustion/structure/state_spaces.h"

#include "checker/exhaustion/space/hashed_space.h"
#include "checker/exhaustion/space/multiset_space.h"
#include "checker/exhaustion/space/orbit_space.h"
#include "checker/exhaustion/space/rotated_space.h"
#include "checker/exhaustion/structure/execution_graph.h"
#include "checker/exhaustion/tuning.h"
#include "core/model/initial.h"

namespace settle::engine {
namespace {

// Throws Error if `initial` has no value in some configuration.
void check_initial(Planner& planner) {
  const Model& model = planner.model();
  const Term erroneous = model.initial().erroneous;
  if (erroneous == false_term) return;
  const auto refuse = [&](const Digits& digits) -> bool { report_initial_error(model, digits); };
  const auto search = [&](std::uint64_t boxes) {
    return Solutions(model, erroneous).for_each(refuse, [&] {
      planner.context().poll();
      return boxes-- > 0;
    });
  };
  // If the product is too large to index, `initial` must have few solutions for the check to fit at
  // all. Searching those is quick, while its diagram may be too large.
  if (planner.indexing().configurations() > Chunks::max_index && search(tuning::boxes_for_errors))
    return;
  Diagrams& diagrams = planner.diagrams();
  if (const auto built = diagrams.build({&erroneous, 1})) {
    diagrams.for_each_leaf(built->front(), [&](Diagram leaf, const Digits& digits) {
      if (diagrams.value(leaf) != 0) refuse(digits);
    });
    return;
  }
  search(~std::uint64_t{0});
}

}  // namespace

StateSpaces::StateSpaces(Planner& planner)
    : planner_(planner),
      marks_(tuning_of(planner.context()).pools_all_marks),
      basis_{planner.model(), planner.indexing(), marks_, planner.context()} {
  planner.context().poll();
  check_initial(planner);
}

void StateSpaces::build_store() {
  if (hashed_ || indexed_) return;
  if (const auto budget = planner_.hashing_budget(); budget && try_hashing(*budget)) return;
  planner_.use_indexed_store();
  indexed_ = std::make_unique<IndexedSpace>(
      basis_, planner_.uses_tables() ? &planner_.diagrams() : nullptr);
}

bool StateSpaces::try_hashing(std::uint64_t budget, const CellSet& forgotten) {
  auto space = std::make_unique<HashedSpace>(basis_, forgotten);
  const StepReduction reduction = planner_.steps_for_reachability({});
  HashedSpace::Exploration result = space->explore(budget, reduction);
  if (result.error && forgotten.any()) return try_hashing(budget, {});
  if (result.error && reduction.serialized) {
    // The error to report is the nearest in whole steps.
    const auto nearest = HashedSpace(basis_).explore(budget, {});
    if (nearest.error) result = nearest;
  }
  if (result.error) report_step_error(planner_.model(), *result.error, true);
  if (!result.complete) return false;
  hashed_ = std::move(space);
  planner_.use_hashed_store(forgotten.any());
  return true;
}

// A nested claim adds further paths to the trace, which would not join up in a quotient.
KripkeStructure& StateSpaces::for_finite_trace(KripkeStructure& searched, const Query& query) {
  const bool stays = planner_.has_multisets() &&
                     planner_.indexing().configurations() > tuning::small_product &&
                     !reads_nested_claim(planner_.model().terms(), query.terms());
  return stays ? searched : whole();
}

KripkeStructure& StateSpaces::structure_of(const Quotient* quotient) {
  Entry& entry = entries_[quotient];
  if (entry.structure) return *entry.structure;
  const bool multisets = quotient != nullptr && quotient->multisets;
  if (!multisets) build_store();
  if (quotient != nullptr && !entry.quotient) {
    entry.quotient = multisets ? multiset_space(basis_)
                     : quotient->rotation
                         ? std::make_unique<RotatedSpace>(*indexed_, *quotient->rotation)
                         : orbit_space(*indexed_, quotient->group);
  }
  Space& space = entry.quotient ? *entry.quotient : hashed_ ? *hashed_ : *indexed_;
  planner_.refuse_unless_fits(space.size());
  const KripkeStructure::Traits traits{
      .renames_processes = quotient != nullptr && quotient->renames_processes,
      .all_reachable = &space == hashed_.get()};
  entry.structure = std::make_unique<KripkeStructure>(space, planner_, traits);
  return *entry.structure;
}

}  // namespace settle::engine
