#include "checker/exhaustion/planner/planner.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// A diagram may cost a fraction of what one pass over the product does.
std::uint64_t diagram_effort(const Indexing& indexing) {
  return static_cast<std::uint64_t>(std::clamp<long double>(
      indexing.configurations() / 8, tuning::least_diagram_effort, tuning::most_diagram_effort));
}

}  // namespace

Planner::Planner(const Model& model, const Request& request, Context& context)
    : model_(model),
      request_(request),
      context_(context),
      indexing_(model.instance()),
      diagrams_(model.terms(), indexing_, diagram_effort(indexing_),
                [&context] { context.poll(); }),
      bytes_per_node_(bytes_per_node(model.instance().protocol(), request)),
      multisets_(find_multisets()) {}

bool Planner::decide(PlanItem::Choice choice, bool taken, const char* reason) {
  const PlanItem item{choice, taken, reason};
  if (std::find(decisions_.begin(), decisions_.end(), item) == decisions_.end())
    decisions_.push_back(item);
  return taken;
}

void Planner::describe_in(Report& report) const {
  report.plan = decisions_;
  if (report.used(PlanItem::Choice::multisets))
    report.reductions.emplace_back("configurations as multisets");
  if (largest_group_ > 1)
    report.reductions.push_back(fmt::format("symmetry of order {}", largest_group_));
  if (report.used(PlanItem::Choice::symmetric_cases))
    report.reductions.emplace_back("symmetry between the cases of `forall`");
}

}  // namespace settle::engine
