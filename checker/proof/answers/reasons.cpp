#include "checker/proof/answers/reasons.h"

#include <fmt/core.h>

#include <set>

#include "core/semantics/channels.h"

namespace settle::sat {
namespace {

// The variables of one owner, or with `before` those that have changed.
std::string describe_owner(const Instance& instance, Process owner, const Configuration& now,
                           const Configuration* before = nullptr) {
  std::string text;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const Cell& cell = instance.cells()[i];
    if (is_note(instance, static_cast<int>(i))) continue;
    if (cell.owner != owner || (before != nullptr && (*before)[i] == now[i])) continue;
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", instance.describe(cell),
                        instance.describe(now[i]));
  }
  return text;
}

}  // namespace

std::string describe_step(const Instance& instance, const Path& step) {
  constexpr std::size_t most_shown = 12;
  const Network& network = instance.network();
  std::set<Process> shown;
  std::size_t left_out = 0;
  for (const Move& move : step.steps[0]) {
    if (shown.size() >= most_shown && !shown.contains(move.process)) {
      ++left_out;
      continue;
    }
    shown.insert(move.process);
    for (const Process q : network.neighbors(move.process)) {
      if (shown.size() < most_shown) shown.insert(q);
    }
  }
  shown.insert(no_process);
  std::string text;
  for (const Process p : shown) {
    const std::string state = describe_owner(instance, p, step.states[0]);
    if (p == no_process && state.empty()) continue;
    text += fmt::format("\n  {}: {}", p == no_process ? "globals" : "process " + network.name(p),
                        state);
    for (const Move& move : step.steps[0]) {
      if (move.process == p) text += "; takes " + instance.protocol().actions[move.action].name;
    }
    const std::string changes = describe_owner(instance, p, step.states[1], step.states.data());
    if (!changes.empty()) text += "; then " + changes;
  }
  return left_out == 0 ? text : fmt::format("{}\n  and {} more moves", text, left_out);
}

std::string why_open(const Instance& instance, const Finding& finding, const std::string& target) {
  if (!finding.obstacle) {
    return fmt::format(
        "The solver could neither find {} nor rule it out. A greater effort may help.", target);
  }
  return fmt::format(
      "The search did not come to {} within {} step{} of the start, and induction does not rule "
      "it out. This step leads there, from a configuration that may be out of reach:{}\n"
      "If it is out of reach, say why in a lemma of the form `always ...` that no step breaks. "
      "Every proof then uses that. With a greater effort, settle may find such an invariant "
      "itself.",
      target, std::max(finding.searched - 1, 0), finding.searched == 2 ? "" : "s",
      describe_step(instance, *finding.obstacle));
}

}  // namespace settle::sat
