// The sample of one network, to and from JSON.
#pragma once

#include <string>
#include <vector>

#include "checker/study/sampled_network.h"
#include "tools/formats/json/json.h"

namespace settle {

// In the format of docs/sampling.md. If it is `whole`, it also has what else read_sample needs.
Json sample_json(const std::string& protocol, const Daemon& daemon, const SampledNetwork& network,
                 const StudySpec& spec, bool whole = false);
SampledNetwork read_sample(const Field& json);

// Whether each measure has a value in as many runs as have finished.
bool covers_the_finished_runs(const Sample& sample);
// Whatever makes the figures of a network less than they seem.
std::vector<std::string> cautions_of(const Sample& sample);

}  // namespace settle
