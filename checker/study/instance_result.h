// What a study keeps of one instance. It has no traces.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "checker/study/sampled_network.h"

namespace settle {

struct InstanceResult {
  struct Answer {
    Verdict verdict = Verdict::unknown;
    Amount worst_case;  // for `within`
    std::string explanation;
  };
  struct Note {
    std::string message;
    bool affects_answers = false;
    std::string place;  // of one that does, such as "a.stab:3:1"
  };
  struct Failure {
    std::string message;
    std::string text;  // with its place and hint
  };

  static InstanceResult stopped_by(const Unfinished& stop) {
    return {.conclusion = conclusion_of(stop), .stopped = stop};
  }

  static InstanceResult of_sample(SampledNetwork network) {
    const Sample& sample = network.sample;
    InstanceResult result = sample.stopped ? stopped_by(*sample.stopped) : InstanceResult();
    if (!sample.stopped && sample.unfinished() > 0) result.conclusion = Conclusion::unknown;
    result.sampled = std::move(network);
    return result;
  }

  Conclusion conclusion = Conclusion::holds;
  std::optional<Error> skipped;  // why the protocol does not take the network
  std::optional<Failure> error;  // in the model
  std::optional<Unfinished> stopped;
  std::optional<std::string> parameters;  // such as "K = 4", if the instance was built
  long double configurations = 0;         // it is rounded past 2^64
  // If the instance was built: to the request's claims, and then to the lemmas that a proof tried.
  std::vector<Answer> answers;
  std::map<std::string, Amount> measures;
  std::vector<Note> warnings;
  std::optional<SampledNetwork> sampled;
  std::string record;    // what the Recorder wrote, if it wrote anything
  bool resumed = false;  // it comes from an earlier run
};

}  // namespace settle
