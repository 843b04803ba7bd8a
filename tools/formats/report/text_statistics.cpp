#include "tools/formats/report/text_statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tools/formats/text/words.h"

namespace settle {

std::string text_statistics(const Report& report, Style style) {
  const auto cost_row = [](const std::string& task, const std::string& pass, const Phase& phase) {
    return Row{task, pass, fmt::format("{:7.3f} s", phase.seconds),
               describe_bytes(static_cast<double>(phase.peak_bytes))};
  };
  std::vector<Row> phases;
  constexpr double least_shown = 0.0005;
  std::string shown;  // the task of the last row
  Phase all;
  for (const Phase& phase : report.phases) {
    if (phase.seconds >= least_shown)
      phases.push_back(cost_row(std::exchange(shown, phase.task) == phase.task ? "" : phase.task,
                                phase.pass, phase));
    all = {"", "", all.seconds + phase.seconds, std::max(all.peak_bytes, phase.peak_bytes)};
  }
  phases.push_back(cost_row("in all", "", all));
  std::vector<PlanItem> plan = report.plan;
  std::ranges::stable_sort(plan, {}, &PlanItem::choice);
  std::vector<Row> decisions;
  for (const PlanItem& item : plan)
    decisions.push_back({name_of(item.choice), item.taken ? "used" : "not used", item.reason});
  return fmt::format("\n{}\n{}\n{}\n{}", style(Ink::strong, "Time and peak memory"),
                     table(phases, "  "), style(Ink::strong, "Store and reductions"),
                     table(decisions, "  "));
}

}  // namespace settle
