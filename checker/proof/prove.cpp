#include "checker/proof/prove.h"

#include <algorithm>
#include <deque>
#include <new>
#include <numeric>

#include <fmt/format.h>
#include "checker/exhaustion/pasts.h"
#include "checker/hunt/hunt.h"
#include "checker/proof/answers/errors.h"
#include "checker/proof/answers/liveness.h"
#include "checker/proof/answers/reasons.h"
#include "checker/proof/answers/safety.h"
#include "checker/proof/answers/verdicts.h"
#include "checker/proof/every_network/every_network.h"
#include "checker/replay/confirmed.h"
#include "checker/replay/replay.h"
#include "checker/runtime/publish.h"
#include "core/language/models.h"

namespace settle {
namespace {

using namespace sat;

constexpr double usual_work = 10e6;  // for each claim, in the unit of Budget
constexpr double usual_hunt = Effort::usual / 5.0;

class Prover {
 public:
  Prover(const Instance& instance, const Request& request, Context& context, double effort)
      : instance_(instance),
        request_(request),
        context_(context),
        effort_(effort),
        compiler_(instance) {
    for (const int claim : request.claims) {
      report_.claims.push_back({claim});
      budgets_.emplace_back(context, work());
    }
    for (const int measure : request.measures)
      report_.measures.push_back(MeasureResult::unknown(measure, "a proof computes no measure"));
  }

  Report run() {
    if (!within_limits("evaluation errors", 0, [&] { survey(); })) {
      for (ClaimResult& result : report_.claims) result.explanation = report_.stopped->what();
      return std::move(report_);
    }
    context_.publish(report_);
    for (const bool deep : {false, true}) {
      for (const std::size_t i : cheap_ones_first()) {
        ClaimResult& result = report_.claims[i];
        if (result.verdict != Verdict::unknown || (deep && budgets_[i].left() < work() / 100))
          continue;
        const std::string& name = instance_.protocol().claims[result.claim].name;
        const auto task = [&] {
          result = answer({*knowledge_, budgets_[i], deep}, result.claim);
          publish_answer(context_, report_, result);
        };
        if (!within_limits(name, i + 1, task) && result.explanation.empty())
          result.explanation = report_.stopped->what();
      }
    }
    if (const Request rest = open_request(); !rest.claims.empty())
      within_limits("hunting", report_.claims.size(), [&] { hunt_for(rest); });
    return std::move(report_);
  }

 private:
  std::int64_t work() const { return static_cast<std::int64_t>(effort_ * usual_work); }

  // Positions in the report. The claims that may need a potential come last.
  std::vector<std::size_t> cheap_ones_first() const {
    std::vector<std::size_t> order(request_.claims.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(), [&](std::size_t i) {
      const QueryKind kind = pattern_of(instance_.protocol().claims[request_.claims[i]]);
      return std::holds_alternative<BadConfiguration>(kind) ||
             std::holds_alternative<BadStep>(kind);
    });
    return order;
  }

  // Whether the task ran to its end.
  bool within_limits(const std::string& name, std::size_t number,
                     const std::function<void()>& task) {
    std::optional<Unfinished> obstacle;
    try {
      context_.begin_task(name, static_cast<int>(number),
                          static_cast<int>(report_.claims.size()) + 1);
      context_.poll();
      task();
      return true;
    } catch (const Unfinished& unfinished) {
      obstacle = unfinished;
    } catch (const std::bad_alloc&) {
      obstacle.emplace(Unfinished::Cause::memory,
                       "out of memory. Take a smaller network or smaller parameters");
    }
    if (!report_.stopped || obstacle->cause == Unfinished::Cause::interrupt)
      report_.stopped = obstacle;
    return false;
  }

