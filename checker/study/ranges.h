// Parameters that a study varies, as in K=n-2..n+1 or problem=mutex,group.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "checker/job/job.h"

namespace settle {

// A value for each varied parameter, as the language writes it.
using Setting = std::vector<std::pair<std::string, std::string>>;

std::string describe(const Setting& setting);  // "K = 3, l = 2"

// A value as its range describes it on every network, such as "n - 1" for the second of n-2..n+1.
struct Formula {
  std::string text;
  std::pair<std::size_t, std::int64_t> rank;  // its item in the list, and its place in that range
};

// For each parameter of a setting, the formulas that give its value: K=n,4 has two on 4 nodes.
using Formulas = std::vector<std::vector<Formula>>;

class ParameterRanges {
 public:
  ParameterRanges(JobSpec spec, Source main, FindSource find);

  // Every combination on this network. A range may use the value of another varied parameter.
  std::vector<Setting> settings(const NetworkPlan& plan);
  Formulas formulas(const Setting& setting, const Network& network);  // of one of those
  // Parameters that the setting leaves out have their first value.
  std::shared_ptr<const JobTemplate> job_template(const Setting& setting);

 private:
  struct Axis {
    std::string name;
    std::vector<std::vector<std::string>> items;  // one expression, or the two ends of a range
  };

  // The value of one expression, or the ends of a range.
  struct Item {
    std::string text;
    std::vector<std::int64_t> ends;
  };

  Item evaluate(const Axis& axis, std::size_t item, const Setting& earlier, const Network& network);
  std::vector<std::string> values(const Axis& axis, const Setting& earlier, const Network& network);

  JobSpec spec_;
  Source main_;
  FindSource find_;
  std::vector<Axis> axes_;  // each after those that it uses
  std::map<Setting, std::shared_ptr<const JobTemplate>> job_templates_;  // the recent ones
};

}  // namespace settle
