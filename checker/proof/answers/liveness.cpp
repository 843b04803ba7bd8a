#include "checker/proof/answers/liveness.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "checker/proof/answers/errors.h"
#include "checker/proof/answers/reasons.h"
#include "checker/proof/answers/verdicts.h"
#include "checker/proof/search/model_terms.h"
#include "checker/proof/search/waits.h"
#include "checker/proof/tuning.h"
#include "core/base/wording.h"

namespace settle::sat {
namespace {

class WaitProof {
 public:
  WaitProof(const Attempt& attempt, const Question& question)
      : attempt_(attempt),
        knowledge_(attempt.knowledge),
        model_(attempt.knowledge.model),
        question_(question),
        search_{question.cases[0].environment, question.cases[0].coins} {
    if (question.asks<Cost>()) search_.unit = std::get<Cost>(question.pattern).unit;
    for (const Query& query : question.cases) {
      WaitCase& one = cases_.emplace_back(wait_case_of(model_, query));
      one.stages = knowledge_.invariants.assumed_in(model_.terms(), one.stages);
      limit_ = std::min(limit_, one.limit.value_or(limit_));
    }
  }

  // Tries the cheapest first: a short counterexample, then a potential, then a deep search.
  ClaimResult run() {
    if (!attempt_.deep) {
      search(proof_tuning::shallow_lasso_depth,
             parts_for(proof_tuning::shallow_lasso_parts, proof_tuning::work_of_a_shallow_search));
    }
    if (found_ && found_->time.kind == Amount::Kind::unbounded) return failure();
    ClaimResult result = try_to_prove();
    if (result.verdict == Verdict::holds && !found_) return result;
    // If only the claimed bound is unproved, the claim is likely true, so the search gets less
    // work.
    if (attempt_.deep && !knowledge_.is_stored &&
        (search_.for_loops || search_.for_ends || limit_is_in_reach()))
      search(proof_tuning::full_depth, result.at_most ? 8 : 1);
    if (!found_) return result;
    ClaimResult late = failure();
    late.at_most = result.at_most;
    late.certificate = result.certificate;
    return late;
  }

 private:
  // At least so many parts of the budget, and so many that none is more than `most_work`.
  std::int64_t parts_for(std::int64_t parts, std::int64_t most_work) const {
    return std::max(parts, attempt_.budget.left() / most_work);
  }

  bool limit_is_in_reach() const {
    return search_.unit && limit_ < most_time(model_, *search_.unit, proof_tuning::full_depth);
  }

  void search(int depth, std::int64_t parts) {
    Budget share(attempt_.budget, parts);
    Unrolling unrolling(model_, share);
    search_.depth = depth;
    found_ = find_long_wait(unrolling, cases_, search_);
  }

  ClaimResult failure() {
    ClaimResult result = refuted(std::move(found_->trace), question_.cases[found_->which]);
    if (search_.unit) result.worst_case = found_->time;
    return result;
  }

  // Shows that no wait goes on for ever, and if it can, how long one may be.
  ClaimResult prove_finite() {
    const Termination& termination = knowledge_.termination(search_.environment, attempt_.deep);
    ClaimResult result = proved(Method::potential);
    result.certificate = termination.certificate;
    result.at_most = termination.most_moves;
    if (termination.certificate && result.at_most.value_or(no_limit) <= limit_) return result;
    if (const std::optional<int> steps = longest_short_wait(proof_tuning::short_wait)) {
      result = proved(Method::induction);
      result.at_most = most_time(model_, search_.unit.value_or(Unit::steps), *steps);
    } else if (!termination.certificate) {
      return undecided(
          "The search found no counterexample, and there is no proof that every "
          "execution ends. " +
          termination.reason);
    }
    return result;
  }

  std::optional<int> longest_short_wait(int depth) {
    Budget share(attempt_.budget, attempt_.deep
                                      ? proof_tuning::short_wait_parts
                                      : parts_for(proof_tuning::short_wait_parts,
                                                  proof_tuning::work_of_a_shallow_search));
    Unrolling unrolling(model_, share);
    int longest = 0;
    try {
      for (const WaitCase& one : cases_) {
        const Stages stages = knowledge_.invariants.strengthened(unrolling, one.stages);
        const std::optional<int> own = longest_wait(unrolling, stages, depth);
        if (!own) return std::nullopt;
        longest = std::max(longest, *own);
      }
    } catch (const OutOfEffort&) {
      return std::nullopt;
    }
    return longest;
  }

