// The instances of a study, smallest first: by graph, then by parameters, then by ids and the like.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "checker/study/ranges.h"
#include "checker/study/study_spec.h"
#include "core/topology/variations.h"

namespace settle {

struct StudyInstance {
  std::size_t graph = 0;  // its place in the family
  NetworkPlan plan;       // whose label read_graph takes
  Setting setting;
  std::shared_ptr<const JobTemplate> job_template;
  Formulas formulas;  // of the setting, if a page is to show them
};

// Which ids, roots and other choices the verdicts of a study cover.
struct Coverage {
  std::vector<std::vector<std::string>> choices;  // such as {"ids", "all"}
  std::vector<std::string> cautions;              // what can matter and was not varied
  std::vector<std::string> unvaried;              // the names of those, such as "ids"
};

class InstanceEnumerator {
 public:
  InstanceEnumerator(const StudySpec& spec, ParameterRanges ranges);

  // The choices for a graph are listed only when its turn comes, and may be refused then.
  std::optional<StudyInstance> next();

  const std::vector<NetworkPlan>& graphs() const { return graphs_; }
  const NetworkPlan& current_graph() const { return graphs_[next_graph_ - 1]; }  // after next()
  std::size_t duplicates() const { return duplicates_; }  // dropped from the family as isomorphic
  // The labels of the graphs so far on which the range of some parameter is empty.
  const std::vector<std::string>& out_of_range() const { return out_of_range_; }
  std::shared_ptr<const JobTemplate> first_job_template() { return ranges_.job_template({}); }
  Coverage coverage() const;

 private:
  bool is_only_run_on(const NetworkPlan& graph) const;
  void drop_isomorphic_graphs();
  std::vector<NetworkPlan> distinct_graphs(bool order_matters) const;
  void note(const Reads& reads);
  std::vector<NetworkPlan> choices(const NetworkPlan& graph, const JobTemplate& job_template);
  std::vector<NetworkPlan> choices_reading(const NetworkPlan& graph, const Reads& reads);

  StudySpec spec_;
  ParameterRanges ranges_;
  Aspects varied_;
  Reads reads_;  // by the protocol, under any setting so far
  bool orientation_matters_ = false;
  bool quantifier_order_matters_ = false;  // on some instance so far
  std::vector<NetworkPlan> graphs_;
  std::size_t duplicates_ = 0;
  std::vector<std::string> out_of_range_;

  std::size_t next_graph_ = 0;
  std::deque<Setting> settings_;  // left for the current graph
  Setting setting_;
  Formulas formulas_;
  std::deque<NetworkPlan> plans_;  // left for the current setting
};

}  // namespace settle
