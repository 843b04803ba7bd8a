#include "checker/proof/solver_engines.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <utility>

#include "checker/proof/answers/by_rules.h"
#include "checker/proof/answers/errors.h"
#include "checker/proof/answers/liveness.h"
#include "checker/proof/answers/reasons.h"
#include "checker/proof/answers/safety.h"
#include "checker/proof/answers/stored_invariants.h"
#include "checker/proof/answers/verdicts.h"
#include "checker/proof/every_past.h"
#include "checker/proof/search/open_picks.h"
#include "checker/proof/search/preconditions.h"
#include "checker/replay/replay.h"
#include "core/language/models.h"

namespace settle::sat {

struct Workspace {
  Workspace(const Instance& instance, const Request& request, std::function<double()> worth)
      : compiler(instance,
                 SolverForm{request.most_alternatives.value_or(SolverForm().most_alternatives)}),
        deep_effort(std::move(worth)) {}

  Compiler compiler;
  std::function<double()> deep_effort;
  std::optional<Model> model;
  std::optional<Knowledge> knowledge;
  std::map<int, Question> questions;
  const ClaimResult* stored = nullptr;    // the proof that is checked, in place of a search
  std::map<int, std::int64_t> work_left;  // of the claims that are worth a deep attempt
};

namespace {

std::int64_t work_for(double effort) {
  return static_cast<std::int64_t>(effort * proof_tuning::usual_work);
}

class SolverEngine : public Engine {
 public:
  SolverEngine(const Setting& setting, std::shared_ptr<Workspace> shared, bool deep)
      : Engine(setting), space_(std::move(shared)), deep_(deep) {}

  std::optional<std::string> objection_to(int claim) const override {
    if (!is_its_kind(claim) || (deep_ && goes_on() && !space_->work_left.contains(claim)))
      return "";
    return std::nullopt;
  }

  void prepare() override {
    if (!space_->knowledge) return survey();
    if (!deep_) return;
    if (goes_on() && space_->work_left.size() > 1) copy_workspace();
    space_->knowledge->context = &context_;
    for (const int claim : facts_.invariants) {
      if (!problem_.protocol.initial) break;  // then an invariant is true of any configuration
      for (const Term term : invariants_claimed_by(claim)) space_->knowledge->invariants.add(term);
    }
  }

  ClaimResult answer(int claim) override {
    const Question& question = question_of(claim);
    if (has_nested_claim(question))
      return undecided("The solver cannot evaluate `always` or `possibly` inside a condition.");
    if (space_->stored != nullptr) {
      Budget own(context_, work());
      confirm_invariants({*space_->knowledge, own}, vocabulary_of(claim),
                         problem_.protocol.claims[claim], question,
                         space_->stored->network_proof->invariants);
    }
    Budget budget(context_, work_of(claim));
    ClaimResult result =
        decide_unless_in_doubt({*space_->knowledge, budget, deep_}, question, claim);
    if (result.verdict == Verdict::holds) {
      if (space_->stored != nullptr) return result;
      if (!question.wants_witness) add_invariants(result);
      Budget little(context_, work() / proof_tuning::vacuity_parts);
      if (auto warning = vacuity_of({*space_->knowledge, little}, question))
        report_.warnings.push_back(*std::move(warning));
    } else if (result.verdict == Verdict::unknown && !deep_ && goes_on() &&
               budget.left() >= work() / proof_tuning::least_deep_parts) {
      space_->work_left[claim] = budget.left();
    }
    // That says less than the obstacle which the shallow attempt has met.
    if (deep_ && result.explanation == effort_is_spent) result.explanation.clear();
    return result;
  }

 protected:
  virtual bool is_its_kind(int claim) const = 0;
  // Whether the deep attempt goes on with what the shallow one has left of the work.
  virtual bool goes_on() const { return true; }
  virtual std::int64_t work_of(int claim) const {
    return deep_ ? std::min(space_->work_left.at(claim), deep_work()) : work();
  }
  // It may throw OutOfEffort.
  virtual ClaimResult decide(const Attempt& attempt, const Question& question, int claim) = 0;

  bool is_safety(int claim) const {
    const QueryKind kind = pattern_of(problem_.protocol.claims[claim]);
    return std::holds_alternative<BadConfiguration>(kind) || std::holds_alternative<BadStep>(kind);
  }

