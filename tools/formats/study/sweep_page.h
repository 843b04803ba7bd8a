// The page of a sweep: a tile for each graph and setting, and the worst cases against n.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/formats/json/json.h"
#include "tools/formats/study/write_summary.h"

namespace settle {

// What the table and the plots of the page show: the `axis`, the `quantities`, the `groups` with a
// value of each, and the `columns`, which list the groups of each curve.
Json sweep_plot_data(const Summary& summary);

class SweepPage {
 public:
  void add(const StudyInstance& instance, const InstanceResult& result);
  std::string page(const Summary& summary, const StudySpec& spec, const CommandFor& command) const;

 private:
  // The first instance of a tile in which some claims fail, or that has an error or no answer.
  struct Example {
    std::string title;
    NotableInstance instance;
  };

  // The instances that differ only in ids, root, orientation and ports.
  struct Tile {
    NetworkPlan plan;  // empty if it is too large to draw
    std::string parameters;
    VerdictCounts counts;
    std::vector<std::string> failed;  // the claims and queries that fail in any
    std::vector<Example> examples;
  };

  std::vector<Tile> tiles_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;  // by graph and parameters
};

}  // namespace settle
