// The page of a report on every network.
#pragma once

#include "checker/job/degree_job.h"

namespace settle {

// It has every answer, each trace on its own network.
std::string every_network_page(const DegreeJob& job);

}  // namespace settle
