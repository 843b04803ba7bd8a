// A choice is built one decision at a time: which node has this id, which neighbour is behind this
// port. Isomorphic partial choices have isomorphic completions, so only one of them is kept after
// each decision. The work then grows with the answer and not with n!.
#include "core/topology/variations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "core/base/supervision.h"
#include "core/topology/automorphisms.h"
#include "core/topology/families.h"
#include "core/topology/labels.h"

namespace settle {
namespace {

constexpr int max_permuted_size = 16;  // for all ids or all ports

// The aspects as far as they are decided. What the protocol does not read stays undecided.
struct Choice {
  std::vector<std::optional<std::int64_t>> ids;
  std::optional<Process> root;
  std::optional<bool> reversed;
  std::vector<std::vector<Process>> ports;  // for each node, the ports decided so far
  bool numbered = false;                    // an isomorphism must keep the indices
};

Choice own_choice(const Network& network, Aspects decided) {
  const NetworkPlan& plan = network.plan();
  Choice choice;
  if (decided.ids) choice.ids.assign(plan.ids.begin(), plan.ids.end());
  if (decided.root) choice.root = plan.root;
  if (decided.orientation && !plan.line.empty()) choice.reversed = false;
  if (decided.ports) choice.ports = plan.ports;
  choice.numbered = decided.numbering;
  choice.ids.resize(plan.size);
  return choice;
}

// Encodes a network with a choice as a coloured graph. Where links carry information, each becomes
// a chain of two more vertices, one for each end. Colours mean the same in all the graphs of one
// encoder.
class GraphEncoder {
 public:
  ColoredGraph encode(const Network& network, const Choice& choice) {
    const NetworkPlan& plan = network.plan();
    ColoredGraph graph;
    for (Process p = 0; p < plan.size; ++p) {
      std::vector<std::string> attributes;
      for (const auto& [name, values] : plan.attributes)
        attributes.insert(attributes.end(), {name, values[p]});
      graph.colors.push_back(
          color({plan.ring_of_two ? Part::ring_node : Part::node, choice.ids[p], choice.root == p,
                 choice.numbered ? p : 0, std::move(attributes)}));
    }
    const bool weighted = std::any_of(plan.weights.begin(), plan.weights.end(),
                                      [](const auto& entry) { return entry.second != 1; });
    if (!choice.reversed && choice.ports.empty() && !weighted) {
      graph.edges = plan.links;
      return graph;
    }
    for (const auto& [p, q] : plan.links) {
      const auto end = static_cast<int>(graph.colors.size());
      graph.colors.push_back(end_color(network, choice, p, q));
      graph.colors.push_back(end_color(network, choice, q, p));
      graph.edges.insert(graph.edges.end(), {{p, end}, {end, end + 1}, {end + 1, q}});
    }
    return graph;
  }

 private:
  enum class Part { node, ring_node, link_end };
  // For a node: its id, whether it is the root, its index and its attributes. For the end of a
  // link: its port, whether it leads to succ, and its weight.
  using ColorKey =
      std::tuple<Part, std::optional<std::int64_t>, bool, std::int64_t, std::vector<std::string>>;

  int color(ColorKey key) {
    return colors_.try_emplace(std::move(key), static_cast<int>(colors_.size())).first->second;
  }

  int end_color(const Network& network, const Choice& choice, Process p, Process q) {
    std::optional<std::int64_t> port;
    if (!choice.ports.empty()) {
      const std::vector<Process>& ports = choice.ports[p];
      const auto found = std::find(ports.begin(), ports.end(), q);
      if (found != ports.end()) port = found - ports.begin();
    }
    const bool onward =
        choice.reversed && (*choice.reversed ? network.pred(p) : network.succ(p)) == q;
    const auto weight = network.plan().weights.find(std::minmax(p, q));
    return color({Part::link_end,
                  port,
                  onward,
                  weight == network.plan().weights.end() ? 1 : weight->second,
                  {}});
  }

