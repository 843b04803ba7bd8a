#include "core/language/models.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/language/checks/checks.h"
#include "core/language/conjuncts.h"
#include "core/language/walk.h"

namespace settle {
namespace {

constexpr std::array fault_names{"none",  "transient", "link",
                                 "crash", "byzantine", "byzantine-broadcast"};

}  // namespace

const char* name_of(FaultKind kind) { return fault_names[static_cast<std::size_t>(kind)]; }

std::optional<FaultKind> parse_fault_kind(std::string_view word) {
  const auto* found = std::ranges::find(fault_names, word);
  if (found == fault_names.end()) return std::nullopt;
  return static_cast<FaultKind>(found - fault_names.begin());
}

std::string describe(const Faults& faults) {
  if (faults.kind == FaultKind::none) return name_of(faults.kind);
  return fmt::format("{}:{}", name_of(faults.kind), faults.count);
}

bool has_faces(const Faults& faults, DaemonKind daemon) {
  return faults.kind == FaultKind::byzantine && daemon == DaemonKind::synchronous;
}

bool is_population(const Protocol& protocol) {
  return std::ranges::any_of(protocol.actions, &Action::interaction);
}

bool has_channels(const Protocol& protocol) {
  return std::ranges::count(protocol.variables, Purpose::channel, &Variable::purpose) > 0;
}

bool has_blocking_channels(const Protocol& protocol) {
  return std::ranges::count(protocol.variables, Overflow::blocks, &Variable::overflow) > 0;
}

const char* model_extension(const Protocol& protocol, const Daemon& daemon) {
  if (protocol.faults.kind != FaultKind::none) return "faults";
  if (is_population(protocol)) return "interactions";
  if (has_channels(protocol)) return "channels";
  if (std::ranges::any_of(protocol.actions, [](const Action& a) { return !a.binders.empty(); }))
    return "actions with arguments";
  if (daemon.fairness == Fairness::global) return "global fairness";
  return daemon.by_action && daemon.fairness != Fairness::unfair ? "fairness by action" : nullptr;
}

void check_models(const Protocol& protocol, ErrorLog& log) {
  if (protocol.faults.precede_the_start() && !protocol.legitimate && !log.is_lost("legitimate")) {
    log.report(
        Error(fmt::format("{} faults strike a legitimate configuration, and the protocol does "
                          "not say what is legitimate",
                          name_of(protocol.faults.kind)),
              protocol.faults.span, "declare it: 'legitimate: COND'"));
  }
  for (const Measure& measure : protocol.measures) {
    if (measure.kind != MeasureKind::messages || has_channels(protocol) || log.is_lost("channel"))
      continue;
    log.report(Error("this measure counts messages, and the protocol has no channel", measure.span,
                     "in shared memory, count the moves"));
  }
  if (!is_population(protocol)) return;
  for (const Action& action : protocol.actions) {
    if (action.interaction || action.role != Role::program) continue;
    log.report(Error(fmt::format("'{}' is an action, in a protocol with interactions", action.name),
                     action.span,
                     "every step of a population is a meeting of two: make it an interaction"));
  }
  for (const Variable& variable : protocol.variables) {
    if (variable.purpose != Purpose::channel) continue;
    log.report(Error("a population has no channels", variable.span,
                     "the two ends of an interaction read and write each other"));
  }
}

InitialAroundFault initial_around_fault(const Protocol& protocol) {
  InitialAroundFault sides;
  for (const ExprPtr& part : conjuncts_of(protocol.initial)) {
    using enum ExprKind;
    const bool only_after = mentions(protocol, *part, {faulty, crashed, before}) ||
                            part->span.source->name.starts_with("--");
    if (!only_after) sides.before.push_back(part);
    if (only_after || mentions(protocol, *part, {starts_at, must_fit})) sides.after.push_back(part);
  }
  return sides;
}

}  // namespace settle
