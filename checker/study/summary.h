// What a study found, added up from the results of its instances.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checker/study/instance_enumerator.h"
#include "checker/study/instance_result.h"

namespace settle {

inline constexpr std::array grouping_names{"n", "diameter", "degree"};

struct VerdictCounts {
  std::uint64_t holds = 0;
  std::uint64_t fails = 0;
  std::uint64_t unknown = 0;
  std::uint64_t errors = 0;

  void add(Conclusion conclusion);
  std::uint64_t total() const { return holds + fails + unknown + errors; }
};

// A measure, or the worst case of a claim with `within`.
struct Quantity {
  std::string name;
  bool enclosed = false;  // an expectation or a probability
  bool least_is_worst = false;
  std::string meaning;  // whether it is a worst case or a mean, where that may be in doubt
};

// The instances under one setting that agree in what the study groups by.
struct Group {
  std::vector<int> key;  // the size, the diameter or the degree, or several of them
  Setting setting;
  Formulas formulas;  // those that give the setting in all of the instances
  VerdictCounts counts;
  bool partial = false;                            // the sweep stopped before it had met them all
  std::map<std::string, Amount> found;             // the worst so far, by quantity
  std::map<std::string, std::string> attained_on;  // the first graph with it
  std::vector<std::size_t> samples;                // in Summary::samples

  std::string graph_with_worst(const Quantity& quantity) const;  // empty if none is known
  bool passes() const { return !partial && counts.holds == counts.total(); }
  Amount worst(const Quantity& quantity) const;
};

// The first, and so the smallest, instance where something went wrong.
struct NotableInstance {
  std::string graph;
  Setting setting;
  std::string explanation;  // the explanation of the trace, the error, or the limit
  Span span;                // of the declaration that refuses a skipped one
};

struct ClaimCounts {
  std::string name;
  bool decides = true;
  bool lemma = false;
  VerdictCounts counts;
  std::optional<NotableInstance> failure;

  std::string label() const { return name + (lemma ? " (lemma)" : decides ? "" : " (query)"); }
};

// The warnings at one place of the protocol that affect answers. One instance is enough to show
// them.
struct AnswerWarning {
  std::string name;   // the place, or else the message
  std::string place;  // empty for a warning about the graph
  NotableInstance first;
  std::uint64_t instances = 0;
};

struct Summary {
  Summary() = default;
  // Before any result. Throws as experiment_of does, if the study samples.
  Summary(const JobTemplate& job, const StudySpec& spec);

  std::string protocol;
  Setting parameters;  // as the spec or the protocol write them
  Daemon daemon;
  bool has_faults = false;
  std::vector<Grouping> grouping{Grouping::size};
  Coverage coverage;
  std::size_t graphs = 0;  // with an instance that was checked
  std::size_t duplicates = 0;
  long double configurations = 0;
  std::uint64_t resumed = 0;
  std::uint64_t skipped = 0;
  std::uint64_t cut_short = 0;  // instances that met a limit
  VerdictCounts counts;
  std::vector<ClaimCounts> claims;
  std::vector<Quantity> quantities;
  std::vector<Group> groups;          // by their keys, and then in the order in which they were met
  std::vector<std::string> warnings;  // those that every instance gave
  std::vector<AnswerWarning> answer_warnings;
  std::optional<NotableInstance> first_skipped;
  std::optional<NotableInstance> first_failure;
  std::optional<NotableInstance> first_unknown;  // that met a limit
  std::optional<NotableInstance> first_open;     // in which no method decided a property
  std::optional<NotableInstance> first_error;
  std::string stopped;  // why instances were left out
  std::string journal;  // where its results are kept, if they are
  Conclusion conclusion = Conclusion::holds;

  // Only a study that samples has these.
  std::vector<std::string> times;
  std::vector<std::pair<SampledNetwork, Setting>> samples;
  std::vector<NotableInstance> all_skipped;

  // Results come in the order of the enumeration.
  void add(const StudyInstance& instance, const InstanceResult& result);
  void skip(const NotableInstance& unsuitable);
  // No instance was started from this size on.
  void stop(int size, const std::string& why, Conclusion outcome);

  Amount worst(const Quantity& quantity) const;  // over all groups
  std::vector<std::string> key_names() const;    // such as {"n"}

 private:
  Group& group_of(const StudyInstance& instance);
  void add_answers(const StudyInstance& instance, const InstanceResult& result, Group& group);
  void add_warnings(const StudyInstance& instance, const InstanceResult& result);

  std::optional<std::size_t> last_graph_;
  bool any_warnings_seen_ = false;
};

}  // namespace settle
