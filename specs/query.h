// What claims and measures come to: five kinds of query about the executions of a model.
//
// An engine answers queries, and never learns how a claim was written. Most queries ask for
// something bad, so a claim holds if no engine can find it.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/model/model.h"
#include "specs/averaging.h"

namespace settle {

// Whether the daemon picks how the coins fall, or they are tossed after it has chosen a step.
enum class Coins { adversarial, random };

// Does some execution come to a configuration with `bad`?
struct BadConfiguration {
  Term bad = false_term;
};

// Does some execution take a step from a configuration with `before` to one with `after`, and of
// which `step` is true? Only `step` may read the cells after the step, and who moved.
struct BadStep {
  Term before = true_term;
  Term after = true_term;
  std::optional<Term> step;
};

// A stretch of an execution in which a target is waited for. It lasts until the target holds.
struct Wait {
  enum class Begins {
    at_the_start,
    at_the_trigger,  // in each configuration that has `trigger`
    anywhere,
  };

  Term target = true_term;
  Begins begins = Begins::at_the_start;
  Term trigger = true_term;
};

// Does some fair execution wait for good, by going on for ever or by ending? Under random coins
// that must have a positive probability.
struct FairCycle {
  Wait wait;
  // Then it is enough that the target is false again and again, or at the end.
  bool target_must_last = false;
  // The target is about steps. An execution that has ended repeats a step in which nobody moves.
  bool on_steps = false;
};

// Can `target` be reached from wherever an execution comes to? What is looked for is a place from
// which it cannot.
struct CanReach {
  Term target = true_term;
};

// How long is a wait, at worst or on average, and how likely is it to end?
struct Cost {
  enum class Kind {
    longest,              // the most time, in `unit`
    expected,             // the expected time, in `unit`
    probability,          // that the wait ends, within `limit` steps if there is one
    rounds_until_stable,  // 1 + the last round at whose end the target can be false
    rounds_until_a_step,  // 1 + the most rounds without a step of which the target is true
    counted_moves,        // the most moves that `value` observes, whether or not the wait ends
    messages,             // the same for the messages that are sent
    value,                // no wait: the optimum of `value` over the configurations with the target
  };

  bool is_of_chance() const { return kind == Kind::expected || kind == Kind::probability; }

  Kind kind = Kind::longest;
  Wait wait;
  Unit unit = Unit::steps;
  // For a claim, the longest wait that it allows. For a probability, the horizon.
  std::optional<std::int64_t> limit;
  // For an expectation or a probability: what the daemon seeks, and what chance decides instead.
  Optimum optimum = Optimum::greatest;
  Averaging averaging;
  Term value{};
  // For a probability: it is taken among the executions that come to this.
  std::optional<Term> given;
};

using QueryKind = std::variant<BadConfiguration, BadStep, FairCycle, CanReach, Cost>;

// A predicate of the specification. Where it has no value, the plain evaluator is run on `expr` to
// word the error.
struct Condition {
  ExprPtr expr;  // if it is empty, the condition is true
  Predicate predicate;
  bool on_steps = false;
};

// One case of a claim or a measure, with a value for each of its `forall` prefixes.
struct Query {
  // All the terms that decide the answer and the errors. Two cases list theirs in the same order.
  std::vector<Term> terms() const;
  bool has_step_condition() const;
  // Whether executions start at each reachable configuration that meets `from`. If not, they start
  // at the initial configurations.
  bool starts_anywhere() const { return from.expr || !environment; }

  QueryKind kind;
  std::vector<Value> bindings;
  Condition from;           // it must have a value in each reachable configuration
  bool environment = true;  // whether the applications act after the start
  Coins coins = Coins::adversarial;
  // The terms of `kind` are made of these. Each must have a value wherever the executions go.
  std::vector<Condition> conditions;
  Term premise = true_term;  // the case is vacuous if no execution comes to this
};

// A claim or a measure as the engines see it.
struct Question {
  template <class Wanted>
  bool asks() const {
    return std::holds_alternative<Wanted>(pattern);
  }

  std::string name;
  Span span;
  // What each case asks, with its terms and limits left out. There may be no case at all.
  QueryKind pattern;
  std::vector<Query> cases;
  // If so, the claim holds when each case finds what it asks for. Otherwise it holds when none
  // does.
  bool wants_witness = false;
  // If so it is a measure, whose cases are numbered from 1 by their one binding. Its value is the
  // last that finds what it asks for, or 0. A case that finds nothing is followed only by such
  // ones. A BadStep counts here only if each configuration up to it has `before`.
  bool is_radius = false;
  bool decides_exit = true;  // it is a `property`, and no `query`, `lemma` or measure
  const char* vacuity = "";  // what a premise that never holds means, in the claim's own terms
};

// The one place that says what each form of claim and measure means to the engines. These throw
// Error for a bad bound or prefix.
Question lower_claim(Compiler& compiler, int index);
Question lower_measure(Compiler& compiler, int index, Averaging averaging = {});

// The kind of query that a claim or a measure comes to, which takes no compiling.
QueryKind pattern_of(const Claim& claim);
QueryKind pattern_of(const Measure& measure);

// What the last configuration or step of an execution looks like if the execution violates a claim.
// It is made of expressions and not of terms, for networks that are too large for a Model.
// The expressions have the claim's `forall` prefixes as their locals, and leave out its `from`.
struct LocalViolation {
  ExprPtr last;    // holds in the last configuration
  ExprPtr before;  // unless it is empty, it holds in the configuration before that
  // Nothing is enabled in the last configuration. Such an execution may still have met the claim's
  // target on its way, which the replayer then finds.
  bool must_end = false;
};

// There is none for a witness, or for a claim with a predicate on steps.
std::optional<LocalViolation> local_violation_of(const Claim& claim);

// The wait that a FairCycle or the Cost of a claim is about. For CanReach, it is that of `always
// eventually`.
Wait wait_of(const Query& query);
bool target_must_last(const Query& query);

// A term on steps, for the step in which nobody moves.
Term at_rest(Terms& terms, Term on_steps);

// Whether a term reads a nested `always` or `possibly`, which only exhaustion can evaluate.
bool reads_nested_claim(const Terms& terms, std::span<const Term> roots);

}  // namespace settle
