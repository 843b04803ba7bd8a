// The invariants of proofs on one network: against the reference checker, and from their words.
//
// SETTLE_SEED sets the first seed and SETTLE_CASES the number of cases.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checker/proof/answers/errors.h"
#include "checker/proof/answers/safety.h"
#include "checker/proof/answers/stored_invariants.h"
#include "checker/replay/replay.h"
#include "core/base/random.h"
#include "core/language/load.h"
#include "core/topology/read_graph.h"
#include "tests/reference/cases.h"
#include "tests/reference/reference.h"
#include "tests/reference/setting.h"

namespace settle::reference::invariants {
namespace {

using Stored = std::vector<NetworkProof::Invariants>;
using Region = NetworkProof::Invariants::Region;
using Uses = std::map<std::string, std::uint64_t>;

// What the solver's engines do for a safety claim, with nothing else to help them.
class Prover {
 public:
  Prover(const Instance& instance, const Daemon& daemon, std::int64_t work)
      : work_(work), compiler_(instance, SolverForm()), model_(compiler_, daemon) {
    for (int claim = 0; claim < std::ssize(instance.protocol().claims); ++claim) {
      const Question& question = questions_.emplace_back(lower_claim(compiler_, claim));
      if (!question.asks<BadConfiguration>() || question.wants_witness) continue;
      for (const Query& query : question.cases) invariants().suggest(claimed_by(query));
    }
  }

  const Model& model() const { return model_; }
  sat::Invariants& invariants() { return knowledge_.invariants; }
  const Question& question(int claim) const { return questions_[claim]; }
  sat::Budget budget() const { return {context_, work_}; }
  Term claimed_by(const Query& query) const {
    return model_.terms().negation(std::get<BadConfiguration>(query.kind).bad);
  }

  // These throw an error that they reach.
  bool has_no_errors(bool deep) {
    sat::Budget own = budget();
    return !sat::rule_out_model_errors({knowledge_, own, deep}, [&] { return work_; });
  }
  ClaimResult answer(int claim, bool deep) {
    sat::Budget own = budget();
    const sat::Attempt attempt{knowledge_, own, deep};
    try {
      if (sat::rule_out_errors_of(attempt, question(claim))) return {};
      if (!question(claim).wants_witness) return sat::answer_safety(attempt, question(claim));
      return sat::answer_witness(attempt, question(claim), [](const ClaimResult&) {});
    } catch (const sat::OutOfEffort&) {
      return {};
    }
  }

  Stored in_words(int claim) {
    return invariants_in_words(knowledge_, sat::Vocabulary(compiler_, model_, claim),
                               model_.instance().protocol().claims[claim], question(claim));
  }
  void load(int claim, const Stored& stored) {
    load_invariants(knowledge_, sat::Vocabulary(compiler_, model_, claim),
                    model_.instance().protocol().claims[claim], question(claim), stored);
  }

