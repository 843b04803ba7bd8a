#include "checker/synthesis/search.h"

#include <algorithm>

#include "checker/synthesis/tuning.h"
#include "checker/synthesis/whole_network.h"
#include "core/model/too_many_terms.h"

namespace settle::synthesis {

Search::Search(std::vector<Goal> goals, const Holes& holes, int variant, Context& context)
    : goals_(std::move(goals)),
      holes_(holes),
      variant_(variant),
      context_(context),
      one_thread_(context, {.threads = 1}),
      formula_(holes, variant, context),
      candidate_(holes.values.size()) {}

Search::Network& Search::network(std::size_t goal) {
  while (networks_.size() <= goal)
    networks_.emplace_back(std::move(goals_[networks_.size()]), holes_, formula_);
  return networks_[goal];
}

void Search::begin(const std::vector<Renaming>& renamings, bool excludes_renamed) {
  if (renamings.size() <= tuning::listed_renamings) renamings_ = renamings;
  if (excludes_renamed) exclude_renamed(renamings, formula_);
  std::int64_t steps_left = tuning::whole_steps;
  for (std::size_t goal = 0; goal < goals_.size() && steps_left > 0; ++goal) {
    Network& tiny = network(goal);
    const bool has_multisets = tiny.compiled.has_alike_members();
    if (goal > 0 && !tiny.compiled.is_small() && !has_multisets) break;
    learn_on(goal);
    const std::size_t most = goal == 0       ? tuning::first_whole_network
                             : has_multisets ? tuning::whole_population
                                             : tuning::later_whole_network;
    add_whole_network(tiny.compiled, formula_, tiny.residuals, most, steps_left);
  }
}

std::vector<Refutation> Search::check(std::size_t goal, const Filling& filling) {
  const CompiledNetwork& compiled = network(goal).compiled;
  holes_.fill(compiled.instance().protocol(), filling);
  checking_work_ += compiled.work_of_a_check();
  if (compiled.is_small()) return compiled.check(one_thread_);
  Context own(context_, {});
  return compiled.check(own);
}

void Search::learn(const Lesson& lesson) {
  const Nogood nogood = formula_.nogood_from(lesson, candidate_);
  formula_.learn(news_.emplace_back(nogood));
  for (const auto& [targets, digits] : renamings_) {
    Nogood& image = news_.emplace_back();
    for (const auto [entry, digit, is_equal] : nogood)
      image.push_back({targets[entry], digits[entry][digit], is_equal});
    formula_.learn(image);
  }
}

// Says whether the candidate fails there.
bool Search::learn_on(std::size_t goal) {
  findings_.largest_goal = std::max(findings_.largest_goal, goal);
  Lessons& lessons = network(goal).lessons;
  std::vector<Refutation> refutations;
  try {
    refutations = check(goal, candidate_);
  } catch (const TooManyTerms& limit) {
    throw Unfinished(Unfinished::Cause::size, limit.what());
  } catch (const Error& error) {
    const Lesson lesson = lessons.from_error(candidate_);
    if (lesson.empty()) throw;
    if (findings_.erroneous++ == 0) findings_.first_error = error;
    learn(lesson);
    return true;
  }
  for (const Refutation& refutation : refutations) learn(lessons.from(refutation, candidate_));
  return !refutations.empty();
}

Search::Outcome Search::take_turn(std::int64_t work_of_turn) {
  for (const std::int64_t end = work() + work_of_turn; work() < end;) {
    const sat::Answer answer = formula_.solve(work_of_turn + formula_.work() / 2);
    if (answer != sat::Answer::satisfiable)
      return answer == sat::Answer::open ? Outcome::open : Outcome::none;
    candidate_ = formula_.candidate();
    ++findings_.candidates;
    std::size_t goal = 0;
    while (goal < goals_.size() && !learn_on(goal)) ++goal;
    if (goal == goals_.size()) return Outcome::found;
  }
  return Outcome::open;
}

bool Search::is_solution(const Filling& filling) {
  for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
    try {
      if (!check(goal, filling).empty()) return false;
    } catch (const Error&) {
      return false;
    }
  }
  return true;
}

void Search::learn_from(const Search& other) {
  for (const Nogood& nogood : other.news_) formula_.learn(nogood);
}

}  // namespace settle::synthesis
