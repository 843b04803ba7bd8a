// The report on every network, as JSON.
#pragma once

#include "checker/job/degree_job.h"
#include "tools/formats/json/json.h"

namespace settle {

// It has the fields of any report, `max_degree` and `open_parameters`. Each claim that fails has
// its own `network`. The fields that describe a network are those of the leading failure, or null
// if there is none.
Json report_json(const DegreeJob& job);

}  // namespace settle
