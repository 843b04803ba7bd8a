// What a sweep found, added up from the results of its instances.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/settle/json/field.h"
#include "tools/settle/sweep/instance_enumerator.h"

namespace settle {

struct VerdictCounts {
  std::uint64_t holds = 0;
  std::uint64_t fails = 0;
  std::uint64_t unknown = 0;
  std::uint64_t errors = 0;

  void add(ExitStatus status);
  std::uint64_t total() const { return holds + fails + unknown + errors; }
};

// A measure, or the worst case of a claim with `within`.
struct Quantity {
  std::string name;
  bool enclosed = false;  // an expectation or a probability
  bool least_is_worst = false;
  std::string meaning;  // whether it is a worst case or a mean, where that may be in doubt
};

// The instances of one size, diameter or degree under one setting.
struct Group {
  int key = 0;  // that size, diameter or degree
  Setting setting;
  Formulas formulas;  // those that give the setting in all of the instances
  VerdictCounts counts;
  bool partial = false;                            // the sweep stopped before it had met them all
  std::map<std::string, Amount> found;             // the worst so far, by quantity
  std::map<std::string, std::string> attained_on;  // the first graph with it

  std::string graph_with_worst(const Quantity& quantity) const;  // empty if none is known
  bool passes() const { return !partial && counts.holds == counts.total(); }
  Amount worst(const Quantity& quantity) const;
};

// The first, and so the smallest, instance where something went wrong.
struct NotableInstance {
  std::string graph;
  Setting setting;
  std::string explanation;  // the explanation of the trace, the error, or the limit
};

struct ClaimCounts {
  std::string name;
  bool decides = true;
  VerdictCounts counts;
  std::optional<NotableInstance> failure;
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
  std::string protocol;
  Setting parameters;  // as the options or the protocol write them
  Daemon daemon;
  Grouping grouping = Grouping::size;
  Coverage coverage;
  std::size_t graphs = 0;  // with an instance that was checked
  std::size_t duplicates = 0;
  std::uint64_t configurations = 0;
  std::uint64_t resumed = 0;
  std::uint64_t skipped = 0;
  VerdictCounts counts;
  std::vector<ClaimCounts> claims;
  std::vector<Quantity> quantities;
  std::vector<Group> groups;          // by their keys, and then in the order in which they were met
  std::vector<std::string> warnings;  // those that every instance gave
  std::vector<AnswerWarning> answer_warnings;
  std::optional<NotableInstance> first_skipped;
  std::optional<NotableInstance> first_failure;
  std::optional<NotableInstance> first_unknown;
  std::optional<NotableInstance> first_error;
  std::string stopped;  // why instances were left out
  std::string journal;  // where its results are kept, if they are
  ExitStatus status = exit_holds;

  // Results come in the order of the enumeration.
  void add(const SweepInstance& instance, const Field& result);
  void skip(const NotableInstance& unsuitable);
  // No instance was started from this size on.
  void stop(int size, const std::string& why, ExitStatus outcome);

  Amount worst(const Quantity& quantity) const;  // over all groups
  const char* key_name() const;                  // such as "n"

 private:
  Group& group_of(const SweepInstance& instance);
  void add_answers(const SweepInstance& instance, const Field& result, Group& group);
  void add_warnings(const SweepInstance& instance, const Field& result);

  std::optional<std::size_t> last_graph_;
  bool any_warnings_seen_ = false;
};

}  // namespace settle
