#include "checker/local_search/findings.h"

namespace settle::hunting {

ClaimResult claim_shown_by(int claim, bool wants_witness, const ScoredRun& found,
                           Simulator& simulator) {
  return {.claim = claim,
          .verdict = wants_witness ? Verdict::unknown : Verdict::fails,
          .trace = trace_of(*found.objective, found.run, simulator)};
}

MeasureResult measure_shown_by(int measure, const ScoredRun& found, Simulator& simulator) {
  const Amount amount = found.run.meets_objective ? Amount{Amount::Kind::unbounded}
                                                  : Amount{Amount::Kind::at_least, found.run.score};
  return {measure, amount, trace_of(*found.objective, found.run, simulator)};
}

}  // namespace settle::hunting
