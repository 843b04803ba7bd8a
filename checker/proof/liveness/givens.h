// What a proof of one claim starts from: the daemon, the invariants, the lemmas, and what is
// supposed of an execution that refutes a case. The search and the check get them here.
#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "checker/proof/liveness/rules.h"
#include "checker/proof/search/invariants.h"
#include "specs/query.h"

namespace settle::sat {

struct Lemma {
  int claim = 0;
  const Question* question = nullptr;
};

// A claim about waits on one network, with the lemmas that are proved.
struct Task {
  const Claim& claim() const { return model.instance().protocol().claims[claim_index]; }
  bool environment() const { return !claim().scope.without_environment; }
  std::string words_of_case(std::size_t which) const;
  std::int64_t limit_of(std::size_t which) const;  // the bound of that case

  const Model& model;
  Invariants& invariants;
  int claim_index = 0;
  const Question& question;
  std::vector<Lemma> lemmas;
};

// The arguments that the claim needs together. There are none if the rules do not cover it.
std::vector<Argument> arguments_for(const Task& task);

class Givens {
 public:
  Givens(const Task& task, StepTerms& step_terms, Argument argument, Budget& budget);

  // What is true of every execution of the claim, but for the invariants.
  std::vector<Deduction> of_all_executions();
  Deduction invariants();
  // The rules that suppose something of a case.
  std::vector<Rule> rules_of_a_case() const;
  Deduction of_case(Rule rule, std::size_t which);
  int subject_of(Rule rule, std::size_t which);  // of that deduction
  // A case with a bound that is proved already, as a lemma for the other cases.
  Deduction as_lemma(std::size_t which);

  // Whether the step shows that no execution refutes the case.
  bool proves_case(const Derivation& steps, int step, std::size_t which);

 private:
  Deduction of_daemon();
  void add_lemma(const Lemma& lemma, std::vector<Deduction>& givens);
  void add_safety(const Query& query, std::vector<Fact>& facts);
  void add_conjuncts(Term condition, std::vector<Fact>& facts, Fact::Kind kind = Fact::Kind::holds);
  Term trigger_of(const Query& query, const Wait& wait) const;
  Fact missed_target(const Query& query) const;
  Stages stages_for(Rule rule, const Query& query) const;
  std::vector<Fact> invariants_of(const Stages& stages);

  const Task& task_;
  const Model& model_;
  Terms& terms_;
  StepTerms& step_terms_;
  Argument argument_;
  Unrolling unrolling_;
  std::map<std::pair<Rule, Stages>, int> subjects_;
  std::map<std::pair<Rule, std::size_t>, int> subjects_of_cases_;
};

}  // namespace settle::sat
