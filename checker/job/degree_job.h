// The questions asked of every network of a bounded degree, with their answers.
#pragma once

#include <optional>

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

  int max_degree = 0;
  Report report;
};

}  // namespace settle
