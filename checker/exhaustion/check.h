// Older names of verify(), which the program still calls.
#pragma once

#include <map>

#include "checker/verify.h"

namespace settle {

inline Report check(const Instance& instance, const Request& request, Context& context) {
  return verify(instance, request, context);
}

inline Report prove(const Instance& instance, Request request, Context& context, double effort) {
  request.portfolio = Portfolio::prove;
  request.effort = effort;
  return verify(instance, request, context);
}

struct EveryNetworkReport {
  Report report;
  std::map<int, std::shared_ptr<const Instance>> networks;
};

inline constexpr double default_search_effort = 1;

inline EveryNetworkReport prove_on_every_network(const std::shared_ptr<const Protocol>& protocol,
                                                 int max_degree, Request request, Context& context,
                                                 double effort) {
  request.effort = effort;
  EveryNetworkReport answers{verify(protocol, max_degree, request, context)};
  for (const ClaimResult& result : answers.report.claims) {
    if (result.network) answers.networks[result.claim] = result.network;
  }
  return answers;
}

}  // namespace settle