 private:
  std::int64_t work_;
  Context context_;
  Compiler compiler_;
  Model model_;
  sat::Knowledge knowledge_{model_, &context_};
  std::vector<Question> questions_;
};

constexpr std::int64_t little_work = 1'000'000;
constexpr std::int64_t much_work = 20'000'000;

// By k-induction of a few steps, and with no invariants but these and the usual guesses.
Verdict verdict_from(const Stored& stored, const Instance& instance, const Daemon& daemon,
                     int claim) {
  Prover fresh(instance, daemon, much_work);
  fresh.load(claim, stored);
  return fresh.has_no_errors(false) ? fresh.answer(claim, false).verdict : Verdict::unknown;
}

// Few configurations are reachable, and some variables change along with others, so that a true
// claim is seldom inductive by itself.
Case case_with_few_starts(std::uint64_t seed) {
  Random random(seed);
  const auto condition = [&](const char* who) {
    const char* pattern = random.one_of({"{0}.a", "not {0}.a", "{0}.s == A", "{0}.s == B",
                                         "{0}.s == C", "{0}.x < 3", "{0}.x == 2", "{0}.x > 4",
                                         "{0}.x < g", "g == 1", "1 in {0}.m", "{0}.s != A"});
    return fmt::format(fmt::runtime(pattern), who);
  };
  const auto both = [&](const char* first, const char* second) {
    const std::string one = condition(first);
    return fmt::format("({} and {})", one, condition(second));
  };
  std::string text =
      "enum S { A, B, C }\nvar a: bool\nvar s: S\nvar x: 0..20\nvar m: set of 0..1\n"
      "global var g: 0..20\n"
      "initial: g == 0 and (forall q in V: q.a == (q == root) and q.s == A and q.x == 0 and "
      "q.m == {})\n";
  for (const std::string next : {"B", "C", "A"}) {
    const char* now = next == "B" ? "A" : next == "C" ? "B" : "C";
    const std::string guard =
        random.chance(0.5) ? condition("p") : fmt::format("(exists q in N(p): {})", condition("q"));
    const char* role = random.one_of({"action", "action", "action", "environment"});
    text += fmt::format(
        "{} To{}: p.s == {} and {} -> p.s := {}; {}\n", role, next, now,
        random.chance(0.4) ? "true" : guard, next,
        random.one_of({"p.a := not p.a", "p.a := false", "p.x := (p.x + 2) mod 6", "p.x := p.x + 7",
                       "p.x := any 0..2", "p.x := min(q in N(p): q.x)", "p.x := g", "p.x := 0",
                       "p.m := {1}", "p.m := {}", "if p == root { g := min(g + 1, 3) }"}));
  }
  const std::string bad = both("q", "q");
  const std::string pair = both("q", "r");
  const std::string start = both("root", "root");
  text += fmt::format(
      "property a: forall q in V: always not {0}\n"
      "property b: always not (exists q in V, r in N(q): {1})\n"
      "property c: from {2}: always not (exists q in V: {0})\n"
      "property d: forall q in V: closed {0}\n"
      "property e: without environment: every step not (exists q in V, r in N(q): next({1}))\n"
      "property f: witness {2}\n"
      "property w: forall q in V: {2} leadsto {0}\n",
      bad, pair, start);
  const char* graph = random.one_of({"path:2", "path:2", "ring:3"});
  return {text, graph, {static_cast<DaemonKind>(random.below(4))}, seed};
}

bool is_safety(const Question& question) {
  return question.asks<BadConfiguration>() || question.asks<BadStep>();
}

void compare_claim(Prover& prover, int claim, Verdict right, Uses& uses) {
  const Instance& instance = prover.model().instance();
  const Daemon& daemon = prover.model().daemon();
  SCOPED_TRACE(instance.protocol().claims[claim].name);
  ClaimResult found = prover.answer(claim, true);
  ++uses[name_of(found.verdict)];
  if (found.verdict == Verdict::unknown) return;
  ASSERT_EQ(found.verdict, right);
  Stored stored = prover.in_words(claim);
  if (found.trace) {
    found.claim = claim;
    confirm(instance, daemon, found);
    if (found.trace->steps.size() > proof_tuning::shallow_depth + 1) ++uses["long traces"];
    // False invariants must not prove it.
    for (NetworkProof::Invariants& own : stored) own.facts.push_back({.is_negated = true});
    EXPECT_THAT(verdict_from(stored, instance, daemon, claim),
                testing::AnyOf(right, Verdict::unknown));
    return;
  }
  if (verdict_from({}, instance, daemon, claim) == right) return;
  ++uses["proofs that need the search"];
  EXPECT_EQ(verdict_from(stored, instance, daemon, claim), right);
  if (std::ranges::count(stored, Region::started, &NetworkProof::Invariants::region) > 0)
    ++uses["proofs with invariants after `from`"];
}

// The condition is that of another claim. If a wait is said not to have it, no search may find it.
void compare_wait(Prover& prover, int claim, Uses& uses) {
  const auto in_a_wait = [&](Prover& own, int depth) {
    sat::Budget budget = own.budget();
    sat::Unrolling unrolling(own.model(), budget);
    const sat::Stages stages = sat::stages_of_wait(own.model(), own.question(claim).cases[0]);
    const Term bad = std::get<BadConfiguration>(own.question(1).cases[0].kind).bad;
    return find_target(unrolling,
                       depth == 0 ? own.invariants().strengthened(unrolling, stages) : stages,
                       {sat::Target::configuration(bad)}, depth)
        .kind;
  };
  const Model& model = prover.model();
  if (in_a_wait(prover, 0) == sat::Finding::Kind::impossible) return;
  sat::Budget budget = prover.budget();
  if (!prover.invariants().rule_out(
          model, budget, sat::stages_of_wait(model, prover.question(claim).cases[0]),
          std::get<BadConfiguration>(prover.question(1).cases[0].kind).bad))
    return;
  ++uses["conditions that no wait has"];
  EXPECT_NE(in_a_wait(prover, 10), sat::Finding::Kind::found);
  Prover fresh(model.instance(), model.daemon(), much_work);
  fresh.load(claim, prover.in_words(claim));
  ASSERT_TRUE(fresh.has_no_errors(false));
  EXPECT_EQ(in_a_wait(fresh, 0), sat::Finding::Kind::impossible);
}

void compare_case(const Case& drawn, Uses& uses) {
  constexpr std::size_t most_arcs = 1500;
  SCOPED_TRACE(fmt::format("seed {}\n{}", drawn.seed, drawn.text()));
  const Instance instance = drawn.instance();
  std::optional<Answers> right;
  Configuration start;
  for (const Cell& cell : instance.cells()) start.push_back(cell.domain.value(0));
  start.front() = Value::boolean(true);  // `a` of the root
  try {
    right = check(instance, drawn.daemon, most_arcs, {}, {start});
  } catch (const Error&) {
    EXPECT_THROW(Prover(instance, drawn.daemon, much_work).has_no_errors(true), Error);
    ++uses["errors"];
    return;
  } catch (const TooLarge&) {
    return;
  }
  Prover prover(instance, drawn.daemon, little_work);
  if (!prover.has_no_errors(true)) return;
  ++uses["cases"];
  for (int claim = 0; claim < std::ssize(right->claims); ++claim) {
    if (is_safety(prover.question(claim))) {
      compare_claim(prover, claim, right->claims[claim].verdict, uses);
    } else {
      compare_wait(prover, claim, uses);
    }
  }
}

TEST(Invariants, AgreeWithTheReferenceAndComeBackFromTheirWords) {
  constexpr std::uint64_t usual_cases = 400;
  const std::uint64_t cases = setting("SETTLE_CASES", usual_cases);
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  Uses uses;
  for (std::uint64_t seed = first; seed < first + cases && !HasFailure(); ++seed)
    compare_case(case_with_few_starts(seed), uses);
  for (const auto& [what, number] : uses) fmt::print("{:>8} {}\n", number, what);
  if (cases < usual_cases) return;
  EXPECT_LE(uses["unknown"], uses["cases"] / 10);
  EXPECT_GE(uses["proofs that need the search"], uses["cases"] / 5);
  for (const char* what : {"errors", "long traces", "proofs with invariants after `from`",
                           "conditions that no wait has"}) {
    EXPECT_GT(uses[what], 0) << what;
  }
}

Instance instance_of(const std::string& text, const std::string& graph) {
  return {load_protocol({"test.stab", "protocol test\ndaemon central\n" + text}),
          Network(read_graph(graph))};
}

// It also shows that the first claim needs the search, and holds again by its words.
Stored invariants_that_prove(const std::string& text, const std::string& graph) {
  const Instance instance = instance_of(text, graph);
  Prover prover(instance, instance.daemon(), much_work);
  EXPECT_TRUE(prover.has_no_errors(true));
  EXPECT_EQ(prover.answer(0, true).method, Method::induction);
  Stored stored = prover.in_words(0);
  EXPECT_EQ(verdict_from({}, instance, instance.daemon(), 0), Verdict::unknown);
  EXPECT_EQ(verdict_from(stored, instance, instance.daemon(), 0), Verdict::holds);
  return stored;
}

std::string lock_server(const std::string& may_lend) {
  return R"(
enum Msg { Ask, Grant, Back }
var has, waits: bool
channel c: Msg capacity 2 unordered drops
initial: forall q in V: q.has == (q == root) and not q.waits and (forall r in N(q): q.c[r] == [])
action Request: p != root and not p.waits and not p.has -> p.waits := true; send Ask on c to root
action Take: p != root and receive v on c from root and v == Grant -> p.has := true; p.waits := false
action Return: p != root and p.has -> p.has := false; send Back on c to root
action Collect(q in N(p)): p == root and receive v on c from q and v == Back -> p.has := true
action Lend(q in N(p)): p == root and )" +
         may_lend + R"( and receive v on c from q and v == Ask ->
  p.has := false; send Grant on c to q
property mutex: always count(q in V: q != root and q.has) <= 1
)";
}