  std::map<ColorKey, int> colors_;
};

Error too_many_choices(const Network& network) {
  return Error(fmt::format("{} has more than {} choices of ids, root, orientation and ports",
                           network.plan().label, max_family_size),
               {}, "Vary fewer of them, or take smaller graphs.");
}

// Throws before any enumeration if there must be too many choices. Their number is at least the
// number of all assignments divided by the order of the automorphism group.
void refuse_if_many(const Network& network, const Choice& fixed, Aspects varied) {
  if ((varied.ids || varied.ports) && network.size() > max_permuted_size) {
    throw Error(fmt::format("all ids or all ports can be tried on at most {} nodes, and {} has {}",
                            max_permuted_size, network.plan().label, network.size()));
  }
  double log10_count = -log10_automorphisms(GraphEncoder().encode(network, fixed));
  const auto permute = [&](std::size_t items) {
    for (; items > 1; --items) log10_count += std::log10(static_cast<double>(items));
  };
  if (varied.ids) permute(network.size());
  if (varied.root) log10_count += std::log10(network.size());
  for (Process p = 0; varied.ports && p < network.size(); ++p) permute(network.neighbors(p).size());
  if (log10_count > std::log10(max_family_size)) throw too_many_choices(network);
}

std::vector<Choice> all_choices(const Network& network, const Choice& fixed, Aspects varied) {
  GraphEncoder encoder;
  std::vector<Choice> choices{fixed};
  // `take(choice, option)` makes the decision, and says whether the option was still free.
  const auto decide = [&](int options, const auto& take) {
    std::set<std::vector<int>> seen;
    for (const Choice& before : std::exchange(choices, {})) {
      for (int option = 0; option < options; ++option) {
        Choice choice = before;
        if (take(choice, option) &&
            seen.insert(canonical_form(encoder.encode(network, choice))).second)
          choices.push_back(std::move(choice));
      }
    }
  };
  const int n = network.size();
  if (varied.orientation) {
    decide(2, [](Choice& choice, int option) {
      choice.reversed = option == 1;
      return true;
    });
  }
  if (varied.root) {
    decide(n, [&](Choice& choice, int option) {
      choice.root = (network.root() + option) % n;
      return true;
    });
  }
  for (Process owner = 0; varied.ids && owner < n; ++owner)
    decide(n, [&](Choice& choice, Process p) {
      return !std::exchange(choice.ids[p], network.id(owner));
    });
  for (Process p = 0; varied.ports && p < n; ++p) {
    const std::vector<Process>& neighbors = network.neighbors(p);
    for (std::size_t port = 0; port < neighbors.size(); ++port) {
      decide(static_cast<int>(neighbors.size()), [&](Choice& choice, int option) {
        choice.ports.resize(n);
        choice.ports[p].push_back(neighbors[option]);
        return std::ranges::count(choice.ports[p], neighbors[option]) == 1;
      });
    }
  }
  if (choices.size() > max_family_size) throw too_many_choices(network);
  return choices;
}

}  // namespace

std::vector<NetworkPlan> without_isomorphic(std::vector<NetworkPlan> plans, Aspects read) {
  GraphEncoder encoder;
  std::set<std::vector<int>> seen;
  std::vector<NetworkPlan> kept;
  for (NetworkPlan& plan : plans) {
    const Network network(plan);
    const auto form = canonical_form(encoder.encode(network, own_choice(network, read)));
    // A graph with an error or a warning is kept, so that the user gets to see it.
    if (seen.insert(form).second || plan.weight_error || !plan.warnings.empty())
      kept.push_back(std::move(plan));
  }
  return kept;
}

std::vector<NetworkPlan> variations(const NetworkPlan& plan, Aspects read, Aspects varied) {
  const Network network(plan);
  varied = {read.ids && varied.ids, read.root && varied.root,
            read.orientation && varied.orientation && !network.plan().line.empty(),
            read.ports && varied.ports};
  if (!varied.ids && !varied.root && !varied.orientation && !varied.ports) return {network.plan()};
  const Choice fixed = own_choice(network, {read.ids && !varied.ids, read.root && !varied.root,
                                            read.orientation && !varied.orientation,
                                            read.ports && !varied.ports, read.numbering});
  refuse_if_many(network, fixed, varied);
  const NetworkPlan& base = network.plan();
  std::vector<NetworkPlan> result;
  for (const Choice& choice : all_choices(network, fixed, varied)) {
    Supervision::tick(base.links.size() + 64);
    NetworkPlan& made = result.emplace_back(base);
    for (Process p = 0; p < base.size; ++p) made.ids[p] = choice.ids[p].value_or(base.ids[p]);
    made.root = choice.root.value_or(base.root);
    if (choice.reversed == true) std::ranges::reverse(made.line);
    if (!choice.ports.empty()) made.ports = choice.ports;
    made.label = label_with_changes(base, made);
  }
  return result;
}

}  // namespace settle
