// What the rules for the limit and for time prove on one network, and what they must not.
#include <gmock/gmock.h>

#include "checker/verify.h"
#include "core/language/load.h"
#include "core/topology/read_graph.h"
#include "specs/bundle.h"
#include "specs/network_proof.h"
#include "tests/reference/rules_alone.h"

namespace settle {
namespace {

// The answer for the last claim of the text.
ClaimResult last_by_the_rules(const std::string& text, const std::string& graph) {
  const Instance instance(load_protocol({"p.stab", "protocol p\n" + text}, import_bundled),
                          Network(read_graph(graph)));
  Context context;
  const ClaimResult result = reference::by_the_rules_alone(instance, 0.2, context).claims.back();
  if (result.network_proof) check_network_proof(instance, instance.daemon(), result, context);
  return result;
}

// Once its x is 0, the last process counts for ever, and so makes a loop of 12 steps.
TEST(LivenessRules, FindALongLoopInsideTheFacts) {
  const ClaimResult result = last_by_the_rules(R"(
topology path
var x: 0..3
var clock: 0..11
action Fall: p.x > 0 -> p.x := p.x - 1
action Tick: succ(p) == none and p.x == 0 -> p.clock := (p.clock + 1) mod 12
property silent: eventually terminal
)",
                                               "path:20");
  ASSERT_EQ(result.verdict, Verdict::fails);
  EXPECT_EQ(result.trace->steps.size(), 12);
}

// No process waits in the limit, so what begins the wait for `done` is not seen there.
const char* const errand = R"(
daemon central weak
var s: 0..3
var done: bool
action Ask: p.s == 0 -> p.s := 1
action Serve: p.s == 1 -> p.s := 2; p.done := true
action Rest: p.s == 2 -> p.s := 3; p.done := false
lemma asks: forall q in V: q.s == 0 leadsto q.s == 1
lemma is_served: forall q in V: q.s == 1 leadsto q.done
lemma rests: forall q in V: eventually always q.s == 3
)";

TEST(LivenessRules, ChainLemmasFromTheBeginningOfAWait) {
  const ClaimResult result = last_by_the_rules(
      std::string(errand) + "property served: forall q in V: q.s == 0 leadsto q.done", "ring:4");
  ASSERT_EQ(result.verdict, Verdict::holds);
  EXPECT_THAT(result.network_proof->lemmas, testing::IsSupersetOf({"asks", "is_served"}));
}

TEST(LivenessRules, DoNotTakeWhatHoldsInTheLimitForTheBeginning) {
  const std::string claim = "property served: forall q in V: q.s == 2 leadsto q.done";
  EXPECT_NE(last_by_the_rules(errand + claim, "ring:4").verdict, Verdict::holds);
}

TEST(LivenessRules, UseAVariantFunctionOfAProtocolThatNeverStops) {
  const std::string text = "import dijkstra4\nproperty again: eventually legitimate";
  const ClaimResult result = last_by_the_rules(text, "path:12");
  ASSERT_EQ(result.verdict, Verdict::holds);
  EXPECT_THAT(result.network_proof->lemmas,
              testing::ElementsAre("never_rises", "bottom_lowers_it"));
}

// Only the process at the far end breaks it, so its case of the long sums must not be lost.
TEST(LivenessRules, RefuteAVariantFunctionThatOneMoverRaises) {
  const std::string text = R"(
topology path
daemon central
var a, b: bool
def Variant = (count(q in V: q.a), count(q in V: q.b))
action Trade: p.a -> p.a := false; p.b := true
action Drop: p.b -> p.b := false)";
  const std::string claim = "\nproperty falls: every step next(Variant) < Variant";
  EXPECT_EQ(last_by_the_rules(text + claim, "path:30").verdict, Verdict::holds);
  EXPECT_EQ(last_by_the_rules(text + "; p.a := p.a or succ(p) == none" + claim, "path:30").verdict,
            Verdict::fails);
}

// The processes start again in the legitimate configurations, so the premise is needed.
TEST(LivenessRules, ProveAVariantFunctionWhereNeighborsMoveTogether) {
  const std::string text = R"(
var a, b: 0..2
global var rests: bool
def Variant = (sum(q in V: q.a), sum(q in V: q.b), count(q in V: q.b == 1))
legitimate: rests or (forall q in V: q.a == 0 and q.b == 0)
action Trade: p.a > 0 -> p.a := p.a - 1; p.b := 2
action Drop: p.a == 0 and p.b > 0 -> p.b := p.b - 1
action Restart: rests and p.a == 0 and p.b == 0 -> p.a := 2
property falls: every step )";
  const auto answer = [&](const std::string& claim) {
    return last_by_the_rules(text + claim, "ring:24");
  };
  EXPECT_EQ(answer("not legitimate implies next(Variant) < Variant").method, Method::local_sums);
  EXPECT_EQ(answer("not legitimate implies next(Variant) <= Variant").method, Method::local_sums);
  EXPECT_EQ(answer("next(Variant) <= Variant").verdict, Verdict::fails);
  EXPECT_EQ(answer("not legitimate implies next(Variant) >= Variant").verdict, Verdict::fails);
}

}  // namespace
}  // namespace settle
