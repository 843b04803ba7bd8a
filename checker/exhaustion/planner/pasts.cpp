// When the hashed store may forget what a fault has struck.
#include <algorithm>

#include "checker/exhaustion/planner/planner.h"
#include "core/language/walk.h"

namespace settle::engine {
namespace {

bool is_asked_about(const Protocol& protocol, const Request& request, ExprKind kind) {
  std::vector<ExprPtr> asked{protocol.legitimate};
  for (const int index : request.claims) {
    const Claim& claim = protocol.claims[index];
    asked.insert(asked.end(), {claim.scope.from, claim.p, claim.q});
  }
  for (const int index : request.measures) {
    const Measure& measure = protocol.measures[index];
    asked.insert(asked.end(), {measure.scope.from, measure.target, measure.value, measure.given});
  }
  return std::ranges::any_of(
      asked, [&](const ExprPtr& expr) { return expr && mentions(protocol, *expr, {kind}); });
}

}  // namespace

// Configurations that differ only in constants which nothing reads are bisimilar. The store still
// counts how many of them are reached, but not within a bound, not from only some of them, and not
// how many are starts.
CellSet Planner::cells_to_forget() const {
  const Instance& instance = model_.instance();
  const Protocol& protocol = instance.protocol();
  const CensusRequest& census = request_.census;
  const auto counts_from_some = [&](int index) {
    const Claim& claim = protocol.claims[index];
    return claim.scope.from && std::holds_alternative<BadConfiguration>(pattern_of(claim));
  };
  if (!protocol.faults.precede_the_start() ||
      std::ranges::any_of(request_.claims, counts_from_some) || !request_.reductions.symmetry ||
      model_.concurrency().bound != 0 || request_.averaging.starts == OverStarts::average ||
      census.listed || !census.histograms.empty() || !census.ranked.empty())
    return {};
  // Which link has changed decides on which graph `before` is evaluated.
  const bool reads_before = is_asked_about(protocol, request_, ExprKind::before);
  const bool reads_faulty = reads_before || is_asked_about(protocol, request_, ExprKind::faulty);
  CellSet cells;
  for (const Cell& cell : instance.cells()) {
    const Purpose purpose = protocol.variables[cell.variable].purpose;
    cells.push_back((purpose == Purpose::before && !reads_before) ||
                    (purpose == Purpose::faulty && !reads_faulty));
  }
  for (const CompiledActor& actor : model_.actors()) cells -= actor.reads;
  return cells.any() ? cells : CellSet();
}

// Diagrams keep the past, and relate each cell to its copy. Without it, few configurations are
// left.
std::optional<std::uint64_t> Planner::hashing_before_diagrams() const {
  if (request_.store != Store::automatic || objection_to_diagrams() != nullptr ||
      cells_to_forget().none())
    return std::nullopt;
  return tuning::hashed_before_diagrams;
}

}  // namespace settle::engine
