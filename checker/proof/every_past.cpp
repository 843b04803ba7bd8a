#include "checker/proof/every_past.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "core/language/build.h"
#include "core/language/models.h"
#include "core/language/walk.h"
#include "core/semantics/rewrite/pasts.h"

namespace settle {
namespace {

// The conjuncts of `initial` and the conditions of the `always` claims, unless they speak of the
// fault or of a ghost's first value.
std::vector<ExprPtr> guessed_invariants(const Protocol& protocol) {
  std::vector<ExprPtr> guesses = initial_around_fault(protocol).before;
  for (const Claim& claim : protocol.claims) {
    if (claim.form != Form::always) continue;
    ExprPtr& guess = guesses.emplace_back(claim.p);
    for (const Binder& binder : claim.scope.forall | std::views::reverse)
      guess = make_expr(ExprKind::forall, claim.span, {binder.set, guess});
  }
  std::erase_if(guesses, [&](const ExprPtr& guess) {
    using enum ExprKind;
    return mentions(protocol, *guess,
                    {faulty, crashed, before, always, possibly, starts_at, must_fit});
  });
  return guesses;
}

class EveryPast final : public Engine {
 public:
  EveryPast(const Setting& setting, Prover prove) : Engine(setting), prove_(prove) {}

  std::optional<Report> answer_together(const Request& taken) override {
    Report report;
    for (const int claim : taken.claims) report.claims.push_back({claim});
    std::vector<ExprPtr> invariants = guessed_invariants(*problem_.instance->declared());
    for (const Past& past : problem_.instance->faults().pasts) {
      if (!keep_those_of(*past.instance, invariants)) return report;
    }
    for (ClaimResult& result : answers(striking_all(*problem_.instance, invariants), taken)) {
      const bool is_witness = problem_.protocol.claims[result.claim].form == Form::witness;
      const auto asked = std::ranges::find(report.claims, result.claim, &ClaimResult::claim);
      if (asked == report.claims.end() ||  // a lemma that was tried on the way
          result.verdict != (is_witness ? Verdict::fails : Verdict::holds))
        continue;
      *asked = std::move(result);
      asked->network_proof.reset();  // it is about an instance that a report does not describe
    }
    return report;
  }

 private:
  // There are none after an error in the model, which may be out of the reach of the real starts.
  std::vector<ClaimResult> answers(const Instance& instance, Request request) const {
    request.may_exhaust = false;
    Context inner(context_, {});
    Report report;
    try {
      report = prove_(instance, request, inner);
    } catch (const Error&) {
      return {};
    }
    context_.poll();
    return std::move(report.claims);
  }

  // Drops the guesses that are not proved to be invariants of the past. Returns whether the past is
  // proved to have no error, in its steps or in `legitimate`, and to reach a legitimate
  // configuration. Without one the fault has nothing to strike, which is an error.
  bool keep_those_of(const Instance& past, std::vector<ExprPtr>& guesses) const {
    Protocol protocol = past.protocol();
    const ExprPtr& legitimate = protocol.legitimate;
    std::vector<ExprPtr> asked = std::exchange(guesses, {});
    asked.push_back(
        make_expr(ExprKind::logical_or, legitimate->span, {legitimate, make_not(legitimate)}));
    protocol.claims.clear();
    for (const ExprPtr& condition : asked) {
      Claim& claim = protocol.claims.emplace_back();
      claim.span = condition->span;
      claim.p = condition;
    }
    protocol.claims.push_back({{"", legitimate->span}, false, {}, Form::witness, legitimate});
    Request request = request_;
    request.measures.clear();
    request.claims.resize(protocol.claims.size());
    std::iota(request.claims.begin(), request.claims.end(), 0);
    request.effort = request_.effort.value_or(1) /
                     static_cast<double>(asked.size() * problem_.instance->faults().pasts.size());
    const std::vector<ClaimResult> results = answers(past.with(std::move(protocol)), request);
    const auto holds = [&](std::size_t i) { return results[i].verdict == Verdict::holds; };
    if (results.empty() || !holds(asked.size() - 1) || !holds(asked.size())) return false;
    for (std::size_t i = 0; i + 1 < asked.size(); ++i) {
      if (holds(i)) guesses.push_back(asked[i]);
    }
    return true;
  }

  Prover prove_;
};

}  // namespace

Turn proofs_for_every_past(Prover prove) { return {"every past", maker_of<EveryPast>(prove)}; }

}  // namespace settle