TEST(Invariants, ShowThatALockServerLendsOneLock) {
  invariants_that_prove(lock_server("p.has"), "star:4");
  const Instance sloppy = instance_of(lock_server("true"), "star:4");
  const ClaimResult found = Prover(sloppy, sloppy.daemon(), much_work).answer(0, true);
  ASSERT_EQ(found.verdict, Verdict::fails);
  EXPECT_EQ(found.trace->steps.size(), 6);
}

TEST(Invariants, HaveTheRangeOfAWideCounter) {
  const Stored stored = invariants_that_prove(R"(
var x: 0..1073741824
var phase: 0..3
initial: forall q in V: q.x == 0 and q.phase == 0
action Test: p.phase == 0 and p.x < 1000000 -> p.phase := 1
action Wait: p.phase in {1, 2} -> p.phase := p.phase + 1
action Add: p.phase == 3 -> p.x := p.x + 7; p.phase := 0
property small: forall q in V: always q.x < 5000000
)",
                                              "ring:3");
  ASSERT_EQ(stored.size(), 1);
  EXPECT_LE(stored[0].facts.size(), 12);
}

TEST(Invariants, RuleOutAnErrorByARange) {
  invariants_that_prove(R"(
var x: 0..1073741824
initial: forall q in V: q.x == 0
action Count: true -> p.x := if p.x == 99999 then 0 else p.x + 1
property small: always root.x <= 100000
)",
                        "ring:3");
}

