// What exhaustion says of a model: the answers to its claims and measures, warnings, and the
// census.
#pragma once

#include "checker/exhaustion/structure/state_spaces.h"

namespace settle::engine {

// The executions that a query speaks of. Throws Error if one of the query's conditions has no value
// somewhere in them.
std::shared_ptr<ExecutionGraph> executions_of(KripkeStructure& structure, const Query& query);

// The caller fills in which claim or measure the result is for, and explains its trace.
ClaimResult answer_claim(StateSpaces& spaces, const Question& question,
                         std::vector<Warning>& warnings);
// If a limit stops it after it has proved some enclosure, it returns that and sets `stopped`.
MeasureResult answer_measure(StateSpaces& spaces, const Question& question, double precision,
                             std::optional<Unfinished>& stopped);

// Warns of the actions that are never enabled.
std::vector<Warning> audit_actions(KripkeStructure& structure);

// A warning if the claim holds vacuously in every case.
std::optional<Warning> vacuity(KripkeStructure& structure, const Question& question);

// Lists at most `limit` of the configurations that meet a `witness` claim without prefixes.
Listing list_configurations(StateSpaces& spaces, const Question& question, std::size_t limit);

// How long each start may take, for a worst case in steps, moves or rounds, or for counted moves. A
// start that several cases share gets the worst of them. At most `worst` starts are listed.
StartCensus census_of_starts(StateSpaces& spaces, const Question& question, std::size_t worst);

}  // namespace settle::engine
