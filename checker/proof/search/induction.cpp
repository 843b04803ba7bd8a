#include "checker/proof/search/induction.h"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

class Induction {
 public:
  Induction(Unrolling& unrolling, const Stages& stages, const std::vector<Target>& targets)
      : unrolling_(unrolling),
        circuit_(unrolling.circuit()),
        path_(unrolling, stages),
        targets_(targets),
        open_(targets.size()) {
    std::iota(open_.begin(), open_.end(), 0);
  }

  Finding run(int depth) {
    try {
      while (time_ <= depth && !decide()) lengthen();
    } catch (const OutOfEffort&) {
      finding_.kind = Finding::Kind::open;
    }
    return std::move(finding_);
  }

  Finding follow(const std::vector<Term>& route) {
    try {
      Literal on_route = path_.is_from_the_start();
      for (const Term condition : route) {
        on_route = circuit_.both(on_route, unrolling_.holds(condition, time_));
        if (std::ranges::any_of(open_, [&](std::size_t one) { return search(one, on_route); }))
          break;
        lengthen();
      }
    } catch (const OutOfEffort&) {
      finding_.kind = Finding::Kind::open;
    }
    return std::move(finding_);
  }

 private:
  // Whether the paths of the present length decide the question.
  bool decide() {
    const Literal start = path_.is_from_the_start();
    finding_.by_induction = start != true_literal;
    if (start != true_literal && provable_) {
      std::erase_if(open_, [&](std::size_t target) { return is_inductive(target); });
    }
    for (const std::size_t target : open_) {
      if (search(target, start)) return true;
    }
    if (complete_) finding_.searched = time_ + 1;
    if (provable_ &&
        (open_.empty() || start == true_literal || is_past_recurrence_diameter(start))) {
      finding_.kind = Finding::Kind::impossible;
      return true;
    }
    return start == true_literal;
  }

  void lengthen() {
    Literals needs{none_earlier_};
    for (std::size_t target = 0; target < targets_.size(); ++target)
      needs.push_back(!meets(target));
    none_earlier_ = circuit_.all(std::move(needs));
    ++time_;
  }

  Literal meets(std::size_t target) { return path_.meets(targets_[target], time_); }

  Literal is_simple_path() {
    for (; compared_ <= time_; ++compared_) {
      for (int earlier = 0; earlier < compared_; ++earlier)
        distinct_ = circuit_.both(distinct_, !path_.same_state(earlier, compared_));
    }
    return distinct_;
  }

  int steps_to(std::size_t target) const { return time_ + (targets_[target].is_step ? 1 : 0); }

  bool is_inductive(std::size_t target) {
    const Literals question{path_.lasts(time_), none_earlier_, is_simple_path(), meets(target)};
    const Answer answer = circuit_.solve(
        question, circuit_.budget().left() / (time_ < 2 ? 2 : proof_tuning::induction_parts));
    if (answer == Answer::satisfiable && steps_to(target) == 1 && !finding_.obstacle) {
      unrolling_.prefer_few_movers(question, 1);
      finding_.obstacle = unrolling_.path(1);
    }
    return answer == Answer::unsatisfiable;
  }

  // Whether each path from the start repeats itself or ends before the present length.
  bool is_past_recurrence_diameter(Literal start) {
    return circuit_.solve({start, path_.lasts(time_), is_simple_path()},
                          circuit_.budget().left() / proof_tuning::diameter_parts) ==
           Answer::unsatisfiable;
  }

  bool search(std::size_t target, Literal start) {
    const std::int64_t work = circuit_.budget().left() / (time_ == 0 ? 1 : 2);
    Literals question{start, path_.lasts(time_), none_earlier_, meets(target)};
    Answer answer = circuit_.solve(question, work);
    if (answer != Answer::unsatisfiable) provable_ = false;
    // A bounded daemon allows any first step, so only a longer path is checked against its bound.
    const int steps = steps_to(target);
    if (answer == Answer::satisfiable && steps > 1 && unrolling_.model().concurrency().bound > 0) {
      question.push_back(path_.bound().allows(steps));
      answer = circuit_.solve(question, work);
    }
    if (answer == Answer::open) complete_ = false;
    if (answer != Answer::satisfiable) return false;
    unrolling_.prefer_few_movers(question, steps);
    finding_ = {Finding::Kind::found, target, path_.trace(steps)};
    assert(path_.start_of_last_stage() <= time_);
    finding_.trace.focus = time_ - path_.end_of_approach();
    return true;
  }

  Unrolling& unrolling_;
  Circuit& circuit_;
  StagedPath path_;
  const std::vector<Target>& targets_;
  std::vector<std::size_t> open_;  // the targets that a path of this length may be first to meet
  int time_ = 0;                   // the length
  int compared_ = 0;               // the times that `distinct_` covers
  Literal none_earlier_ = true_literal;
  Literal distinct_ = true_literal;
  bool provable_ = true;  // no shorter path from the start meets a target, even without the bound
  bool complete_ = true;  // no search has been left open
  Finding finding_;
};

}  // namespace

Finding find_target(Unrolling& unrolling, const Stages& stages, const std::vector<Target>& targets,
                    int depth) {
  const auto is_void = [](const Target& t) {
    return t.before == false_term || t.during == false_term;
  };
  if (std::ranges::all_of(targets, is_void)) return {Finding::Kind::impossible};
  return Induction(unrolling, stages, targets).run(depth);
}

Finding find_target_along(Unrolling& unrolling, const Stages& stages,
                          const std::vector<Target>& targets, const std::vector<Term>& route) {
  return Induction(unrolling, stages, targets).follow(route);
}

}  // namespace settle::sat
