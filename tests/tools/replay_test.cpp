// `settle replay`.
#include <functional>
#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

class Replay : public Shell {
 protected:
  json saved(const std::string& command, int status) {
    return json::parse(output(command + " --json", status));
  }

  Outcome replay(const json& report) {
    write("t.json", report.dump(2));
    return run("settle replay t.json");
  }
};

TEST_F(Replay, ConfirmsEveryKindOfTrace) {
  write("v.stab", R"(protocol v
enum Colour { Red, Green }
var seen: set of neighbor
var link[neighbor]: Colour?
global var turn: process
action Paint: p.seen != {} -> p.seen := {}; for q in N(p) { p.link[q] := Red }
property empty: forall q in V: always q.seen == {} or turn == q
)");
  for (const char* arguments :
       {"v.stab --graph path:3 --ids 5,1,3", "lra_mutex --graph star:3 --fairness unfair",
        "dijkstra --graph ring:4 -p K=n-2 --root 2 --bound 1 --measure moves",
        "bfs --graph star:3 --measure steps,rounds --eval 'eventually terminal within 9 rounds'",
        "\"$SOURCE/tests/traps/fair_coin.stab\" --graph path:2 --daemon central --fairness unfair",
        "herman --graph ring:3 --measure expected-steps"}) {
    EXPECT_THAT(output(std::string("settle check --json ") + arguments + " | settle replay -"),
                ContainsRegex("Confirmed [0-9]+ trace"))
        << arguments;
  }
}

TEST_F(Replay, NeedsOnlyStatesStepsAndLoop) {
  json report =
      saved("settle check lra_mutex --graph star:3 --fairness unfair --property served", 1);
  json& trace = report["properties"][0]["trace"];
  trace = {{"states", trace["states"]}, {"steps", trace["steps"]}, {"loop", trace["loop"]}};
  const Outcome outcome = replay(report);
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("served fails: a counterexample, for q = "));
}

TEST_F(Replay, RejectsATamperedTraceAndNamesTheStep) {
  const json original = saved(std::string(livelock) + " --property convergence", 1);
  const std::function<void(json&)> tamperings[] = {
      [](json& t) {
        t["states"][2]["processes"][1]["x"] = 1 - t["states"][2]["processes"][1]["x"].get<int>();
      },
      [](json& t) { t["states"][2]["processes"][1]["x"] = 2; },
      [](json& t) { t["states"][2]["processes"][1]["x"] = "1"; },
      [](json& t) { t["steps"][1][0]["action"] = "Jump"; },
      [](json& t) { t["steps"][1][0]["process"] = 4; },
      [](json& t) { t["steps"][1] = json::array(); }};
  for (const auto& tamper : tamperings) {
    json report = original;
    tamper(report["properties"][0]["trace"]);
    const Outcome outcome = replay(report);
    EXPECT_EQ(outcome.status, 1) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("step 2"));
  }
  json report = original;
  report["properties"][0]["trace"]["loop"] = nullptr;
  EXPECT_EQ(replay(report).status, 1);
}

TEST_F(Replay, ConfirmsALongSimulation) {
  write("v.stab", R"(protocol v
var seen[neighbor]: bool
global var turn: 0..1
action See: true -> p.seen[succ(p)] := not p.seen[succ(p)]; turn := 1)");
  for (const std::string arguments :
       {"dijkstra --daemon central", "dijkstra --bound 2", "herman", "v.stab --daemon central",
        "matching --daemon locally-central"}) {
    const json report = saved("settle simulate --graph ring:1025 --steps 4 " + arguments, 0);
    EXPECT_TRUE(report.contains("long_trace"));
    EXPECT_THAT(replay(report).out, HasSubstr("Confirmed 1 trace.")) << arguments;
  }
}

TEST_F(Replay, RejectsATamperedLongSimulation) {
  const json original = saved("settle simulate dijkstra --graph ring:1025 --steps 3", 0);
  const std::function<void(json&)> tamperings[] = {
      [](json& t) { t["changes"][1][0]["value"] = 1025; },
      [](json& t) { t["changes"][1][0]["variable"] = "y"; },
      [](json& t) { t["changes"][1][0]["process"] = 1025; },
      [](json& t) { t["changes"][1].erase(0); },
      [](json& t) { t["steps"][1].erase(0); },
      [](json& t) { t["steps"][1].push_back(json(t["steps"][1][0])); }};
  for (const auto& tamper : tamperings) {
    json report = original;
    tamper(report["long_trace"]);
    const Outcome outcome = replay(report);
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("step 2"));
  }
  for (const char* daemon : {"central", "synchronous"}) {
    json report = original;
    report["daemon"]["kind"] = daemon;
    EXPECT_EQ(replay(report).status, 1) << daemon;
  }
  json report = original;
  report["amendments"]["declarations"].push_back({{"name", "i"}, {"text", "initial: legitimate"}});
  EXPECT_THAT(replay(report).err, HasSubstr("the first state is not initial"));
}

