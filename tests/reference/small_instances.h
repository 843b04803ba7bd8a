// The small networks on which a proof for every network is put to the test.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <random>
#include <vector>

#include "checker/verify.h"

namespace settle::reference {

// The graph with ids, a root and ports drawn at random.
NetworkPlan shuffled_plan(const NetworkPlan& graph, std::mt19937_64& random);

// Each admitted small graph of that degree, shuffled. Its nodes have the attribute `load`.
std::vector<Instance> small_instances(const std::shared_ptr<const Protocol>& protocol,
                                      int max_degree, std::uint64_t seed,
                                      double most_configurations = 8'000);

// Nothing if no configuration is initial, so that there is nothing to claim.
std::optional<Report> check_exhaustively(const Instance& instance, const Request& request,
                                         Context& context);

}  // namespace settle::reference
