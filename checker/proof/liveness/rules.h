// The rules of a proof that no wait is too long. Each comes to a goal that must be impossible
// together with its premises. These, the givens and the encoding are all that a verdict trusts.
//
// There are two kinds of argument, and each supposes an execution that refutes the claim.
//
// The limit. The execution waits for ever, so from some point on it takes only steps that it takes
// infinitely often. One that has ended repeats a step without movers. Each fact is about those
// steps, and one whose `from` is 0 is about all steps of the wait. This extends the stabilizing
// constraints of Claessen and Sörensson, "A liveness checking algorithm that counts".
//
// Time. The execution is still waiting when the claim's bound T is used up. Each fact is true from
// the end of the round `from` to the end of the round T - `slack`, where round 0 ends as the wait
// begins. If the bound is on steps, each step is a round.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "checker/proof/liveness/neighborhood.h"
#include "core/base/hash.h"
#include "specs/network_proof.h"

namespace settle::sat {

using Rule = NetworkProof::Rule;

enum class Argument { limit, time };

struct Fact {
  enum class Kind {
    holds,     // the term is true of each configuration, or of each step
    constant,  // it has one value throughout the limit
    recurs,    // it is true somewhere in the limit, if the trigger is
    begins,    // it is true where the wait begins
    follows,   // it is true within `time` of each configuration with the trigger
  };

  static Fact holds(Term term) { return {Kind::holds, term}; }
  static Fact constant(Term term) { return {Kind::constant, term}; }
  // Only one such fact serves a step of a proof, and it is part of the goal.
  bool is_promise() const { return kind == Kind::recurs || kind == Kind::follows; }

  friend auto operator<=>(const Fact&, const Fact&) = default;

  Kind kind = Kind::holds;
  Term term = false_term;
  Term trigger = true_term;
  std::int64_t time = 0;
};

inline constexpr Fact contradiction{};
inline constexpr std::int64_t only_in_the_limit = 1;  // as Deduction::from

struct Deduction {
  Rule rule = Rule::consequence;
  std::vector<Fact> facts;  // only a given has several
  std::vector<int> premises;
  const Place* place = nullptr;
  Process process = no_process;  // whose turn a round waits for
  std::string name;              // these two are as in NetworkProof::Step
  std::string where;
  int subject = -1;  // of what is supposed of a case: equal numbers suppose the same

  // Derivation::add works out these, but for the `from` of a given.
  std::vector<int> suppositions;  // the steps that it depends on, ascending
  std::int64_t from = 0;
  std::int64_t slack = 0;
};

class Derivation {
 public:
  explicit Derivation(Argument argument) : argument_(argument) {}

  // Throws Rejected if the rule does not apply to such premises. It does not ask the solver.
  int add(Deduction step);

  const Deduction& operator[](int step) const { return steps_[step]; }
  Argument argument() const { return argument_; }
  int size() const { return static_cast<int>(steps_.size()); }

 private:
  bool applies(const Deduction& step) const;

  Argument argument_;
  std::vector<Deduction> steps_;
};

class Rules {
 public:
  Rules(const Model& model, StepTerms& step_terms, Argument argument);

  // What the fact says of the two steps, if it is no promise.
  Term premise(const Fact& fact);
  // That the rule does not give the fact.
  Term goal(Rule rule, const Fact& fact, Process process);
  // The rest of the goal, if the rule uses this promise.
  Term goal_with(const Fact& promise);

 private:
  Term in_each_step(Term term) { return terms_.both(term, step_terms_.in_second_step(term)); }
  Term stays(Term term);
  Term leaves_and_returns(Term term);
  Term new_goal(Rule rule, Term term, Process process);

  const Model& model_;
  Terms& terms_;
  StepTerms& step_terms_;
  Argument argument_;
  Term takes_a_step_;  // for time: the first step is one of the execution, not only a configuration
  Term is_first_;      // the wait begins before the first step
  std::unordered_map<std::array<std::int64_t, 3>, Term, WordsHash> goals_;
};

}  // namespace settle::sat