  std::int64_t work() const { return work_for(request_.effort.value_or(1)); }
  std::int64_t deep_work() const { return work_for(space_->deep_effort()); }

  // Where each configuration is a start and begins a wait, there are none.
  void add_invariants(ClaimResult& result) {
    NetworkProof proof = result.network_proof ? *result.network_proof : NetworkProof();
    const Claim& claim = problem_.protocol.claims[result.claim];
    if (problem_.protocol.initial || claim.scope.from || claim.form == Form::leadsto) {
      proof.invariants = invariants_in_words(*space_->knowledge, vocabulary_of(result.claim), claim,
                                             question_of(result.claim));
    }
    proof.effort = std::max(1.0, request_.effort.value_or(1));
    result.network_proof = std::make_shared<const NetworkProof>(std::move(proof));
  }

  void take_from(const ClaimResult& stored) {
    Knowledge& knowledge = *space_->knowledge;
    knowledge.is_stored = true;
    load_invariants(knowledge, vocabulary_of(stored.claim), problem_.protocol.claims[stored.claim],
                    question_of(stored.claim), stored.network_proof->invariants);
    const Network& network = problem_.instance->network();
    for (const bool with_environment : {false, true}) {
      Termination& termination = knowledge.terminations[with_environment];
      if (!stored.certificate || (with_environment && !stored.certificate->with_environment))
        continue;
      termination.certificate = stored.certificate;
      if (const std::optional<MoveBound>& bound = stored.certificate->bound)
        termination.most_moves = bound->on(network.size(), std::ssize(network.plan().links));
    }
  }

  const Vocabulary& vocabulary_of(int claim) {
    return vocabularies_.try_emplace(claim, space_->compiler, *space_->model, claim).first->second;
  }

  // Compiles the model, and looks for its errors.
  void survey() {
    assert(!deep_);
    Compiler& compiler = space_->compiler;
    Knowledge& knowledge = space_->knowledge.emplace(
        Knowledge{space_->model.emplace(compiler, request_.daemon), &context_});
    suggest_invariants();
    if (space_->stored != nullptr) take_from(*space_->stored);
    Budget budget(context_, work());
    knowledge.doubt = rule_out_model_errors({knowledge, budget, true}, [&] { return deep_work(); });
    if (problem_.instance->faults().awaits_search) knowledge.doubt = pasts_are_unknown;
    facts_.model_has_no_errors = !knowledge.doubt;
    const ExprPtr& legitimate = problem_.protocol.legitimate;
    if (!legitimate || knowledge.doubt) return;
    // An exhaustive check meets these errors when it counts. They matter only to the claims that
    // read `legitimate`, and each of those rules them out for itself.
    const Condition condition{legitimate, compiler.predicate(*legitimate)};
    if (reads_nested_claim(compiler.terms(), {&condition.predicate.erroneous, 1})) return;
    try {
      rule_out_errors_of({knowledge, budget}, condition);
    } catch (const OutOfEffort&) {
      return;
    }
  }

  // A pool of terms is for one thread, so deep attempts that run side by side each take a copy. The
  // model is compiled into it again, which gives the terms that it had.
  void copy_workspace() {
    original_ = std::exchange(space_, nullptr);
    const Knowledge& known = *original_->knowledge;
    space_ = std::make_shared<Workspace>(*problem_.instance, request_, original_->deep_effort);
    space_->compiler.terms() = original_->compiler.terms();
    space_->knowledge.emplace(Knowledge{space_->model.emplace(space_->compiler, request_.daemon),
                                        &context_, known.invariants, known.doubt,
                                        known.terminations});
    space_->questions = original_->questions;
    space_->work_left = original_->work_left;
  }

  // Each `always` in the protocol is a guess, whether or not it is asked about.
  void suggest_invariants() {
    const std::vector<Claim>& claims = problem_.protocol.claims;
    for (int claim = 0; claim < std::ssize(claims); ++claim) {
      if (!std::holds_alternative<BadConfiguration>(pattern_of(claims[claim]))) continue;
      if (!problem_.protocol.initial && !claims[claim].scope.from) continue;
      try {
        for (const Term term : with_preconditions(*space_->model, invariants_claimed_by(claim)))
          space_->knowledge->invariants.suggest(term);
      } catch (const Error&) {
        continue;  // it is reported if the claim is asked about
      }
    }
  }