TEST(Invariants, CompareWideCounters) {
  invariants_that_prove(R"(
var x: 0..1000000
initial: forall q in V: q.x == 0
action Lead: p == root and p.x < 1000000 -> p.x := p.x + 1
action Follow: p != root and p.x < parent(p).x -> p.x := p.x + 1
topology tree
property behind: forall q in V: always children(q) != {} or q.x <= root.x
)",
                        "path:4");
}

TEST(Invariants, KeepAProvedClaimThatNeedsTwoStepsOfInduction) {
  const Instance instance = instance_of(R"(
global var a, b: 0..1073741823
initial: a == 0 and b == 2
action Swap: p == root -> a := b; b := (a + 2) mod 1024
property even: always a mod 2 == 0
)",
                                        "path:2");
  Prover prover(instance, instance.daemon(), much_work);
  const auto is_proved = [&](Prover& own) {
    sat::Budget budget = own.budget();
    sat::Unrolling unrolling(own.model(), budget);
    const sat::Stages reachable = sat::reachable_stages(own.model());
    own.invariants().strengthened(unrolling, reachable);
    return std::ranges::count(own.invariants().proved_of(reachable),
                              own.claimed_by(own.question(0).cases[0])) == 1;
  };
  EXPECT_FALSE(is_proved(prover));
  prover.invariants().add(prover.claimed_by(prover.question(0).cases[0]));
  EXPECT_TRUE(is_proved(prover));
  Prover fresh(instance, instance.daemon(), much_work);
  fresh.load(0, prover.in_words(0));
  EXPECT_TRUE(is_proved(fresh));
}

TEST(Invariants, AreRejectedWithUnknownWordsOrCases) {
  const Instance instance = instance_of(lock_server("p.has"), "star:3");
  Prover prover(instance, instance.daemon(), little_work);
  EXPECT_THROW(prover.load(0, {{.facts = {{"p.holds", "p = 1"}}}}), Rejected);
  EXPECT_THROW(prover.load(0, {{.facts = {{"p.has < q.has", "p = 1, q = 2"}}}}), Rejected);
  EXPECT_THROW(prover.load(0, {{Region::started, "q = 1"}}), Rejected);
  EXPECT_THROW(prover.load(0, {{Region::waiting}}), Rejected);
}

}  // namespace
}  // namespace settle::reference::invariants
