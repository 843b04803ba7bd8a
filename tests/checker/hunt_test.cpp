#include "checker/hunt/hunt.h"
#include "checker/verify.h"

#include <gmock/gmock.h>

#include <fstream>
#include <numeric>
#include <sstream>

#include "core/topology/read_graph.h"
#include "specs/bundle.h"

namespace settle {
namespace {

using Kind = Amount::Kind;

// A bundled name, a file under tests/, or the text itself.
Instance instance_of(const std::string& protocol, const std::string& graph) {
  Source source{"test.stab", protocol};
  if (protocol.ends_with(".stab")) {
    source.text =
        (std::ostringstream() << std::ifstream(SETTLE_SOURCE_DIR "/tests/" + protocol).rdbuf())
            .str();
  } else if (const BundledFile* file = find_bundled(protocol)) {
    source = file->source();
  }
  return {load_protocol(source, import_bundled), Network(read_graph(graph))};
}

template <class Item>
std::vector<int> all_of(const std::vector<Item>& items) {
  std::vector<int> indices(items.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

ClaimResult hunt_claim(const Instance& instance, const Daemon& daemon, const std::string& name) {
  const std::vector<Claim>& claims = instance.protocol().claims;
  const auto claim =
      std::find_if(claims.begin(), claims.end(), [&](const Claim& c) { return c.name == name; });
  Context context;
  return hunt(instance, {daemon, {static_cast<int>(claim - claims.begin())}}, {}, context)
      .claims.at(0);
}

// Each form and prefix, in a protocol whose verdicts depend on the daemon.
constexpr const char* forms = R"(protocol forms
var x: 0..2
var asks: bool
action Chase: p.x != 2 and exists q in N(p): q.x == p.x -> p.x := any {0, 1} - {p.x}
action Serve: p.asks and p.x != 2 -> p.x := 2
action Rest: not p.asks and p.x == 2 -> p.x := 0
environment Ask: not p.asks and p == root -> p.asks := true
fair environment Leave: p.asks and p.x == 2 -> p.asks := false
def Calm = forall q in V: not enabled(q, Chase)
property a: always sum(q in V: q.x) < 2 * n
property b: closed Calm
property c: forall q in V: q.asks unless q.x == 2
property d: forall q in V: q.x == 0 unless q.x == 2
property e: every step not (moved(V[0], Chase) and moved(V[1]))
property f: every step forall q in V: next(q.x) == q.x or moved(q)
property g: eventually Calm
property h: forall q in V: q.asks leadsto q.x == 2
property i: forall q in V: q.asks leadsto q.x == 2 within 3 moves
property j: always eventually root.x == 2
property k: eventually always not root.asks
property l: without environment: eventually always not enabled(root, Serve)
property m: without environment: possibly root.x == 0
property o: from Calm: eventually not V[1].asks within 1 rounds
measure served: forall q in V: from q.asks: steps until q.x == 2
measure calm: without environment: moves until Calm
measure left: rounds until not V[1].asks
measure lasting: without environment: rounds to ensure not enabled(root, Serve)
measure again: from root.asks: without environment: rounds to ensure step next(root.x) == 2
)";

// On so small a network a short hunt misses nothing, so it must agree with the proof.
void expect_agreement(const Instance& instance, const Daemon& daemon, std::uint64_t work) {
  const Protocol& protocol = instance.protocol();
  Request request{daemon, all_of(protocol.claims), all_of(protocol.measures)};
  std::erase_if(request.measures,
                [&](int m) { return protocol.measures[m].kind == MeasureKind::expected; });
  Context context;
  const Report proof = verify(instance, request, context);
  const Report found = hunt(instance, request, {.work = work}, context);
  for (std::size_t i = 0; i < request.claims.size(); ++i) {
    const Verdict expected =
        proof.claims[i].verdict == Verdict::fails ? Verdict::fails : Verdict::unknown;
    EXPECT_EQ(found.claims[i].verdict, expected) << protocol.claims[i].name;
  }
  for (std::size_t i = 0; i < request.measures.size(); ++i) {
    SCOPED_TRACE(protocol.measures[request.measures[i]].name);
    const Amount exact = proof.measures[i].amount;
    const Amount bound = found.measures[i].amount;
    if (exact.kind == Kind::exact && bound.kind != Kind::unknown) {
      EXPECT_EQ(bound.kind, Kind::at_least);
      EXPECT_EQ(bound.value, exact.value);
    } else if (protocol.measures[request.measures[i]].kind == MeasureKind::worst_case) {
      EXPECT_EQ(bound.kind,
                exact.value == 0 && exact.kind == Kind::exact ? Kind::unknown : exact.kind);
    }
  }
}

TEST(Hunt, AgreesWithTheProofUnderEveryDaemon) {
  const Instance instance = instance_of(forms, "path:3");
  for (const DaemonKind kind : {DaemonKind::central, DaemonKind::locally_central,
                                DaemonKind::distributed, DaemonKind::synchronous}) {
    for (const auto& [fairness, bound] : {std::pair(Fairness::unfair, 0),
                                          {Fairness::weak, 0},
                                          {Fairness::strong, 0},
                                          {Fairness::unfair, 1}}) {
      SCOPED_TRACE(testing::Message() << name_of(kind) << " " << name_of(fairness) << " " << bound);
      expect_agreement(instance, {kind, fairness, bound}, 20'000'000);
    }
  }
}

TEST(Hunt, AgreesWithTheProofFromANarrowStart) {
  const std::string narrow =
      std::string(forms) + "initial: forall q in V: q.x == 0 and not q.asks\n";
  expect_agreement(instance_of(narrow, "path:3"), {DaemonKind::distributed, Fairness::weak},
                   80'000'000);
  expect_agreement(instance_of(narrow, "path:3"), {DaemonKind::central, Fairness::unfair},
                   80'000'000);
}

TEST(Hunt, ShrinksTheLivelockOfMatchingToTwoSteps) {
  const ClaimResult result = hunt_claim(instance_of("matching", "complete:12"), {}, "convergence");
  ASSERT_EQ(result.verdict, Verdict::fails);
  EXPECT_EQ(result.trace->loop, 0);
  EXPECT_EQ(result.trace->steps.size(), 2);
}

TEST(Hunt, FindsTheStarvationOfGreedyAllocation) {
  const ClaimResult result =
      hunt_claim(instance_of("lra_greedy", "grid:4x4"), {DaemonKind::distributed, Fairness::weak},
                 "computation_end");
  ASSERT_EQ(result.verdict, Verdict::fails);
  EXPECT_TRUE(result.trace->loop);
}

TEST(Hunt, ShrinksAConflictAmongFiftyToOneStepOfTwo) {
  const ClaimResult result = hunt_claim(instance_of("mutants/enter_without_winner.stab", "ring:50"),
                                        {}, "conflict_freedom");
  ASSERT_EQ(result.verdict, Verdict::fails);
  EXPECT_THAT(result.trace->steps, testing::ElementsAre(testing::SizeIs(2)));
  EXPECT_THAT(result.explanation, testing::Not(testing::HasSubstr("{}")));
}

TEST(Hunt, GivesTheSameExecutionOnAnyNumberOfThreads) {
  const Instance instance = instance_of("dijkstra", "ring:7");
  const auto longest = [&](int count, std::uint64_t seed) {
    Context context({.threads = count});
    return hunt(instance, {.measures = {0}}, {seed, 30'000'000}, context).measures.at(0);
  };
  const MeasureResult alone = longest(1, 5);
  EXPECT_EQ(longest(3, 5).trace->states, alone.trace->states);
  EXPECT_NE(longest(2, 6).trace->states, alone.trace->states);
  const int proved = 3 * 7 * 6 / 2 - 7 - 1;
  EXPECT_THAT(alone.amount.value, testing::AllOf(testing::Ge(proved * 4 / 5), testing::Le(proved)));
}

TEST(Hunt, NeverSaysHoldsAndNeverReliesOnLuck) {
  const Instance instance = instance_of(R"(protocol coins
    var x: 0..2
    action Toss: p.x != 2 -> p.x := random 0..2
    property done: witness forall q in V: q.x == 2
    property surely: eventually terminal
    property likely: almost surely eventually terminal
    property nested: always (possibly terminal))",
                                        "ring:40");
  Context context;
  const Report report = hunt(instance, {{}, {0, 1, 2, 3}}, {.work = 20'000'000}, context);
  EXPECT_EQ(report.claims[0].verdict, Verdict::unknown);
  EXPECT_TRUE(report.claims[0].trace);
  EXPECT_EQ(report.claims[1].verdict, Verdict::fails);
  EXPECT_EQ(report.claims[2].verdict, Verdict::unknown);
  EXPECT_THAT(report.claims[3].explanation, testing::HasSubstr("nested"));
}

TEST(Hunt, ReportsTheFaultsThatItReaches) {
  const std::string counter = "protocol counter var x: 0..9 initial: forall q in V: q.x == 0\n";
  const auto hunt_in = [&](const std::string& rest) {
    Context context;
    return hunt(instance_of(counter + rest, "path:2"), {.claims = {0}}, {.work = 5'000'000},
                context);
  };
  EXPECT_THROW(hunt_in("action Up: true -> p.x := p.x + 1 property a: always root.x >= 0"), Error);
  EXPECT_THROW(
      hunt_in("action Up: p.x < 9 -> p.x := p.x + 1 property a: always 99 / (9 - root.x) > 0"),
      Error);
  EXPECT_THROW(hunt_in("action Up: false -> skip initial: root.x == 1 property a: always true"),
               Error);
  EXPECT_FALSE(hunt_in("action Up: p.x != 5 -> p.x := p.x + 1 property a: always root.x < 6")
                   .claims[0]
                   .trace);
}

// Compiling each case of `heavy` reads the whole network, which a small effort does not pay for.
TEST(Hunt, PlaysRandomRunsForWhatItsEffortCannotCompile) {
  const Instance instance = instance_of(R"(protocol drain daemon synchronous var x: 0..2
    action Down: p.x > 0 -> p.x := p.x - 1
    property heavy: forall q in V: always exists r in V: r != q and r.x + q.x > 0
    property light: eventually root.x == 2
    property steps: forall q in V: every step exists r in V: r != q and next(r.x) + q.x >= 0)",
                                        "ring:1000");
  Context context;
  const Report report =
      hunt(instance, {instance.daemon(), {0, 1, 2}}, {.work = 20'000'000}, context);
  EXPECT_EQ(report.claims[0].verdict, Verdict::fails);
  EXPECT_EQ(report.claims[1].verdict, Verdict::fails);
  EXPECT_THAT(report.claims[2].explanation, testing::HasSubstr("too much for this effort"));
}

TEST(Hunt, KeepsToItsEffortOnALargeNetwork) {
  const LargeNetworks large;
  const std::string flips = R"(protocol flips daemon synchronous var x: bool
    action Flip: true -> p.x := not p.x
    property stays: always root.x or not root.x)";
  const auto outcome = [&](const char* graph, std::uint64_t work) {
    Context context;
    const Instance instance = instance_of(flips, graph);
    return hunt(instance, {instance.daemon(), {0}}, {.work = work}, context).claims[0].explanation;
  };
  // A run has 100 moves for each process, each of 200 operations, so this pays for two and a half.
  EXPECT_EQ(outcome("ring:2000", 100'000'000), "Nothing was found in 3 random runs.");
  EXPECT_THAT(outcome("ring:20000", 1), testing::HasSubstr("ended before"));
}

TEST(Hunt, TakesANetworkThatIsTooLargeForAModel) {
  const LargeNetworks large;
  const Instance instance = instance_of(R"(protocol drain var x: 0..2
    action Down: p.x > 0 -> p.x := p.x - 1
    property stays: root.x > 0 unless root.x == 2
    property waits: root.x == 0 leadsto root.x == 1 within 5 steps
    property can: from root.x == 0: possibly root.x == 1
    property safe: always root.x < 3)",
                                        "ring:2000");
  Context context;
  const Report report = hunt(instance, {{}, {0, 1, 2, 3}}, {.work = 20'000'000}, context);
  for (int claim = 0; claim < 3; ++claim) EXPECT_EQ(report.claims[claim].verdict, Verdict::fails);
  EXPECT_THAT(report.claims[3].explanation, testing::HasSubstr("random runs"));
}

TEST(Hunt, StopsAtItsDeadline) {
  Context context({.seconds = 0});
  const Report report = hunt(instance_of("dijkstra", "ring:100"), {.claims = {0, 1}},
                             {.work = Effort::endless}, context);
  ASSERT_TRUE(report.stopped);
  EXPECT_EQ(report.claims.at(1).verdict, Verdict::unknown);
}

}  // namespace
}  // namespace settle
