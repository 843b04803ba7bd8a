#include "core/semantics/rewrite/rewrite.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/language/models.h"

namespace settle {
namespace {

void check_population(const Protocol& protocol, const Daemon& daemon) {
  const auto interaction = std::ranges::find_if(protocol.actions, &Action::interaction);
  if (interaction == protocol.actions.end() || daemon.kind == DaemonKind::central) return;
  throw Error(fmt::format("a population has no {} daemon, since each step is one meeting",
                          name_of(daemon.kind)),
              interaction->span, "take the central daemon");
}

void check_global_fairness(const Protocol& protocol, const Daemon& daemon) {
  if (daemon.fairness != Fairness::global) return;
  const auto refuse = [](const std::string& what, const Span& span) {
    throw Error(fmt::format("global fairness takes every possible step in the end, so it does not "
                            "go with {}",
                            what),
                span, "take weak or strong fairness");
  };
  if (daemon.bound > 0) refuse("a bound, which forbids some of them", {});
  const Faults& faults = protocol.faults;
  if (faults.kind == FaultKind::crash || faults.are_byzantine())
    refuse(fmt::format("{} faults, which never have to strike", name_of(faults.kind)), faults.span);
  for (const Action& action : protocol.actions) {
    if (action.role != Role::program)
      refuse("an environment, which has its own fairness", action.span);
  }
  for (const Variable& variable : protocol.variables) {
    if (variable.lossy) refuse("a lossy channel, which never has to lose", variable.span);
  }
}

void check_loss(const Protocol& protocol, const Daemon& daemon) {
  const auto lossy = std::ranges::find_if(protocol.variables, &Variable::lossy);
  if (lossy == protocol.variables.end() || daemon.kind != DaemonKind::synchronous) return;
  throw Error("a lossy channel does not go with the synchronous daemon", lossy->span,
              "a receiver that is ready would take each message before a step could lose it");
}

}  // namespace

FaultEncoding rewrite(const Instance& declared, Protocol& protocol) {
  check_population(protocol, declared.daemon());
  check_global_fairness(protocol, declared.daemon());
  check_loss(protocol, declared.daemon());
  expand_families(declared, protocol);
  FaultEncoding faults = add_faults(declared, protocol);
  implement_channels(declared, protocol, faults);
  return faults;
}

}  // namespace settle