  // Shows that no execution stops while it waits, and otherwise says why not.
  std::optional<std::string> rule_out_ends() {
    Unrolling unrolling(model_, attempt_.budget);
    const Term end = model_.may_end(search_.environment);
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      const Target target = Target::configuration(model_.terms().both(end, cases_[i].recurring));
      const Stages stages = knowledge_.invariants.strengthened(unrolling, cases_[i].stages);
      const Finding finding = find_target(unrolling, stages, {target}, attempt_.depth() / 2);
      if (finding.kind == Finding::Kind::impossible) continue;
      // Even if such an end was found, the trace is left to the search for a lasso.
      return "Every wait is finite. " +
             why_open(model_.instance(), finding, "an end without the target");
    }
    return std::nullopt;
  }

  ClaimResult try_to_prove() {
    try {
      ClaimResult result = prove_finite();
      if (result.verdict == Verdict::unknown) return result;
      search_.for_loops = false;
      if (std::optional<std::string> doubt = rule_out_ends()) return undecided(*std::move(doubt));
      search_.for_ends = false;
      return held_to_the_limit(std::move(result));
    } catch (const OutOfEffort&) {
      return undecided(effort_is_spent);
    }
  }

  ClaimResult held_to_the_limit(ClaimResult result) const {
    if (!search_.unit) {
      result.at_most.reset();
      if (model_.has_coins()) result.certainty = Certainty::certain;
    } else if (!result.at_most || *result.at_most > limit_) {
      result.verdict = Verdict::unknown;
      result.method.reset();
      result.explanation =
          result.at_most
              ? fmt::format(
                    "The target is always reached, and the proof bounds the time by {}. That is "
                    "more than the claimed {}, and no execution was found that takes longer than "
                    "claimed.",
                    grouped(*result.at_most), grouped(limit_))
              : "The target is always reached, but the proof is a lexicographic ranking, which "
                "gives no bound. No execution was found that takes longer than claimed.";
    }
    return result;
  }

  static constexpr std::int64_t no_limit = std::numeric_limits<std::int64_t>::max();

  const Attempt& attempt_;
  Knowledge& knowledge_;
  const Model& model_;
  const Question& question_;
  WaitSearch search_;
  std::vector<WaitCase> cases_;
  std::int64_t limit_ = no_limit;  // the least of the cases
  std::optional<LongWait> found_;
};

}  // namespace

ClaimResult answer_wait(const Attempt& attempt, const Question& question) {
  if (question.cases.empty()) return proved(Method::satisfiability);
  return WaitProof(attempt, question).run();
}

// If the programs terminate, they can go on alone from anywhere until none is enabled.
ClaimResult answer_can_reach(const Attempt& attempt, const Question& question) {
  Knowledge& knowledge = attempt.knowledge;
  const Model& model = knowledge.model;
  Unrolling unrolling(model, attempt.budget);
  ClaimResult result = proved(Method::satisfiability);
  for (const std::vector<const Query*>& group : cases_by_start(question)) {
    const Stages stages =
        knowledge.invariants.strengthened(unrolling, stages_of(model, *group.front()));
    const auto find_without_target = [&](Term condition, int depth) {
      std::vector<Target> targets;
      for (const Query* query : group) {
        const Term missed = model.terms().negation(std::get<CanReach>(query->kind).target);
        targets.push_back(Target::configuration(model.terms().both(condition, missed)));
      }
      return find_target(unrolling, stages, targets, depth);
    };
    const bool environment = group.front()->environment;
    Finding stuck = find_without_target(stuck_term(model, environment), attempt.depth());
    if (stuck.kind == Finding::Kind::found)
      return refuted(std::move(stuck.trace), *group[stuck.target]);
    if (result.verdict == Verdict::unknown ||
        find_without_target(true_term, 1).kind == Finding::Kind::impossible) {
      continue;
    }
    const Termination& termination = knowledge.termination(false, attempt.deep);
    const Finding terminal = environment && model.has_environment() && termination.certificate
                                 ? find_without_target(stuck_term(model, false), attempt.depth())
                                 : std::move(stuck);
    if (!termination.certificate) {
      result =
          undecided("A proof of `possibly` needs the programs to terminate. " + termination.reason);
    } else if (terminal.kind == Finding::Kind::found) {
      result = undecided(
          "The programs terminate, but they may do so without the target. Whether the "
          "applications can then bring it about is beyond this proof.");
    } else if (terminal.kind == Finding::Kind::open) {
      result = undecided("The programs terminate. " +
                         why_open(model.instance(), terminal, "an end without the target"));
    } else {
      result = proved(Method::potential);
      result.certificate = termination.certificate;
    }
  }
  return result;
}

}  // namespace settle::sat