  std::vector<Term> invariants_claimed_by(int claim) {
    const Question& question = question_of(claim);
    if (question.wants_witness || has_nested_claim(question)) return {};
    std::vector<Term> terms;
    for (const Query& query : question.cases)
      terms.push_back(
          space_->compiler.terms().negation(std::get<BadConfiguration>(query.kind).bad));
    return terms;
  }

  const Question& question_of(int claim) {
    std::map<int, Question>& known = space_->questions;
    if (!known.contains(claim)) known.emplace(claim, lower_claim(space_->compiler, claim));
    return known.at(claim);
  }

  bool has_nested_claim(const Question& question) const {
    std::vector<Term> roots;
    for (const Query& query : question.cases) {
      for (const Term term : query.terms()) roots.push_back(term);
    }
    return reads_nested_claim(space_->compiler.terms(), roots);
  }

  // A counterexample stands by itself. All else rests on the absence of evaluation errors.
  ClaimResult decide_unless_in_doubt(const Attempt& attempt, const Question& question, int claim) {
    std::optional<std::string> doubt = attempt.knowledge.doubt;
    try {
      if (!doubt) {
        Budget half(attempt.budget, 2);
        doubt = rule_out_errors_of({attempt.knowledge, half, attempt.deep}, question);
      }
      ClaimResult result = decide(attempt, question, claim);
      result.claim = claim;
      // The driver would take it for an error if the replayer could not follow the picks.
      if (result.trace && space_->model->has_open_picks())
        confirm(*problem_.instance, request_.daemon, result);
      if (!doubt) return result;
      if (result.verdict != Verdict::fails || !result.trace) return undecided(*std::move(doubt));
      result.at_most.reset();
      result.certificate.reset();
      return result;
    } catch (const OutOfEffort&) {
      return undecided(doubt.value_or(effort_is_spent));
    } catch (const TooManyToList& error) {
      return undecided(why_unconfirmed(error));
    }
  }

  std::shared_ptr<Workspace> original_;  // of a copy, whose terms point into its tables
  std::shared_ptr<Workspace> space_;
  bool deep_;
  std::map<int, Vocabulary> vocabularies_;  // by claim
};

class InductionEngine final : public SolverEngine {
 public:
  using SolverEngine::SolverEngine;

 private:
  bool is_its_kind(int claim) const override { return is_safety(claim); }

  ClaimResult decide(const Attempt& attempt, const Question& question, int claim) override {
    if (!question.wants_witness) return answer_safety(attempt, question);
    return answer_witness(attempt, question, [&](ClaimResult witness) {
      witness.claim = claim;
      confirm(*problem_.instance, request_.daemon, witness);
    });
  }
};

class PotentialEngine final : public SolverEngine {
 public:
  using SolverEngine::SolverEngine;

 private:
  bool is_its_kind(int claim) const override {
    return !is_safety(claim) && !problem_.protocol.claims[claim].awaits_step;
  }

  ClaimResult decide(const Attempt& attempt, const Question& question, int /*claim*/) override {
    return (question.asks<CanReach>() ? answer_can_reach : answer_wait)(attempt, question);
  }
};

class RulesEngine final : public SolverEngine {
 public:
  using SolverEngine::SolverEngine;

  bool wants_early(int claim) const override { return problem_.protocol.claims[claim].lemma; }

 private:
  bool is_its_kind(int claim) const override { return !is_safety(claim); }
  bool goes_on() const override { return false; }
  std::int64_t work_of(int /*claim*/) const override {
    return deep_ ? deep_work() : std::min(deep_work(), proof_tuning::work_of_a_first_try);
  }

  ClaimResult decide(const Attempt& attempt, const Question& question, int claim) override {
    Task task{attempt.knowledge.model, attempt.knowledge.invariants, claim, question};
    for (int other = 0; other < std::ssize(problem_.protocol.claims); ++other) {
      if (other != claim && is_a_proved_lemma(other))
        task.lemmas.push_back({other, &question_of(other)});
    }
    const Vocabulary& vocabulary = vocabulary_of(claim);
    if (space_->stored == nullptr) return answer_by_rules(attempt, task, vocabulary);
    ClaimResult result = proved(task.claim().within ? Method::rounds : Method::limit);
    result.at_most = check_by_rules(task, vocabulary, *space_->stored->network_proof, context_);
    return result;
  }

