#include "checker/proof/answers/safety.h"

#include <fmt/core.h>

#include "checker/driver/engine.h"
#include "checker/proof/answers/errors.h"
#include "checker/proof/answers/reasons.h"
#include "checker/proof/answers/verdicts.h"
#include "checker/proof/search/local_sums.h"
#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

Target target_of(const Query& query) {
  if (const auto* step = std::get_if<BadStep>(&query.kind)) return Target::step(*step);
  return Target::configuration(std::get<BadConfiguration>(query.kind).bad);
}

// Nothing, if the case is not about a sum of local terms.
std::optional<ClaimResult> answer_by_local_sums(const Attempt& attempt, Unrolling& unrolling,
                                                const Stages& stages, const Query& query) {
  const Model& model = attempt.knowledge.model;
  const Target target = target_of(query);
  const LocalSumProof proof = rule_out_by_local_sums(model, attempt.budget, stages, target.during);
  if (!proof.applies) return std::nullopt;
  if (proof.proved) return proved(Method::local_sums);
  std::vector<Target> suspects(proof.suspects.size(), target);
  for (std::size_t i = 0; i < suspects.size(); ++i) suspects[i].during = proof.suspects[i];
  Finding finding = find_target(unrolling, stages, suspects, proof_tuning::shallow_depth);
  if (finding.kind == Finding::Kind::found) return refuted(std::move(finding.trace), query);
  if (!proof.obstacle) return undecided(effort_is_spent);
  return undecided(
      "The proof charges each mover with the change that its own writes make to the sum. In this "
      "step one mover's change is too great, but no step was found that breaks the claim:" +
      describe_step(model.instance(), *proof.obstacle));
}

ClaimResult answer_group(const Attempt& attempt, Unrolling& unrolling,
                         const std::vector<const Query*>& group) {
  Knowledge& knowledge = attempt.knowledge;
  const Stages plain = stages_of(knowledge.model, *group.front());
  const Stages stages = knowledge.invariants.strengthened(unrolling, plain);
  std::vector<const Query*> left;
  std::vector<Target> targets;
  std::optional<ClaimResult> open_sum;
  for (const Query* query : group) {
    std::optional<ClaimResult> by_sums = answer_by_local_sums(attempt, unrolling, stages, *query);
    if (by_sums && by_sums->verdict == Verdict::fails) return *std::move(by_sums);
    if (by_sums && by_sums->verdict == Verdict::holds) continue;
    Target target = target_of(*query);
    const std::vector<Term> cases = cases_by_mover(knowledge.model, stages, target.during);
    if (!open_sum && cases.size() == 1) open_sum = std::move(by_sums);
    for (const Term during : cases) {
      target.during = during;
      left.push_back(query);
      targets.push_back(target);
    }
  }
  if (left.empty()) return proved(Method::local_sums);
  // Encoding whole sums is expensive, so the shallow attempt does not try it.
  if (open_sum && !attempt.deep) return *std::move(open_sum);
  Finding finding = knowledge.invariants.find(unrolling, plain, targets, attempt.depth());
  if (finding.kind == Finding::Kind::found)
    return refuted(std::move(finding.trace), *left[finding.target]);
  if (finding.kind == Finding::Kind::impossible)
    return proved(finding.by_induction ? Method::induction : Method::satisfiability);
  // That would say less than the shallow attempt, which may have met an obstacle.
  if (attempt.deep && !finding.obstacle) return undecided(effort_is_spent);
  return open_sum.value_or(
      undecided(why_open(knowledge.model.instance(), finding, "a counterexample")));
}

}  // namespace

ClaimResult answer_safety(const Attempt& attempt, const Question& question) {
  Unrolling unrolling(attempt.knowledge.model, attempt.budget);
  ClaimResult result = proved(Method::satisfiability);
  for (const std::vector<const Query*>& group : cases_by_start(question)) {
    ClaimResult own = answer_group(attempt, unrolling, group);
    if (own.verdict == Verdict::fails) return own;
    if (result.verdict == Verdict::holds && own.method != Method::satisfiability)
      result = std::move(own);
  }
  return result;
}

ClaimResult answer_witness(const Attempt& attempt, const Question& question,
                           const std::function<void(const ClaimResult&)>& confirm) {
  Knowledge& knowledge = attempt.knowledge;
  Unrolling unrolling(knowledge.model, attempt.budget);
  ClaimResult result = proved(Method::bounded_search);
  for (const Query& query : question.cases) {
    Finding finding = knowledge.invariants.find(unrolling, stages_of(knowledge.model, query),
                                                {target_of(query)}, attempt.depth());
    if (finding.kind == Finding::Kind::impossible) {
      return {.verdict = Verdict::fails,
              .explanation = why_no_witness(question),
              .method = finding.by_induction ? Method::induction : Method::satisfiability};
    }
    if (result.verdict == Verdict::unknown) continue;
    if (finding.kind == Finding::Kind::open) {
      result = undecided(why_open(knowledge.model.instance(), finding, "a witness"));
      continue;
    }
    finding.trace.bindings = query.bindings;
    if (result.trace) {
      confirm({.verdict = Verdict::holds, .trace = std::move(finding.trace)});
    } else {
      result.trace = std::move(finding.trace);
    }
  }
  return result;
}

std::optional<Warning> vacuity_of(const Attempt& attempt, const Question& question) {
  Knowledge& knowledge = attempt.knowledge;
  if (question.wants_witness && !question.cases.empty()) return std::nullopt;
  const char* reason = "its `forall` has no case";
  try {
    Unrolling unrolling(knowledge.model, attempt.budget);
    for (const Query& query : question.cases) {
      const Stages stages =
          knowledge.invariants.strengthened(unrolling, stages_of(knowledge.model, query));
      const auto never = [&](Term condition) {
        return find_target(unrolling, stages, {Target::configuration(condition)}, 0).kind ==
               Finding::Kind::impossible;
      };
      if (!never(query.premise)) return std::nullopt;
      reason = never(true_term) ? "no reachable configuration meets its `from`" : question.vacuity;
    }
  } catch (const OutOfEffort&) {
    return std::nullopt;
  }
  return Warning{fmt::format("'{}' holds vacuously: {}", question.name, reason), question.span};
}

}  // namespace settle::sat
