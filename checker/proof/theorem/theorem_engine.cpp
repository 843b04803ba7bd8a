#include "checker/proof/theorem/theorem_engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "checker/proof/theorem/counterstep.h"
#include "checker/proof/theorem/proof_check.h"
#include "checker/proof/theorem/proof_search.h"
#include "checker/proof/theorem/tuning.h"
#include "core/base/wording.h"
#include "core/locality/no_proof.h"

namespace settle {
namespace {

Proof::Case in_words(const logic::Argument& argument, std::string values) {
  Proof::Case words{std::move(values)};
  for (const logic::Stage& stage : argument.stages) {
    Proof::Stage& named = words.stages.emplace_back(stage.rule, stage.region,
                                                    stage.key != nullptr ? stage.key->words : "");
    for (const logic::Fact* fact : stage.facts) named.facts.push_back(fact->words);
  }
  return words;
}

class Theorems final : public Engine {
 public:
  Theorems(const Setting& setting, bool uses_lemmas) : Engine(setting), uses_lemmas_(uses_lemmas) {}

  std::optional<std::string> objection_to(int index) const override {
    const Claim& claim = claims_[index];
    const bool is_first_of_two = !uses_lemmas_ && !claim.lemma && !claim.within &&
                                 std::ranges::any_of(claims_, &Claim::lemma);
    if (!is_first_of_two && !is_last_try(claim)) return "";
    std::optional<std::string> objection = logic::objection_to(coverage_, claim);
    // With a bound on the degree, the other engines say more.
    if (objection && (problem_.max_degree != 0 || !is_last_try(claim))) objection->clear();
    return objection;
  }

  bool wants_early(int claim) const override { return claims_[claim].lemma; }

  ClaimResult answer(int claim) override {
    ClaimResult result;
    try {
      result.proof = std::make_shared<const Proof>(prove(claim));
      result.verdict = Verdict::holds;
    } catch (const NoProof& obstacle) {
      result.explanation = obstacle.what();
    } catch (const logic::Untranslatable& obstacle) {
      result.explanation =
          fmt::format("A proof for every network cannot express {}, which {} needs.", obstacle.what,
                      quoted_place(claims_[claim].span));
    }
    if (!is_last_try(claims_[claim])) result.explanation.clear();
    return result;
  }

 private:
  // A safety claim has no use for a liveness lemma, so its try without lemmas may be its last.
  bool is_last_try(const Claim& claim) const {
    const auto is_safety_lemma = [](const Claim& other) {
      return other.lemma && !logic::is_liveness(other);
    };
    const bool may_need_lemmas =
        claim.lemma || logic::is_liveness(claim) || std::ranges::any_of(claims_, is_safety_lemma);
    return uses_lemmas_ == may_need_lemmas;
  }

  // The short proof is preferred. It is seldom too short for the solver, which instantiates
  // quantifiers on the terms of all premises.
  Proof prove(int claim) {
    expect_some_network(claim);
    std::vector<int> lemmas;
    for (const ClaimResult& result : report_.claims) {
      if (result.proof && claims_[result.claim].lemma) lemmas.push_back(result.claim);
    }
    std::ranges::sort(lemmas);
    lemmas.push_back(claim);
    Proof whole, shorter;
    std::set<int> used;
    for (auto& [argument, words] : logic::cases_of(coverage_, claim)) {
      const logic::Candidates candidates = logic::candidates_for(argument);
      argument.lemmas = lemmas;
      search(argument, candidates, words);
      whole.cases.push_back(in_words(argument, words));
      context_.begin_pass("shortening the proof", 0);
      const logic::Argument less = logic::trimmed(argument, context_).value_or(argument);
      shorter.cases.push_back(in_words(less, words));
      used.insert(less.lemmas.begin(), less.lemmas.end());
    }
    cite(whole, {lemmas.begin(), lemmas.end()}, claim);
    cite(shorter, used, claim);
    context_.begin_pass("checking the proof", 0);
    try {
      logic::check_proof(coverage_, claim, shorter, context_);
      return shorter;
    } catch (const NoProof&) {
      logic::check_proof(coverage_, claim, whole, context_);
      return whole;
    }
  }

  // Otherwise each claim would hold.
  void expect_some_network(int claim) const {
    if (problem_.protocol.requirements.empty()) return;
    const logic::Argument nothing{&coverage_, claim};
    const auto is_admitted = [&] {
      auto premises = logic::after_all_stages(nothing, logic::Region::reachable);
      const logic::Formula anything = premises->theory.formulas.boolean(true);
      return logic::closed(std::move(premises), {anything});
    };
    logic::Effort effort{context_, logic::theorem_tuning::work_of_a_check};
    if (logic::is_impossible(is_admitted, 0, logic::theorem_tuning::reach_of_facts, effort))
      throw NoProof("No network meets `require`.");
  }

  void search(logic::Argument& argument, const logic::Candidates& candidates,
              const std::string& values) {
    context_.begin_pass("a proof", 0);
    const bool is_first_try = !uses_lemmas_ && logic::is_liveness(argument.claim());
    const double work = std::min(request_.effort.value_or(1) * logic::theorem_tuning::usual_work,
                                 is_first_try ? logic::theorem_tuning::work_without_lemmas : 1e18);
    logic::Effort effort{context_, static_cast<std::int64_t>(work)};
    const std::optional<logic::Question> open =
        logic::search_for_proof(argument, candidates, effort);
    if (!open) return;
    throw NoProof(
        (values.empty() ? "" : "Where " + values + ": ") +
        logic::describe_defeat(argument, *open, context_) +
        (effort.left <= 0 ? "\nThe effort was spent before the search had tried everything." : ""));
  }

  void cite(Proof& proof, const std::set<int>& used, int claim) const {
    for (const int lemma : used) {
      if (lemma != claim) proof.lemmas.push_back(claims_[lemma].name);
    }
    if (used.contains(claim)) proof.induction = logic::induction_prefix({&coverage_, claim});
  }

  bool uses_lemmas_;
  const std::vector<Claim>& claims_ = problem_.protocol.claims;
  logic::Coverage coverage_{problem_.protocol, request_.daemon, problem_.max_degree,
                            request_.open_parameters};
};

}  // namespace

Turn theorems_without_lemmas() {
  return {"theorems", maker_of<Theorems>(false), Turn::Reason::follows_earlier};
}

Turn theorems() { return {"theorems", maker_of<Theorems>(true), Turn::Reason::follows_earlier}; }

}  // namespace settle
