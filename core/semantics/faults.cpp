#include "core/semantics/faults.h"

#include <algorithm>

#include "core/semantics/evaluator.h"

namespace settle {
namespace {

bool is_true_of(const Instance& instance, const Configuration& configuration,
                const ExprPtr& condition, Process p) {
  return condition && Evaluator(instance, {.configuration = &configuration}, {instance.process(p)})
                          .truth(*condition);
}

std::vector<Process> processes_with(const Instance& instance, const Configuration& configuration,
                                    const ExprPtr& condition) {
  std::vector<Process> found;
  for (Process p = 0; condition && p < instance.network().size(); ++p) {
    if (is_true_of(instance, configuration, condition, p)) found.push_back(p);
  }
  return found;
}

}  // namespace

std::vector<Process> faulty_processes(const Instance& instance,
                                      const Configuration& configuration) {
  return processes_with(instance, configuration, instance.faults().is_faulty);
}

std::vector<Process> crashed_processes(const Instance& instance,
                                       const Configuration& configuration) {
  return processes_with(instance, configuration, instance.faults().is_crashed);
}

bool is_faulty(const Instance& instance, const Configuration& configuration, Process p) {
  return is_true_of(instance, configuration, instance.faults().is_faulty, p);
}

std::optional<int> face_of(const Instance& instance, int cell, Process reader) {
  const Cell& shown = instance.cells()[cell];
  const auto faces = instance.faults().faces.find(shown.variable);
  if (faces == instance.faults().faces.end() || reader == no_process) return std::nullopt;
  return instance.find_cell(faces->second, shown.owner,
                            Face{instance.process(reader), shown.key}.key());
}

int action_taken(const Instance& instance, const Configuration& configuration, Move move) {
  const Action& action = instance.protocol().actions[move.action];
  const bool is_replaced =
      action.at_byzantine &&
      (is_faulty(instance, configuration, move.process) ||
       (action.partner && is_faulty(instance, configuration, *action.partner)));
  return is_replaced ? action.at_byzantine.value_or(0) : move.action;
}

BeforeTheFault before_the_fault(const Instance& instance, const Configuration& configuration) {
  const std::vector<Past>& pasts = instance.faults().pasts;
  auto past = pasts.begin();
  if (past->link) {
    const std::vector<Process> ends = faulty_processes(instance, configuration);
    past = std::ranges::find(pasts, Link(ends.at(0), ends.at(1)), &Past::link);
  }
  BeforeTheFault before{*past};
  for (const Cell& cell : past->instance->cells()) {
    const int copy = past->copies[before.configuration.size()];
    before.configuration.push_back(copy < 0 ? cell.domain.value(0) : configuration[copy]);
  }
  return before;
}

void expect_a_past(const Instance& instance, const Span& where) {
  if (!instance.faults().pasts.empty()) return;
  throw Error(
      "`before` speaks of the configuration that a transient or a link fault has struck, and there "
      "is no such fault",
      where, "give --faults transient:1 or --faults link:1");
}

}  // namespace settle