  // Compiles the model, and looks for its errors.
  void survey() {
    knowledge_.emplace(Knowledge{model_.emplace(compiler_, request_.daemon), context_});
    if (!instance_.shared_channels().empty() || instance_.faults().awaits_search) return;
    suggest_invariants();
    Budget budget(context_, work());
    knowledge_->doubt = rule_out_model_errors({*knowledge_, budget, true});
    const ExprPtr& legitimate = instance_.protocol().legitimate;
    if (!legitimate || knowledge_->doubt) return;
    // An exhaustive check meets these errors when it counts. They matter only to the claims that
    // read `legitimate`, and each of those rules them out for itself.
    const Condition condition{legitimate, compiler_.predicate(*legitimate)};
    if (reads_nested_claim(compiler_.terms(), {&condition.predicate.erroneous, 1})) return;
    try {
      rule_out_errors_of({*knowledge_, budget}, condition);
    } catch (const OutOfEffort&) {
      return;
    }
  }

  // Each `always` in the protocol is a guess, whether or not it is asked about.
  void suggest_invariants() {
    const std::vector<Claim>& claims = instance_.protocol().claims;
    for (int claim = 0; claim < std::ssize(claims); ++claim) {
      if (!std::holds_alternative<BadConfiguration>(pattern_of(claims[claim]))) continue;
      if (!instance_.protocol().initial && !claims[claim].scope.from) continue;
      try {
        const Question& question = question_of(claim);
        if (question.wants_witness || has_nested_claim(question)) continue;
        for (const Query& query : question.cases) {
          knowledge_->invariants.suggest(
              compiler_.terms().negation(std::get<BadConfiguration>(query.kind).bad));
        }
      } catch (const Error&) {
        continue;  // it is reported if the claim is asked about
      }
    }
  }

  const Question& question_of(int claim) {
    if (!questions_.contains(claim)) questions_.emplace(claim, lower_claim(compiler_, claim));
    return questions_.at(claim);
  }

  bool has_nested_claim(const Question& question) {
    std::vector<Term> roots;
    for (const Query& query : question.cases) {
      for (const Term term : query.terms()) roots.push_back(term);
    }
    return reads_nested_claim(compiler_.terms(), roots);
  }

  ClaimResult answer(const Attempt& attempt, int claim) {
    const Question& question = question_of(claim);
    ClaimResult result = undecided(
        "A proof cannot evaluate `always` or `possibly` inside a condition. `settle check` can, "
        "on a small network.");
    if (const std::optional<std::string> obstacle = obstacle_in_the_model(question)) {
      result = undecided(*obstacle);
    } else if (!has_nested_claim(question)) {
      result = answer_unless_in_doubt(attempt, question, claim);
    }
    if (result.verdict == Verdict::unknown && !attempt.deep && !knowledge_->doubt &&
        std::ranges::any_of(question.cases, &Query::has_step_condition) &&
        holds_on_every_network(claim)) {
      result = proved(Method::every_network);
    }
    result.claim = claim;
    if (result.trace) confirm_and_explain(instance_, request_.daemon, result, report_, context_);
    if (result.verdict == Verdict::holds) {
      Budget little(context_, work() / 10);
      if (auto warning = vacuity_of({*knowledge_, little}, question))
        report_.warnings.push_back(*std::move(warning));
    }
    return result;
  }

  // The solver takes the rewritten steps, but for those on shared channels. Its potentials and its
  // fairness are those of plain programs.
  std::optional<std::string> obstacle_in_the_model(const Question& question) const {
    const bool is_safety = question.asks<BadConfiguration>() || question.asks<BadStep>();
    const char* extension = model_extension(*instance_.declared(), request_.daemon);
    if (!instance_.shared_channels().empty())
      return "A proof takes channels only under the central daemon. `settle check` takes them "
             "under any.";
    if (instance_.faults().awaits_search)
      return "A proof needs all the legitimate configurations that the fault can strike, and there "
             "are too many to search. `settle check` can search longer.";
    if (!is_safety && extension != nullptr)
      return fmt::format(
          "With {}, a proof covers only safety claims. `settle check` covers this one.", extension);
    if (question.asks<FairCycle>() &&
        std::ranges::any_of(question.cases, &Query::has_step_condition))
      return "A proof cannot wait for a step. `settle check` can, on a small network.";
    return std::nullopt;
  }

