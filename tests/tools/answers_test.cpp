// Answers that could mislead, and what the report shows or says beside them.
#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class Answers : public Shell {
 protected:
  // The JSON report on a protocol of tests/cases/engine. It is also saved as r.json.
  json report(const std::string& arguments, int status) const {
    output("settle check $SOURCE/tests/cases/engine/" + arguments + " --json > r.json", status);
    return json::parse(read("r.json"));
  }

  void expect_replay() const { EXPECT_THAT(output("settle replay r.json"), HasSubstr("onfirmed")); }
};

TEST_F(Answers, AnEnclosureDoesNotUnderflowToZero) {
  const json chance = report("underflow.stab --graph path:2 --measure m", 0)["measures"]["m"];
  EXPECT_EQ(chance["low"], 0);
  EXPECT_GT(chance["high"], 0);
  EXPECT_LT(chance["high"], 1e-290);
  EXPECT_THAT(
      output("settle check $SOURCE/tests/cases/engine/underflow.stab --graph path:2 --measure m"),
      testing::ContainsRegex("between 0 and 1\\.0*1e-300"));
}

TEST_F(Answers, PossiblyRangesOverTheCountersOfABoundedDaemon) {
  const json claims = report("possibly_bounded.stab --graph path:2", 1)["properties"];
  EXPECT_EQ(claims[0]["verdict"], "fails");
  EXPECT_EQ(claims[1]["verdict"], "holds");  // a nested claim starts them at zero
  EXPECT_EQ(claims[2]["certainty"], "impossible");
  expect_replay();
}

TEST_F(Answers, MoversThatRaceForAGlobalGetNoVerdict) {
  const std::string budget = "$SOURCE/tests/cases/engine/budget.stab --graph path:6";
  expect_refusal("settle check --measure repair " + budget, "update `left`");
  report("budget.stab --graph path:6 --measure repair --daemon central", 1);
  // This token module means its global to count steps.
  EXPECT_THAT(run("settle check lra --graph path:2 -p tc=any").err, Not(HasSubstr("global")));
  write("turns.stab", R"(protocol turns
    global var turn: process
    action Hand: turn == p -> turn := any V)");
  EXPECT_EQ(run("settle check turns.stab --graph path:3").err, "");
}

TEST_F(Answers, AWorstCaseSaysThatTheDaemonControlsTheCoins) {
  const json found =
      json::parse(output("settle check herman --graph ring:5 --measure rounds --json"));
  EXPECT_THAT(found["measure_details"]["rounds"]["explanation"].get<std::string>(),
              testing::AllOf(HasSubstr("controls the coins"), HasSubstr("expected-steps")));
}

TEST_F(Answers, ATraceGoesOnToShowWhyANestedClaimIsFalse) {
  for (const char* daemon : {"", " --bound 1"}) {
    const json trace = report(std::string("nested_always.stab --graph path:2") + daemon,
                              1)["properties"][0]["trace"];
    std::vector<bool> lamp;
    for (const json& state : trace["states"]) lamp.push_back(state["globals"]["lamp"]);
    EXPECT_THAT(lamp, testing::ElementsAre(false, true, false, true));
    EXPECT_EQ(trace["focus"], 1);
    expect_replay();
  }
  json saved = json::parse(read("r.json"));
  saved["properties"][0]["trace"].erase("focus");
  write("r.json", saved.dump());
  expect_replay();
}

TEST_F(Answers, OnlyANestedClaimLetsATraceGoOnAfterItsFocus) {
  const json nested = report("nested_always.stab --graph path:2", 1);
  json plain = report("nested_always.stab --graph path:2 --eval 'always not lamp'", 1);
  json trace = nested["properties"][0]["trace"];
  trace["states"].erase(3);
  trace["steps"].erase(2);
  plain["properties"][0]["trace"] = trace;
  write("r.json", plain.dump());
  EXPECT_NE(run("settle replay r.json").status, 0);
}

TEST_F(Answers, ASuiteShowsTheWarningsThatAffectItsAnswers) {
  write("p.stab", "protocol p\nvar x: bool\nproperty any: always true\n");
  write("g.col", "p edge 2 2\ne 1 2\n");
  write("s.toml", "[[case]]\nprotocol = 'p.stab'\ngraph = 'g.col'\n");
  EXPECT_THAT(output("settle test s.toml"), HasSubstr("warning: "));
}

TEST_F(Answers, ANumberStaysAnIndexWhereNodesHaveNames) {
  write("g.dot", R"(graph { a [label="1"]; b [label="0"]; c [label="2"]; a -- b -- c })");
  EXPECT_EQ(json::parse(output("settle check bfs --graph g.dot --root 0 --json"))["root"], 0);
}

TEST_F(Answers, RowsThatMayListNeighboursOnceAreRefused) {
  write("g.txt", "0 1 2\n1 2\n2 3\n");
  expect_refusal("settle check bfs --graph g.txt", "adjacency list");
}

TEST_F(Answers, AnUnboundedExpectationShowsTheStrategy) {
  json found = report("idle_for_ever.stab --graph path:2 --measure time --property can", 0);
  EXPECT_EQ(found["measures"]["time"], "unbounded");
  json& choice = found["measure_details"]["time"]["trace"]["trap"][0]["choices"][0];
  EXPECT_EQ(choice["step"][0]["action"], "Stay");
  expect_replay();
  choice["step"][0]["action"] = "Back";
  write("r.json", found.dump());
  EXPECT_NE(run("settle replay r.json").status, 0);
}

TEST_F(Answers, ThatStrategyNeedNotBeFair) {
  write("p.stab", R"(protocol p
    daemon central weak
    var x: bool
    initial: forall q in V: not q.x
    action Idle: p == root -> skip
    action Set: p != root -> p.x := random bool
    measure time: expected steps until V[1].x)");
  write("r.json", output("settle check p.stab --graph path:2 --measure time --json"));
  EXPECT_EQ(json::parse(read("r.json"))["measure_details"]["time"]["trace"]["pumped"], true);
  expect_replay();
}

TEST_F(Answers, ACounterexampleOutlivesASlowConfirmation) {
  const json found =
      report("recolour.stab --graph 0-1,0-2,1-3,1-4,0-4 --eval 'possibly legitimate'", 1);
  EXPECT_EQ(found["properties"][0]["verdict"], "fails");
  EXPECT_EQ(found["properties"][0]["trace"]["states"].size(), 1);
  EXPECT_THAT(found["warnings"].dump(), HasSubstr("not fully confirmed"));
}

}  // namespace
}  // namespace settle
