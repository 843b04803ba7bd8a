#include "tools/formats/report/text_models.h"

#include <fmt/format.h>

#include <optional>

#include "core/base/wording.h"
#include "core/language/models.h"
#include "core/semantics/faults.h"
#include "core/semantics/value_text.h"

namespace settle {

bool is_listed(const Variable& variable) {
  return variable.purpose == Purpose::state || variable.purpose == Purpose::face;
}

bool is_unused_face(const Instance& instance, const Configuration& configuration,
                    const Cell& cell) {
  return instance.protocol().variables[cell.variable].purpose == Purpose::face &&
         !is_faulty(instance, configuration, cell.owner);
}

std::string describe_faults(const Protocol& protocol) {
  std::vector<std::string> globals;
  std::vector<std::string> constants;
  for (const Variable& variable : protocol.variables) {
    if (variable.global && !variable.constant && !variable.ghost) globals.push_back(variable.name);
    if (!variable.global && variable.constant && !variable.from_graph)
      constants.push_back(variable.name);
  }
  std::string text = describe(protocol.faults);
  const bool lies = protocol.faults.are_byzantine();
  if ((lies || protocol.faults.kind == FaultKind::transient) && !globals.empty())
    text += ", which corrupts no global: " + joined(globals);
  if (lies && !constants.empty()) text += "; nobody lies about a constant: " + joined(constants);
  return text;
}

std::string counted_configurations(const Protocol& protocol, const Count& count) {
  const Faults& faults = protocol.faults;
  if (faults.kind == FaultKind::none)
    return counted(count, protocol.initial ? "reachable configuration" : "configuration");
  return fmt::format("{} of a configuration and a fault (who is faulty{})", counted(count, "pair"),
                     faults.precede_the_start()        ? ", and the configuration that it struck"
                     : faults.kind == FaultKind::crash ? ", and who has crashed"
                                                       : "");
}

bool is_channel(const Instance& instance, const Cell& cell) {
  return instance.protocol().variables[cell.variable].purpose == Purpose::channel;
}

std::string name_of_channel(const Instance& instance, const Cell& cell) {
  return fmt::format("{} {}->{}", instance.protocol().variables[cell.variable].name,
                     instance.network().name(cell.owner), instance.describe(cell.key.value()));
}

std::vector<std::string> fault_marks(const Instance& instance, const Configuration& configuration) {
  std::vector<std::string> marks(instance.network().size());
  for (const Process p : faulty_processes(instance, configuration))
    marks[p] = instance.protocol().faults.are_byzantine() ? "Byzantine" : "faulty";
  for (const Process p : crashed_processes(instance, configuration)) marks[p] = "crashed";
  return marks;
}

std::vector<std::string> fault_effects(const Instance& instance, const Configuration& start) {
  if (instance.faults().pasts.empty()) return {};
  const Network& network = instance.network();
  const BeforeTheFault before = before_the_fault(instance, start);
  std::vector<std::string> effects;
  if (const std::optional<Link>& link = before.past.link) {
    effects.push_back(
        fmt::format("the link {}-{} {}", network.name(link->first), network.name(link->second),
                    network.adjacent(link->first, link->second) ? "is new" : "is gone"));
  }
  std::vector<std::vector<std::string>> changes(network.size());
  for (std::size_t i = 0; i < start.size(); ++i) {
    const Cell& cell = instance.cells()[i];
    if (cell.owner == no_process ||
        !(is_listed(instance.protocol().variables[cell.variable]) || is_channel(instance, cell)))
      continue;
    const std::optional<int> was =
        before.past.instance->find_cell(cell.variable, cell.owner, cell.key);
    if (was && before.configuration[*was] == start[i]) continue;
    changes[cell.owner].push_back(
        fmt::format("{}: {} -> {}", instance.describe(cell),
                    was ? value_text(instance, cell, before.configuration[*was]) : "(new)",
                    value_text(instance, cell, start[i])));
  }
  for (Process p = 0; p < network.size(); ++p) {
    if (!changes[p].empty())
      effects.push_back(fmt::format("at process {}, {}", network.name(p), joined(changes[p])));
  }
  return effects;
}

}  // namespace settle
