// Synthesis over the instances of a study: the search, the finished protocol, its confirmation by
// the ordinary checker, and its trial on larger networks.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checker/job/job.h"
#include "checker/study/study_spec.h"

namespace settle {

struct SynthesisSpec {
  StudySpec study;
  std::string least;                       // a parameter, of which the least value is sought
  std::optional<std::size_t> most_listed;  // all solutions are wanted, up to so many
};

struct SynthesisReport {
  enum class Outcome { found, none, unknown };

  // One search, with one value of the parameter if its least is sought.
  struct Attempt {
    std::optional<std::int64_t> value;
    Outcome outcome = Outcome::unknown;
    std::size_t instances = 0;
    std::size_t entries = 0;
    std::size_t renamings = 0;
    std::int64_t candidates = 0;
    std::string largest_network;  // that some candidate came to
    std::int64_t erroneous = 0;   // candidates with an error in the model
    std::optional<Error> first_error;
  };
  struct Solution {
    std::vector<std::pair<std::string, std::string>> definitions;  // each after the hole's name
    std::string text;                                              // of the finished protocol
  };
  // The first solution on a network beyond the family.
  struct Trial {
    std::string graphs;
    Conclusion conclusion = Conclusion::unknown;
    std::string failure;  // the claim that fails, or the error
  };

  Outcome outcome() const { return attempts.empty() ? Outcome::unknown : attempts.back().outcome; }

  std::string protocol;
  Daemon daemon;
  std::vector<std::string> cautions;  // about what can matter and was not varied
  std::vector<Attempt> attempts;
  std::vector<Solution> solutions;
  bool has_all_solutions = false;
  std::vector<Trial> trials;
  std::optional<Unfinished> stopped;
};

// `publish` gets the report so far now and then. Throws Error for a fault of the problem.
SynthesisReport synthesize(const SynthesisSpec& spec, const Source& main, const FindSource& find,
                           Context& context,
                           const std::function<void(const SynthesisReport&)>& publish);

}  // namespace settle