  bool is_a_proved_lemma(int index) const {
    const Claim& claim = problem_.protocol.claims[index];
    if (!claim.lemma) return false;
    if (space_->stored != nullptr)
      return std::ranges::count(space_->stored->network_proof->lemmas, claim.name) > 0;
    return std::ranges::any_of(report_.claims, [&](const ClaimResult& result) {
      return result.claim == index && result.network_proof;
    });
  }
};

bool is_by_rules(const ClaimResult& result) {
  return result.method == Method::limit || result.method == Method::rounds;
}

// A part that the method does not read would be shown to a reader without having been checked.
void expect_fitting_parts(const Instance& instance, const ClaimResult& stored) {
  const NetworkProof& proof = *stored.network_proof;
  if (instance.protocol().claims[stored.claim].form == Form::witness)
    throw Rejected("only a trace can show a `witness` claim");
  if (!is_by_rules(stored) && !(proof.lemmas.empty() && proof.limit.empty() && proof.time.empty()))
    throw Rejected("it has steps or lemmas, and its method takes none");
  if (stored.method == Method::potential && !stored.certificate)
    throw Rejected("its potential has no confirmed certificate");
}

// The answer of the engine that has made the proof, if it may use only what is stored.
ClaimResult answer_from(const Instance& instance, const Daemon& daemon, const ClaimResult& stored,
                        Context& context) {
  const Context::Scope scope(context);
  const Problem problem{instance.protocol(), &instance, instance.network().max_degree()};
  const Request request{.daemon = daemon, .effort = proof_tuning::effort_of_a_replay};
  const auto space = std::make_shared<Workspace>(instance, request, [&] {
    return proof_tuning::deep_replay_factor * stored.network_proof->effort;
  });
  space->stored = &stored;
  Facts facts;
  Report report;
  const Engine::Setting setting{problem, request, facts, report, context};
  ClaimResult found;
  for (const bool deep : {false, true}) {
    std::unique_ptr<Engine> engine = std::make_unique<InductionEngine>(setting, space, deep);
    if (is_by_rules(stored)) {
      engine = std::make_unique<RulesEngine>(setting, space, deep);
    } else if (engine->objection_to(stored.claim)) {
      engine = std::make_unique<PotentialEngine>(setting, space, deep);
    }
    if (engine->objection_to(stored.claim)) break;
    engine->prepare();
    found = engine->answer(stored.claim);
    if (found.verdict != Verdict::unknown) break;
  }
  return found;
}

}  // namespace
}  // namespace settle::sat

namespace settle {

SolverEngines::SolverEngines(const Instance& instance, const Request& request,
                             std::function<double()> deep_effort)
    : workspace_(std::make_shared<sat::Workspace>(instance, request, std::move(deep_effort))) {}

Turn SolverEngines::induction(Depth depth) const {
  return {.task = "evaluation errors",
          .make = maker_of<sat::InductionEngine>(workspace_, depth == Depth::deep),
          .splits = true};
}

Turn SolverEngines::potentials(Depth depth) const {
  return {
      .task = "evaluation errors",
      .make = maker_of<sat::PotentialEngine>(workspace_, depth == Depth::deep),
      .reason = depth == Depth::deep ? Turn::Reason::is_left_out : Turn::Reason::replaces_earlier,
      .splits = true};
}

Turn SolverEngines::rules(Depth depth) const {
  return {.task = "evaluation errors",
          .make = maker_of<sat::RulesEngine>(workspace_, depth == Depth::deep)};
}

Method check_network_proof(const Instance& instance, const Daemon& daemon,
                           const ClaimResult& stored, Context& context) {
  sat::expect_fitting_parts(instance, stored);
  ClaimResult found;
  try {
    found = sat::answer_from(instance, daemon, stored, context);
  } catch (const Error& error) {
    throw Rejected(error.what(), error.span, error.hint);
  }
  if (found.verdict == Verdict::fails) throw Rejected("the claim has a counterexample");
  if (found.verdict != Verdict::holds) throw Rejected("the claim does not follow from its facts");
  if (stored.at_most && (!found.at_most || *found.at_most > *stored.at_most))
    throw Rejected("it does not show the bound that the report states");
  return found.method.value();
}

}  // namespace settle