  // A counterexample stands by itself. All else rests on the absence of evaluation errors.
  ClaimResult answer_unless_in_doubt(const Attempt& attempt, const Question& question, int claim) {
    try {
      std::optional<std::string> doubt = knowledge_->doubt;
      if (!doubt) {
        Budget half(attempt.budget, 2);
        doubt = rule_out_errors_of({*knowledge_, half, attempt.deep}, question);
      }
      ClaimResult result = answer_by_kind(attempt, question, claim);
      if (!doubt || (result.verdict == Verdict::fails && result.trace)) {
        if (doubt) {
          result.at_most.reset();
          result.certificate.reset();
        }
        return result;
      }
      return undecided(*std::move(doubt));
    } catch (const OutOfEffort&) {
      return undecided(effort_is_spent);
    }
  }

  ClaimResult answer_by_kind(const Attempt& attempt, const Question& question, int claim) const {
    if (question.wants_witness) {
      return answer_witness(attempt, question, [&](ClaimResult witness) {
        witness.claim = claim;
        confirm(instance_, request_.daemon, witness);
      });
    }
    if (question.asks<CanReach>()) return answer_can_reach(attempt, question);
    if (question.asks<FairCycle>() || question.asks<Cost>()) return answer_wait(attempt, question);
    return answer_safety(attempt, question);
  }

  // That proof lets a process pass part of its change in a sum to its neighbours, which the one for
  // a single network does not.
  bool holds_on_every_network(int claim) const {
    if (instance_.is_rewritten()) return false;
    Context own(context_, {});
    const std::shared_ptr<const Protocol> borrowed(std::shared_ptr<void>(), &instance_.protocol());
    const int degree = instance_.network().max_degree();
    const Request request{request_.daemon, {claim}};
    const bool holds =
        degree > 0 && prove_on_every_network(borrowed, degree, request, own, /*search_effort=*/0)
                              .report.claims[0]
                              .verdict == Verdict::holds;
    context_.poll();
    return holds;
  }

  Request open_request() const {
    Request rest{request_.daemon};
    for (const ClaimResult& result : report_.claims) {
      if (result.verdict == Verdict::unknown) rest.claims.push_back(result.claim);
    }
    return rest;
  }

  // A counterexample of hundreds of steps is past the solver, and often easy to run into.
  void hunt_for(const Request& rest) {
    Context own(context_, {});
    const Context::Scope scope(own);
    const auto work = static_cast<std::uint64_t>(effort_ * usual_hunt);
    Report hunted = hunt(instance_, rest, {.work = work}, own);
    for (ClaimResult& found : hunted.claims) {
      if (found.verdict != Verdict::fails) continue;
      ClaimResult& result = *std::ranges::find(report_.claims, found.claim, &ClaimResult::claim);
      found.method = Method::hunt;
      found.at_most = result.at_most;
      found.certificate = result.certificate;
      result = std::move(found);
    }
    for (Warning& warning : hunted.warnings) report_.warnings.push_back(std::move(warning));
    context_.publish(report_);
    context_.poll();
  }

  const Instance& instance_;
  const Request& request_;
  Context& context_;
  double effort_;
  Compiler compiler_;
  std::optional<Model> model_;
  std::optional<Knowledge> knowledge_;
  std::map<int, Question> questions_;
  std::deque<Budget> budgets_;  // by position in the report
  Report report_;
};

}  // namespace

Report prove(const Instance& instance, const Request& request, Context& context, double effort) {
  const Context::Scope scope(context);
  if (!instance.faults().awaits_search) return Prover(instance, request, context, effort).run();
  try {
    return Prover(with_pasts_searched(instance, PastSearch::quick, context), request, context,
                  effort)
        .run();
  } catch (const Unfinished& stop) {
    return unanswered(request, stop);
  }
}

}  // namespace settle
