#include "checker/synthesis/synthesis.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>
#include <memory>
#include <utility>

#include "checker/driver/driver.h"
#include "checker/synthesis/rules.h"
#include "checker/synthesis/search.h"
#include "checker/synthesis/tuning.h"

namespace settle::synthesis {
namespace {

// The searches take their turns side by side, and then tell each other what they have learnt. Of
// several that end in one turn, the first counts.
class Synthesis {
 public:
  Synthesis(const SynthesisProblem& problem, std::vector<Goal> goals, Findings& findings,
            Context& context)
      : problem_(problem), findings_(findings), context_(context), holes_(goals.front().instance) {
    for (const Goal& goal : goals) {
      holes_.expect_the_same(goal.instance);
      if (goal.instance.faults().awaits_search) {
        throw Error(
            "synthesis takes no fault for which it must first be searched what it can strike",
            goal.instance.protocol().faults.span,
            "That is so for a link fault, and for a transient fault together with `initial`.");
      }
    }
    renamings_ = renamings_of(
        goals, holes_, problem.most_listed ? tuning::renamings_for_all : tuning::listed_renamings);
    findings_.renamings = renamings_.size();
    for (int i = 0; i < tuning::searches; ++i) {
      Context& own = *contexts_.emplace_back(std::make_unique<Context>(context, Resources()));
      own.is_abandoned = [this, i, outer = context.is_abandoned] {
        return first_ended_ < i || (outer && outer());
      };
      searches_.push_back(std::make_unique<Search>(
          i == 0 ? std::exchange(goals, {}) : problem.goals(), holes_, i, own));
    }
  }

  void run(const std::function<void(const Findings&)>& progress) {
    side_by_side([&](Search& search) {
      // To exclude renamed candidates helps to show that there is no solution, and hinders to find
      // one.
      search.begin(renamings_, search.variant() == 0 || problem_.most_listed);
      return false;
    });
    while (take_turns()) {
      if (progress) progress(findings_);
      for (const auto& search : searches_) {
        for (const auto& other : searches_) {
          if (other != search) search->learn_from(*other);
        }
      }
      for (const auto& search : searches_) search->forget_news();
    }
  }

 private:
  // `work` says whether it has ended the synthesis, as an error does too. The later searches are
  // then abandoned.
  void side_by_side(const std::function<bool(Search&)>& work) {
    std::array<std::exception_ptr, tuning::searches> errors;
    context_.parallel_for(tuning::searches, [&](std::uint64_t i, int /*worker*/) {
      try {
        const Context::Scope scope(*contexts_[i]);
        contexts_[i]->poll();
        if (!work(*searches_[i])) return;
      } catch (...) {
        errors[i] = std::current_exception();
      }
      for (int first = first_ended_; std::cmp_less(i, first);)
        first_ended_.compare_exchange_weak(first, static_cast<int>(i));
    });
    if (first_ended_ < tuning::searches && errors[first_ended_])
      std::rethrow_exception(errors[first_ended_]);
  }

  // Says whether it goes on.
  bool take_turns() {
    std::array<Search::Outcome, tuning::searches> outcomes{};
    side_by_side([&](Search& search) {
      const Search::Outcome outcome = search.take_turn(tuning::work_of_a_turn);
      outcomes[search.variant()] = outcome;
      return outcome == Search::Outcome::none ||
             (outcome == Search::Outcome::found && !problem_.most_listed);
    });
    for (int i = 0; i < tuning::searches && i <= first_ended_; ++i) {
      count_work_of(*searches_[i]);
      if (outcomes[i] == Search::Outcome::found && !add_solution(*searches_[i])) return false;
      if (outcomes[i] == Search::Outcome::none) findings_.is_complete = true;
    }
    return !findings_.is_complete;
  }

  void count_work_of(Search& search) {
    const Findings own = search.take_findings();
    findings_.candidates += own.candidates;
    findings_.erroneous += own.erroneous;
    findings_.largest_goal = std::max(findings_.largest_goal, own.largest_goal);
    if (!findings_.first_error) findings_.first_error = own.first_error;
  }

  // Says whether more are wanted.
  bool add_solution(Search& finder) {
    const Filling solution = finder.candidate();
    std::vector<Filling>& solutions = findings_.solutions;
    if (!problem_.most_listed) {
      solutions.push_back(solution);
      tidy(solutions.back(), finder);
      return false;
    }
    if (std::ranges::count(solutions, solution) > 0) return true;
    if (solutions.size() == *problem_.most_listed) return false;
    solutions.push_back(solution);
    for (const auto& search : searches_) search->exclude(solution);
    return true;
  }

  // Many entries do not matter. Each gets its hole's usual value if the claims allow that.
  void tidy(Filling& solution, Search& search) const {
    const std::int64_t end = search.work() + tuning::work_of_tidying;
    for (const NumberedHole& hole : holes_.all) {
      const Filling usual = usual_values(hole, solution);
      for (std::size_t i = 0; i < usual.size() && search.work() < end; ++i) {
        Filling simpler = solution;
        if (std::exchange(simpler[hole.first_entry + i], usual[i]) != usual[i] &&
            search.is_solution(simpler))
          solution = std::move(simpler);
      }
    }
  }

  const SynthesisProblem& problem_;
  Findings& findings_;
  Context& context_;
  Holes holes_;
  std::vector<Renaming> renamings_;
  std::atomic<int> first_ended_ = tuning::searches;
  std::vector<std::unique_ptr<Context>> contexts_;
  std::vector<std::unique_ptr<Search>> searches_;
};

}  // namespace

Findings synthesize(const SynthesisProblem& problem, Context& context,
                    const std::function<void(const Findings&)>& progress) {
  const Context::Scope scope(context);
  Findings findings;
  findings.stopped =
      stop_of([&] { Synthesis(problem, problem.goals(), findings, context).run(progress); });
  std::ranges::sort(findings.solutions);
  return findings;
}

}  // namespace settle::synthesis
