// The engine against the reference checker, on generated cases.
//
// SETTLE_SEED sets the first seed and SETTLE_CASES the number of cases. A disagreement is shrunk
// and printed as a protocol file.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>

#include "checker/exhaustion/planner/planner.h"
#include "core/model/indexing.h"
#include "core/model/model.h"
#include "tests/reference/cases.h"
#include "tests/reference/compare.h"
#include "tests/reference/setting.h"

namespace settle::reference {
namespace {

// Nothing if the text is refused before any configuration is looked at. That is also how the
// engine treats an action that plainly breaks locality, whether or not it is ever enabled.
std::optional<Instance> instance_of(const Case& drawn) {
  try {
    Instance instance = drawn.instance();
    Compiler compiler(instance);
    if (drawn.risky) const Model compiled(compiler, drawn.daemon);
    return instance;
  } catch (const Error&) {
    return std::nullopt;
  }
}

using Tally = std::map<std::string, std::uint64_t>;

const char* name_of(const Amount& amount) {
  if (amount.kind == Amount::Kind::unbounded) return "unbounded";
  const bool whole = amount.low == 0 || amount.low == 1;
  return amount.value > 1 || !whole ? "telling" : "0 or 1";
}

void count(const Protocol& protocol, Layout layout, const Comparison& comparison, Tally& tally) {
  constexpr const char* forms[] = {"always",
                                   "closed",
                                   "every step",
                                   "unless",
                                   "eventually",
                                   "always eventually",
                                   "eventually always",
                                   "leadsto",
                                   "possibly",
                                   "witness"};
  constexpr const char* kinds[] = {
      "worst case", "expected time", "probability",   "rounds to ensure", "rounds to ensure step",
      "radius",     "radius",        "counted moves", "messages",         "value"};
  constexpr const char* certainties[] = {"impossible", "possible", "almost sure", "certain"};
  ++tally[comparison.too_large ? "cases too large"
          : comparison.answers ? "cases answered"
                               : "cases with an error"];
  if (!comparison.answers) return;
  constexpr const char* layouts[] = {"one file", "merged", "fair", "hierarchical", "crossover"};
  ++tally[fmt::format("layout: {}", layouts[static_cast<int>(layout)])];
  for (const std::string& what : comparison.exercised) ++tally["cases with " + what];
  for (std::size_t i = 0; i < protocol.claims.size(); ++i) {
    const Claim& claim = protocol.claims[i];
    const ClaimResult& result = comparison.answers->claims[i];
    ++tally[fmt::format("claims {}{}: {}", forms[static_cast<int>(claim.form)],
                        claim.within ? " within" : "", name_of(result.verdict))];
    if (result.certainty) {
      ++tally[fmt::format("certainty: {}", certainties[static_cast<int>(*result.certainty)])];
    }
  }
  for (std::size_t i = 0; i < protocol.measures.size(); ++i) {
    const Measure& measure = protocol.measures[i];
    ++tally[fmt::format("measures {}: {}",
                        measure.given ? "with given" : kinds[static_cast<int>(measure.kind)],
                        name_of(comparison.answers->measures[i].amount))];
  }
}

std::string shrunk_report(const Case& drawn, const std::string& topic) {
  const Case smallest = shrink(drawn, [&](const Case& simpler) {
    return instance_of(simpler) && compare(simpler).topic == topic;
  });
  return fmt::format("seed {}, {}: {}\n{}", drawn.seed, topic, compare(smallest).details,
                     smallest.files());
}

// A comparison is worth little where one answer is nearly always right.
void expect_a_mix(Tally tally, std::uint64_t cases) {
  EXPECT_GE(tally["cases answered"], cases * 7 / 10);
  EXPECT_GE(tally["cases with an error"], cases / 50);
  for (const auto& [what, number] : tally) {
    if (!what.starts_with("claims")) continue;
    const std::string form = what.substr(0, what.find(':'));
    const auto of = [&](const char* verdict) {
      const auto found = tally.find(form + ": " + verdict);
      return found == tally.end() ? 0 : found->second;
    };
    EXPECT_LE(number, (of("holds") + of("fails")) * 9 / 10) << what;
  }
  for (const char* what :
       {"layout: merged", "layout: fair", "layout: hierarchical", "layout: crossover",
        "certainty: impossible", "certainty: possible", "certainty: almost sure",
        "certainty: certain", "measures worst case: telling", "measures worst case: unbounded",
        "measures expected time: telling", "measures probability: telling",
        "measures counted moves: telling", "measures value: telling",
        "measures with given: telling", "measures rounds to ensure: telling",
        "measures rounds to ensure step: telling"}) {
    EXPECT_GE(tally[what], cases / 500) << what;
  }
  for (const std::string what : {"the indexed store",
                                 "the hashed store",
                                 "tables",
                                 "a quotient",
                                 "automorphisms",
                                 "symmetric cases",
                                 "serialization",
                                 "a cone of influence",
                                 "blocks",
                                 "a remainder from blocks",
                                 "a subgraph",
                                 "a component that threads shared",
                                 "several workers",
                                 "a large component",
                                 "the uniform scheduler",
                                 "the shortest start",
                                 "a histogram",
                                 "decision diagrams",
                                 "diagrams that gave up",
                                 "the first round, in blocks",
                                 "the values on fair cycles"}) {
    EXPECT_GE(tally["cases with " + what], cases / 100) << what;
  }
  for (const std::string what :
       {"backward induction", "a table of rounds", "a large table of rounds",
        "symmetry in a table of rounds", "symmetry in hashed rounds"}) {
    EXPECT_GE(tally["cases with " + what], cases / 500) << what;
  }
  for (const std::string what :
       {"sure fairness", "the least counters", "the longest walk with the least counters"})
    EXPECT_GE(tally["cases with " + what], cases / 1000) << what;
}

TEST(Differential, TheEngineAgreesWithTheReference) {
  constexpr int max_disagreements = 10;
  constexpr std::uint64_t usual_cases = 1000;
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  const std::uint64_t cases = setting("SETTLE_CASES", usual_cases);
  Tally tally;
  for (std::uint64_t seed = first; seed < first + cases; ++seed) {
    const Case drawn = generate(seed);
    if (cases == 1) fmt::print("{}\n", drawn.files());
    const std::optional<Instance> instance = instance_of(drawn);
    if (!instance) {
      EXPECT_TRUE(drawn.risky) << "seed " << seed << " is refused:\n" << drawn.text();
      ++tally["cases refused"];
      continue;
    }
    const Comparison comparison = compare(drawn);
    count(instance->protocol(), drawn.layout, comparison, tally);
    if (comparison.topic.empty()) continue;
    ADD_FAILURE() << shrunk_report(drawn, comparison.topic);
    if (++tally["disagreements"] == max_disagreements) return;
  }
  for (const auto& [what, number] : tally) fmt::print("{:>8} {}\n", number, what);
  if (cases >= usual_cases) expect_a_mix(tally, cases);
}

// ThreadSanitizer runs this one, so it passes over the cases that one worker would take alone.
TEST(Differential, ThreadsShareTheLargerCases) {
  constexpr int wanted = 5;
  int with_a_large_component = 0;
  for (std::uint64_t seed = 1; with_a_large_component < wanted && seed < 2000; ++seed) {
    const Case drawn = generate(seed);
    const std::optional<Instance> instance = instance_of(drawn);
    if (!instance || Indexing(*instance).configurations() <= 64) continue;
    const Comparison comparison = compare(drawn);
    EXPECT_EQ(comparison.details, "") << "seed " << seed;
    if (comparison.exercised.contains("a large component")) ++with_a_large_component;
  }
  EXPECT_EQ(with_a_large_component, wanted);
}

TEST(Differential, AProbabilityOfZeroThatTheReferenceOnlyApproaches) {
  const Case slow{R"(
    var x: 0..3
    action Toss: p.x == 3 -> p.x := random 0..3
    fair environment (1) Fall: p.x > 0 -> with probability 1/2 { p.x := p.x - 1 }
    fair environment (2) Rise: p == root -> p.x := random 0..3
    measure rest: probability of (forall q in V: q.x == 3) or terminal within 9 steps
  )",
                  "ring:3",
                  {DaemonKind::central}};
  const Comparison comparison = compare(slow);
  EXPECT_FALSE(comparison.too_large);
  EXPECT_EQ(comparison.details, "");
}

TEST(Differential, MonotoneVariablesShowThatEveryWalkEnds) {
  const std::string once = R"(
    var sent: bool
    var x: 0..2
    initial: forall q in V: not q.sent
    action Send: not p.sent -> p.sent := true; p.x := 2
    property empties: eventually forall q in V: q.sent and q.x == 0
    property refills: root.sent leadsto root.x == 2
  )";
  for (const auto& [action, ends] : {std::pair("action Use: p.x > 0 -> p.x := p.x - 1", true),
                                     std::pair("action Use: p.x > 0 -> p.x := 3 - p.x", false),
                                     std::pair("action Use: p.x > 0 -> p.x := p.x", false),
                                     std::pair("action Use: p.x > 0 -> p.sent := false", false)}) {
    const Case drawn{once + action, "path:2", {DaemonKind::distributed}};
    EXPECT_EQ(compare(drawn).details, "") << action;
    const Instance instance = drawn.instance();
    Compiler compiler(instance);
    const Model model(compiler, drawn.daemon);
    const Request request{drawn.daemon};
    Context context;
    engine::Planner planner(model, request, context);
    planner.note_reachable(default_tuning.large_product);
    EXPECT_EQ(planner.every_walk_ends(true), ends) << action;
  }
}

TEST(Differential, ShrinkingKeepsOnlyWhatMatters) {
  const auto has_unless = [](const Case& c) {
    return c.text().find(" unless ") != std::string::npos && instance_of(c);
  };
  std::uint64_t seed = 1;
  while (!has_unless(generate(seed))) ++seed;
  const Case smallest = shrink(generate(seed), has_unless);
  EXPECT_EQ(smallest.graph, "path:2");
  EXPECT_EQ(smallest.instance().protocol().claims.size(), 1);
  EXPECT_TRUE(smallest.instance().cells().empty());
  EXPECT_TRUE(smallest.instance().protocol().actions.empty());
}

}  // namespace
}  // namespace settle::reference
