// A study asks the same questions of many instances: a family of graphs, with ranges of parameters
// and every choice of ids, root and the like.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/job/job_spec.h"

namespace settle {

// What the rows of a study's table go by.
enum class Grouping { size, diameter, degree };

// The value of a parameter may be a range such as n-2..n+1, or a list with commas.
struct StudySpec : JobSpec {
  std::string graphs;  // as read_family takes it
  bool all_ports = false;
  bool all_orientations = false;
  bool all_numberings = false;
  std::vector<Grouping> grouping;  // by default the size
  std::optional<double> instance_timeout;
  bool wants_formulas = false;  // each instance says which formulas give its setting

  // In place of verifying claims, it may sample the times of random runs.
  bool samples = false;
  std::int64_t runs = 1000;
  std::optional<std::int64_t> max_moves;
  std::string until;  // where the runs end, in place of `legitimate`

  bool varies_networks() const {
    return ids == "all" || root == "all" || all_ports || all_orientations || all_numberings;
  }
  bool takes_large_networks() const { return samples || portfolio == Portfolio::hunt; }
};

}  // namespace settle
