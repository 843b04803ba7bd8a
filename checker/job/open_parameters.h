// Parameters for which a proof covers every integer from their value upwards.
#pragma once

#include <set>
#include <string>

#include "checker/job/job.h"

namespace settle {

// Puts the named parameters into the job's request. `main` and `find` are those that the job was
// loaded from. Throws Misuse for a parameter that is not an integer, or that chooses modules.
void open_parameters(JobTemplate& job, const std::set<std::string>& names, const Source& main,
                     const FindSource& find);

}  // namespace settle
