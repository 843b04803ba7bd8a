// From a run to an answer with a trace.
#pragma once

#include "checker/local_search/local_search.h"
#include "specs/report.h"

namespace settle::hunting {

// The run must be one that its objective asks for. A claim then fails, unless it wants a witness.
// Then it gets its trace and stays unknown, since no search of single executions ever says `holds`.
ClaimResult claim_shown_by(int claim, bool wants_witness, const ScoredRun& found,
                           Simulator& simulator);

// Unbounded if the run meets its objective, and otherwise at least its score, which must be
// positive.
MeasureResult measure_shown_by(int measure, const ScoredRun& found, Simulator& simulator);

}  // namespace settle::hunting
