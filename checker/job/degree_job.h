// The questions asked of every network, perhaps of a bounded degree, with their answers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/job/job.h"

namespace settle {

struct DegreeJob : JobTemplate {
  // The instance on which a claim fails, if it does.
  std::optional<Job> counterexample(const ClaimResult& result) const {
    if (!result.network) return std::nullopt;
    return Job{*this, *result.network};
  }

  // The claim whose network stands for the whole report: the first that fails, and a property
  // rather than a query. Null if none fails.
  const ClaimResult* leading_failure() const {
    const ClaimResult* first = nullptr;
    for (const ClaimResult& result : report.claims) {
      if (!result.network) continue;
      if (decides(protocol->claims[result.claim])) return &result;
      if (first == nullptr) first = &result;
    }
    return first;
  }

  // Whether it asks for more than views and potentials can cover.
  bool needs_theorems() const { return max_degree == 0 || !request.open_parameters.empty(); }

  // Throws Rejected unless the proof shows the claim, given that its lemmas hold. If they are
  // wanted, it returns the obligations as scripts in SMT-LIB.
  std::vector<std::string> check(int claim, const Proof& proof, const Context& context,
                                 bool wants_scripts = false) const;

  int max_degree = 0;  // 0 for any
  Report report;
};

}  // namespace settle
