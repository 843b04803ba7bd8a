#include "checker/proof/every_network/small_networks.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "checker/proof/tuning.h"
#include "core/locality/footprint.h"
#include "core/topology/families.h"
#include "core/topology/variations.h"

namespace settle {
namespace {

void add_numbers(const Expr& expr, std::set<std::int64_t>& numbers) {
  if (expr.kind == ExprKind::integer) numbers.insert(expr.number);
  for (const ExprPtr& operand : expr.operands) add_numbers(*operand, numbers);
}

// The greatest numbers in guards, definitions and parameters. An id may be compared with one.
std::vector<std::int64_t> special_ids(const Protocol& protocol) {
  std::set<std::int64_t> numbers;
  for (const Action& action : protocol.actions) add_numbers(*action.guard, numbers);
  for (const Definition& definition : protocol.definitions) add_numbers(*definition.body, numbers);
  for (const Parameter& parameter : protocol.parameters) add_numbers(*parameter.value, numbers);
  constexpr std::int64_t greatest = std::int64_t{1} << 60;
  std::erase_if(numbers, [](std::int64_t number) { return number < 2 || number > greatest; });
  std::vector<std::int64_t> ids(numbers.rbegin(), numbers.rend());
  ids.resize(std::min(ids.size(), proof_tuning::most_special_ids));
  return ids;
}

}  // namespace

std::vector<NetworkPlan> small_graphs(const Protocol& protocol, int max_degree) {
  std::string families = has_topology(protocol, Topology::ring)
                             ? "ring:2..12"
                             : "connected:2..5,ring:6..12,path:6..12,trees:6,grid:2x3";
  if (max_degree >= 6)
    families += fmt::format(",star:7..{}", std::min(max_degree + 1, proof_tuning::largest_star));
  std::vector<NetworkPlan> graphs = read_family(families);
  std::erase_if(graphs,
                [&](const NetworkPlan& graph) { return Network(graph).max_degree() > max_degree; });
  return graphs;
}

std::vector<NetworkPlan> labellings_of(const Protocol& protocol, const NetworkPlan& graph) {
  if (graph.size > proof_tuning::largest_varied) return {graph};
  const Reads& reads = protocol.reads;
  const Aspects read{reads.ids, reads.root, reads.orientation, reads.ports};
  std::vector<NetworkPlan> all;
  try {
    all = variations(graph, read, read);
  } catch (const Error&) {
    return {graph};  // there are too many to list
  }
  std::vector<NetworkPlan> sample;
  const std::size_t stride =
      (all.size() + proof_tuning::most_labellings - 1) / proof_tuning::most_labellings;
  for (std::size_t i = 0; i < all.size(); i += stride) sample.push_back(std::move(all[i]));
  if (!reads.ids || graph.size > 3) return sample;
  for (const std::int64_t id : special_ids(protocol)) {
    NetworkPlan& shifted = sample.emplace_back(graph);
    shifted.ids.clear();
    for (Process p = 0; p < graph.size; ++p) shifted.ids.push_back(id + p);
  }
  return sample;
}

}  // namespace settle
