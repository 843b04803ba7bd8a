#include "core/semantics/rewrite/pasts.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/supervision.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/language/checks/checks.h"
#include "core/language/models.h"
#include "core/semantics/elements.h"
#include "core/semantics/rewrite/rewrite.h"
#include "core/semantics/rewrite/tree_builder.h"
#include "core/topology/distances.h"

namespace settle {
namespace {

constexpr int most_nodes_with_link_faults = 64;

// The protocol as it ran before the fault.
Protocol without_faults(Protocol protocol) {
  const std::vector<ExprPtr> conditions = initial_around_fault(protocol).before;
  protocol.initial = conditions.empty() ? nullptr : join_all(ExprKind::logical_and, conditions);
  protocol.faults = {};
  return protocol;
}

std::string name_of_past(const Network& network, Link link) {
  return fmt::format("the graph {} the link {}-{}",
                     network.adjacent(link.first, link.second) ? "without" : "with",
                     network.name(link.first), network.name(link.second));
}

// Names each parameter that would have another value on the earlier graph, if that graph suited the
// protocol with those values. It is empty if there is none.
std::string advice_on_parameters(const Instance& instance, const Network& earlier) {
  const auto protocol = std::make_shared<const Protocol>(without_faults(*instance.declared()));
  std::vector<std::string> differences;
  std::string example;
  try {
    const Instance there = Instance::without_cells(protocol, earlier, instance.daemon());
    for (int i = 0; i < std::ssize(protocol->parameters); ++i) {
      if (there.parameter(i) == instance.parameter(i)) continue;
      const std::string& name = protocol->parameters[i].name;
      const std::string value = instance.describe(there.parameter(i));
      differences.push_back(fmt::format("`{}` is {} here and would be {} there", name,
                                        instance.describe(instance.parameter(i)), value));
      example += fmt::format(" -p {}={}", name, value);
    }
  } catch (const Error&) {
    return {};
  }
  if (differences.empty()) return {};
  return fmt::format(
      "The parameter {}. A fault changes no parameter, so give a value that suits "
      "both graphs, as in{}.",
      joined(differences), example);
}

bool is_bridge(const Network& network, Link link) {
  std::vector<Link> others = network.plan().links;
  return std::erase(others, link) > 0 && !is_connected(network.size(), others);
}

// The other ports keep their order. A ring that is cut and a path that is closed keep their
// direction.
Network with_link_toggled(const Network& network, Link link) {
  NetworkPlan plan = network.plan();
  const bool was_there = std::erase(plan.links, link) > 0;
  if (!was_there) plan.links.push_back(link);
  plan.weights.erase(link);
  for (const auto& [p, q] : {link, Link(link.second, link.first)}) {
    std::vector<Process>& ports = plan.ports[p];
    if (std::erase(ports, q) == 0)
      ports.insert(std::ranges::find_if(ports, [other = q](Process r) { return r > other; }), q);
  }
  std::vector<Process>& line = plan.line;
  if (was_there && !line.empty()) {
    const Process first = network.succ(link.first) == link.second ? link.second : link.first;
    std::ranges::rotate(line, std::ranges::find(line, first));
  } else if (!line.empty() &&
             (!network.is_path() || Link(std::minmax(line.front(), line.back())) != link)) {
    line.clear();
  }
  return Network(std::move(plan));
}

// The values of both.
Domain joined_domain(const Domain& a, const Domain& b, const Span& where) {
  Domain both = a;
  both.adds_none = a.adds_none || b.adds_none;
  if (a.kind == Domain::Kind::range && b.kind == a.kind) {
    both.low = std::min(a.low, b.low);
    both.count = std::max(a.low + (a.count - 1), b.low + (b.count - 1)) - both.low + 1;
    return both;
  }
  if (a.kind == b.kind && a.values == b.values) return both;
  limit_listing(a.size() + b.size(), "values in this type, on all the graphs together", where);
  std::vector<Value> all;
  for (const Domain* each : {&a, &b}) {
    for (std::int64_t digit = 0; digit < each->size(); ++digit) all.push_back(each->value(digit));
  }
  const Value set = Value::set(std::move(all));
  return {.count = std::ssize(set.items()), .values = set.items()};
}

}  // namespace

std::shared_ptr<const Protocol> protocol_before_the_fault(const Protocol& declared,
                                                          const Instance& instance) {
  Protocol protocol = without_faults(declared);
  for (int i = 0; i < std::ssize(protocol.parameters); ++i) {
    Parameter& parameter = protocol.parameters[i];
    parameter.value = TreeBuilder(protocol, parameter.span).literal(instance.parameter(i));
  }
  return std::make_shared<const Protocol>(std::move(protocol));
}

// A claim that reads `pred` or `succ` speaks of this graph, and rules out no earlier one.
bool needs_orientation(Protocol protocol) {
  if (protocol.is_migrated) return protocol.reads.orientation;
  protocol.claims.clear();
  protocol.measures.clear();
  ErrorLog log;
  check_types(protocol, {}, log);
  return protocol.reads.orientation;
}

std::optional<Network> network_before(const Network& network, Link link, bool is_oriented) {
  if (is_bridge(network, link)) return std::nullopt;
  Network earlier = with_link_toggled(network, link);
  if (is_oriented && !earlier.is_ring() && !earlier.is_path()) return std::nullopt;
  return earlier;
}

std::vector<Past> pasts_of(const Instance& declared) {
  const Faults& faults = declared.protocol().faults;
  const Network& network = declared.network();
  const std::shared_ptr<const Protocol> protocol =
      protocol_before_the_fault(declared.protocol(), declared);
  if (faults.kind == FaultKind::transient)
    return {{std::make_shared<Instance>(protocol, network, declared.daemon())}};

  if (network.size() > most_nodes_with_link_faults) {
    throw Error(
        fmt::format("link faults are limited to graphs of {} nodes", most_nodes_with_link_faults),
        faults.span);
  }
  std::vector<Past> pasts;
  const bool is_oriented = needs_orientation(*protocol);
  for (Process p = 0; p < network.size(); ++p) {
    for (Process q = p + 1; q < network.size(); ++q) {
      Supervision::poll();
      const std::optional<Network> earlier = network_before(network, {p, q}, is_oriented);
      if (!earlier) continue;
      try {
        pasts.push_back(
            {std::make_shared<Instance>(protocol, *earlier, declared.daemon()), Link(p, q)});
      } catch (const Unsuitable& unsuitable) {
        // The protocol cannot have run there, unless only the values of its parameters forbid it.
        const std::string advice = advice_on_parameters(declared, *earlier);
        if (advice.empty() || protocol->is_migrated) continue;
        throw Error(
            fmt::format("with the parameters of this graph, {} does not meet this requirement",
                        name_of_past(network, {p, q})),
            unsuitable.span, advice);
      }
    }
  }
  if (pasts.empty()) throw no_link_can_have_changed(faults);
  return pasts;
}

Unsuitable no_link_can_have_changed(const Faults& faults) {
  return Unsuitable(
      "no connected graph with one link more or fewer suits the protocol, so no link can have "
      "changed",
      faults.span, "Such a graph must meet each `topology` and `require`, too.");
}

Error nothing_to_strike(const Instance& instance, const Past& past) {
  const std::string advice = advice_on_parameters(instance, past.instance->network());
  return Error(
      fmt::format(
          "{} has no legitimate configuration{}, so the fault of that link cannot be checked",
          name_of_past(instance.network(), past.link.value()),
          past.instance->declared()->initial ? " that `initial` leads to" : ""),
      instance.protocol().legitimate->span,
      advice.empty()
          ? "If the protocol is not meant for that graph, say so with `topology` or `require`."
          : advice);
}

std::map<std::optional<Value>, Domain> layout_of_copy(const std::vector<Past>& pasts, int variable,
                                                      Process owner) {
  std::map<std::optional<Value>, Domain> layout;
  for (const Past& past : pasts) {
    for (auto [index, end] = past.instance->cells_of(variable, owner); index < end; ++index) {
      const Cell& cell = past.instance->cells()[index];
      const auto [entry, is_new] = layout.try_emplace(cell.key, cell.domain);
      if (!is_new) {
        entry->second = joined_domain(entry->second, cell.domain,
                                      past.instance->protocol().variables[variable].span);
      }
    }
  }
  return layout;
}

std::vector<int> find_copies(const Instance& instance, const Instance& past) {
  const auto declared = std::ssize(instance.declared()->variables);
  std::vector<int> copies;
  copies.reserve(past.cells().size());
  for (const Cell& cell : past.cells()) {
    copies.push_back(
        cell.variable < declared
            ? instance.find_cell(cell.variable + instance.faults().first_copy, cell.owner, cell.key)
                  .value()
            : -1);
  }
  return copies;
}

}  // namespace settle
