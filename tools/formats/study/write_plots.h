// The plots of a sweep and of a sample for pgfplots. They are drawn from the data of their pages.
#pragma once

#include <string>

#include "tools/formats/study/write_samples.h"

namespace settle {

std::string sweep_pgfplots(const Summary& summary, const StudySpec& spec);
std::string samples_pgfplots(const SampleStudy& study);

}  // namespace settle
