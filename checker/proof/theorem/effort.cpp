#include "checker/proof/theorem/effort.h"

#include <map>
#include <tuple>
#include <utility>

#include "checker/proof/theorem/tuning.h"

namespace settle::logic {
namespace {

std::vector<bool> contradictions_in(Question question, int reach, Effort& effort) {
  std::vector<bool> found(question.goals.size());
  if (effort.left <= 0) return found;
  for (Premise& premise : question.premises) premise.source = -1;
  const std::int64_t most_work = std::clamp(
      effort.left / theorem_tuning::goals_of_an_effort, theorem_tuning::least_work_of_a_goal,
      found.size() == 1 ? theorem_tuning::work_of_a_lone_goal : theorem_tuning::work_of_a_goal);
  Query query(question.moments->theory.formulas, question.premises, question.goals, reach,
              most_work, effort.context);
  for (std::size_t i = 0; i < found.size() && query.work() < effort.left; ++i)
    found[i] = query.decide(i).kind == Outcome::Kind::contradiction;
  effort.left -= query.work();
  return found;
}

}  // namespace

void side_by_side(std::size_t tasks, Effort& effort,
                  const std::function<void(std::size_t, Effort&)>& run) {
  std::vector<Effort> own(tasks, effort);
  effort.context.parallel_for(tasks,
                              [&](std::uint64_t task, int /*worker*/) { run(task, own[task]); });
  const std::int64_t before = effort.left;
  for (const Effort& part : own) effort.left -= before - part.left;
}

bool is_impossible(const std::function<Question()>& question, int least_reach, int most_reach,
                   Effort& effort) {
  for (int reach = least_reach; reach <= most_reach && effort.left > 0; ++reach) {
    if (contradictions_in(question(), reach, effort).front()) return true;
  }
  return false;
}

// Goals with the same subjects share their premises, and so one solver.
Facts provable(const Facts& goals, const Ask& ask, Effort& effort, int reach) {
  std::map<std::tuple<bool, bool, std::size_t>, Facts> by_shape;
  for (const Fact* goal : goals)
    by_shape[{goal->is_constant(), goal->has_prefixes, goal->subjects.size()}].push_back(goal);
  std::vector<Facts> groups;
  for (auto& [shape, group] : by_shape) groups.push_back(std::move(group));
  side_by_side(groups.size(), effort, [&](std::size_t i, Effort& own) {
    const std::vector<bool> is_proved = contradictions_in(ask(groups[i]), reach, own);
    std::size_t position = 0;
    std::erase_if(groups[i], [&](const Fact*) { return !is_proved[position++]; });
  });
  Facts proved = goals;
  std::erase_if(proved, [&](const Fact* goal) {
    return std::ranges::none_of(groups, [&](const Facts& group) { return has(group, goal); });
  });
  return proved;
}

}  // namespace settle::logic
