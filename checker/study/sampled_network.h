// From a spec to the experiment of the sampler, and the sample of one network.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "checker/job/job.h"
#include "checker/sampling/sample.h"
#include "checker/study/study_spec.h"

namespace settle {

struct SampledNetwork {
  std::string label;                              // as read_graph takes it
  bool redrawn = false;                           // each run has a graph of its own
  std::map<std::string, std::string> parameters;  // those that were given, each with one value
  std::vector<std::string> times;                 // the names of those in the sample
  Sample sample;
};

// The spec with which a study loads its protocol. A sample's times need not be declared there.
JobSpec spec_to_load(const StudySpec& spec);

// It has no network yet. Throws Misuse if the runs have no end.
Experiment experiment_of(const JobTemplate& job, const StudySpec& spec);
// The same on the networks of this plan, which must outlive it.
Experiment experiment_on(const NetworkPlan& plan, const JobTemplate& job, const StudySpec& spec);

// Gives the plan what is the same in all runs. One that each run draws anew loses its seed.
NetworkPlan plan_to_sample(NetworkPlan plan, const JobSpec& spec);

// Throws as sample() does.
SampledNetwork sample_network(const JobTemplate& job, const NetworkPlan& plan,
                              const StudySpec& spec, Context& context);

}  // namespace settle