TEST_F(Replay, FindsARaceInALongSimulation) {
  const std::string head = "protocol race var done: bool global var left: 0..1 ";
  const std::string rest = R"(
    initial: left == 1 and forall q in V: not q.done
    action Go: not p.done -> p.done := true; left := left - 1)";
  write("race.stab", head + "merges" + rest);
  for (const std::string daemon : {"distributed", "synchronous"}) {
    json report =
        saved("settle simulate race.stab --graph ring:1025 --steps 1 --daemon " + daemon, 0);
    EXPECT_EQ(replay(report).status, 0);
    report["sources"][0]["text"] = head + rest;
    EXPECT_THAT(replay(report).err, HasSubstr("two actors update `left`"));
  }
}

TEST_F(Replay, RefusesAMalformedFile) {
  const json original = saved(livelock, 1);
  const std::pair<const char*, json> damages[] = {
      {"/format", 2},       {"/sources", json::array()},       {"/graph/links/0/1", 9},
      {"/parameters/K", 3}, {"/daemon/kind", "lazy"},          {"/properties/1/name", "other"},
      {"/graph/size", -4},  {"/properties/1/trace/states", 0}, {"/properties/1/trace/loop", "0"}};
  for (const auto& [place, value] : damages) {
    json report = original;
    report[json::json_pointer(place)] = value;
    EXPECT_EQ(replay(report).status, 2) << place;
  }
  write("deep.json", std::string(100'000, '['));
  expect_refusal("settle replay deep.json", "nests");
  expect_refusal("echo '{\"format\": 1' | settle replay -", "is not JSON");
  expect_refusal("settle check absent --graph ring:3 --json | settle replay -", "not a report");
  expect_refusal("settle replay absent.json", "cannot read absent.json");
}

TEST_F(Replay, ChecksWhatIsSaidOfABound) {
  const json original = saved(
      "settle check dijkstra --graph ring:4 --eval 'eventually legitimate within 2 steps'", 1);
  EXPECT_EQ(replay(original).status, 0);
  const std::tuple<const char*, json, int> damages[] = {{"/properties/0/worst_case", 14, 1},
                                                        {"/properties/0/within", 3, 2},
                                                        {"/properties/0/unit", "rounds", 2},
                                                        {"/protocol", "lra", 2}};
  for (const auto& [place, value, status] : damages) {
    json report = original;
    report[json::json_pointer(place)] = value;
    EXPECT_EQ(replay(report).status, status) << place;
  }
}

TEST_F(Replay, ALoopThatNeedsLuckRefutesNoAlmostSureBound) {
  write("c.stab", R"(protocol c
var x: 0..1
fair environment Toss: p == root and p.x == 0 -> p.x := random 0..1
property soon: almost surely eventually root.x == 1 within 0 steps)");
  json report = saved("settle check c.stab --graph path:2", 0);
  const json state = json::parse(R"({"processes": [{"x": 0}, {"x": 0}], "globals": {}})");
  report["properties"][0] = {{"name", "soon"}, {"verdict", "fails"}};
  report["properties"][0]["trace"] = {
      {"states", {state, state}},
      {"steps", json::parse(R"([[{"process": 0, "action": "Toss"}]])")},
      {"loop", 0}};
  const Outcome outcome = replay(report);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("step 1 depends on a coin"));
}

TEST_F(Replay, AFirstStateThatIsNotInitialIsNoFaultOfTheModel) {
  write("n.stab", R"(protocol n
var x: 0..2
action A: 2 / p.x == 2 -> p.x := 2
initial: forall q in V: q.x == 1
property stays: always root.x == 1)");
  json report = saved("settle check n.stab --graph path:2", 1);
  report["properties"][0]["trace"]["states"][0]["processes"][1]["x"] = 0;
  const Outcome outcome = replay(report);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("the first state is not initial"));
}

TEST_F(Replay, GoesOnPastAnInstanceOfASweepThatHasAnError) {
  write("e.stab",
        "protocol e\nvar x: 0..1\naction A: p.x == 0 -> p.x := 3 / n + 1 / (n - 2) * 0\nproperty "
        "p: always root.x == 1");
  output("settle sweep e.stab --graphs path:2..3 --json > e.json", 2);
  EXPECT_THAT(output("settle replay e.json"),
              ContainsRegex("path:2 has no answers.*Confirmed 1 trace"));
}

TEST_F(Replay, ASavedReportOpensThoughItsProbabilityWasRounded) {
  const std::string text =
      "protocol r\nvar x: bool\nproperty p: always root.x\naction A: true -> with probability ";
  write("r.stab", text + "0 { skip }");
  json report = saved("settle check r.stab --graph path:2", 1);
  report["sources"][0]["text"] = text + "[1/2][0] { skip }";
  EXPECT_EQ(replay(report).status, 0);
}

}  // namespace
}  // namespace settle
