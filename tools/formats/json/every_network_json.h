// The report on every network of a bounded degree, as JSON.
#pragma once

#include "checker/job/degree_job.h"
#include "tools/formats/json/json.h"

namespace settle {

// It has the fields of any report, and `max_degree`. Each claim that fails has its own `network`.
// The fields that describe a network are those of the leading failure, or null if there is none.
Json report_json(const DegreeJob& job);

}  // namespace settle
