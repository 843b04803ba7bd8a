// What exhaustion says of a model: the answers to its claims and measures, warnings, and the
// census.
#pragma once

#include "checker/exhaustion/answers/solver.h"
#include "checker/exhaustion/structure/state_spaces.h"

namespace settle::engine {

// The executions that a query speaks of. Throws Error if one of the query's conditions has no value
// somewhere in them.
std::shared_ptr<ExecutionGraph> executions_of(KripkeStructure& structure, const Query& query);

// Throws the error that a predicate on steps has in the path's one step.
[[noreturn]] void report_error_in_step(const Model& model, const Condition& condition,
                                       const std::vector<Value>& bindings, const Path& step);

// For these cases, which the planner may answer on a quotient.
std::unique_ptr<Solver> explicit_solver(StateSpaces& spaces, const std::vector<Query>& cases);

// The caller fills in which claim or measure the result is for, and explains its trace.
ClaimResult answer_claim(Solver& solver, Planner& planner, const Question& question,
                         std::vector<Warning>& warnings);
// If a limit stops it after it has proved some enclosure, it returns that and sets `stopped`.
MeasureResult answer_measure(Solver& solver, const Question& question, double precision,
                             std::optional<Unfinished>& stopped);
// How far from the faulty processes a program can move.
MeasureResult answer_radius(StateSpaces& spaces, const Question& question);

// Warns of the actions that are never enabled. is_reached(term) says whether some reachable
// configuration meets the term, and `seen` marks actions that are known to be enabled in one.
std::vector<Warning> audit_actions(const Model& model, const std::function<bool(Term)>& is_reached,
                                   const std::vector<bool>& seen);
std::vector<Warning> audit_actions(KripkeStructure& structure);

// Lists at most `limit` of the configurations that meet a `witness` claim without prefixes.
Listing list_configurations(StateSpaces& spaces, const Question& question, std::size_t limit);

// How long each start may take, for a worst case in steps, moves or rounds, or for counted moves. A
// start that several cases share gets the worst of them. At most `worst` starts are listed.
StartCensus census_of_starts(StateSpaces& spaces, const Question& question, std::size_t worst);

}  // namespace settle::engine
