// Rebuilds the protocol, the network and the traces from the JSON of a report. No other file is
// opened.
//
// JSON of the wrong shape throws Error. A trace that names a value, process or action that the
// instance does not have throws Rejected.
#pragma once

#include "checker/job/job.h"
#include "core/semantics/delta_path.h"
#include "tools/formats/json/json.h"

namespace settle {

inline constexpr std::size_t largest_report = std::size_t{1} << 29;  // bytes

void check_format(const Field& report);

// These read the fields that subject_json writes. The request has the daemon, and no questions.
// In a report on every network, a trace's `network` gives its own values to the open parameters.
JobTemplate read_job_template(const Field& report, const std::optional<Field>& network = {});
JobTemplate read_open_job_template(const Field& report);  // those parameters stay open
NetworkPlan read_plan(const Field& report);
Source saved_protocol(const Field& report);
FindSource saved_imports(const Field& report);  // it refers to the report's JSON

Unfinished read_stop(const Field& stop);
Verdict read_verdict(const Field& verdict);
// The claim and the verdict of a property, with its proved bound and its method on one network.
ClaimResult read_answer(const Protocol& protocol, const Field& property);
Amount read_amount(const Field& amount, bool lower_bound = false);

// The trace's bindings are not read, because only the claim gives their types.
Trace read_trace(const Instance& instance, const Field& trace);

// The `long_trace` of a simulation. Its `round_ends` are not read.
DeltaPath read_long_trace(const Instance& instance, const Field& trace);

// Whether the JSON stands for the value. The elements of a set may come in any order.
bool stands_for(const Protocol& protocol, const Json& json, const Value& value);

}  // namespace settle
