#include "tests/reference/small_instances.h"

#include <string>
#include <utility>

#include "core/topology/families.h"

namespace settle::reference {
namespace {

template <class Item>
void shuffle_portably(std::vector<Item>& items, std::mt19937_64& random) {
  for (std::size_t i = 1; i < items.size(); ++i) std::swap(items[i], items[random() % (i + 1)]);
}

}  // namespace

NetworkPlan shuffled_plan(const NetworkPlan& graph, std::mt19937_64& random) {
  NetworkPlan plan = Network(graph).plan();
  shuffle_portably(plan.ids, random);
  for (std::vector<Process>& ports : plan.ports) shuffle_portably(ports, random);
  plan.root = static_cast<Process>(random() % plan.size);
  return plan;
}

std::vector<Instance> small_instances(const std::shared_ptr<const Protocol>& protocol,
                                      int max_degree, std::uint64_t seed,
                                      double most_configurations) {
  static const std::vector<NetworkPlan> graphs =
      read_family("connected:2..4,ring:2,ring:5,path:5,connected:3");
  std::mt19937_64 random(seed);
  std::vector<Instance> instances;
  for (const NetworkPlan& graph : graphs) {
    NetworkPlan plan = shuffled_plan(graph, random);
    if (Network(plan).max_degree() > max_degree) continue;
    for (const std::int64_t id : plan.ids) plan.attributes["load"].push_back(std::to_string(id));
    try {
      Instance instance(protocol, Network(plan));
      double configurations = 1;
      for (const Cell& cell : instance.cells())
        configurations *= static_cast<double>(cell.domain.size());
      if (configurations <= most_configurations) instances.push_back(std::move(instance));
    } catch (const Unsuitable&) {
      continue;
    }
  }
  return instances;
}

std::optional<Report> check_exhaustively(const Instance& instance, const Request& request,
                                         Context& context) {
  try {
    return verify(instance, request, context);
  } catch (const Error& error) {
    if (std::string(error.what()).find("initial") != std::string::npos) return std::nullopt;
    throw;
  }
}

}  // namespace settle::reference
