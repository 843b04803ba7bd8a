// What the adversary may do with faults, and what a full channel or a shared global does.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Adversary : public Shell {
 protected:
  Adversary() { output(R"(cp "$SOURCE"/tests/traps/models/* .)"); }

  // Each trace of the report is replayed.
  json report(const std::string& arguments) const {
    const std::string text = run("settle " + arguments + " --json").out;
    write("r.json", text);
    output("settle replay r.json");
    return json::parse(text);
  }
  std::string verdict(const std::string& arguments) const {
    return report("check " + arguments)["properties"].back()["verdict"];
  }
  // The commands that play executions all meet the error.
  void expect_error_everywhere(const std::string& arguments, const std::string& message) const {
    for (const char* command : {"check", "hunt --effort 0.01", "simulate --steps 50"})
      expect_refusal(fmt::format("settle {} {}", command, arguments), message);
  }
};

TEST_F(Adversary, ATraceAndItsPicturesShowTheFacesOfAByzantineProcess) {
  EXPECT_THAT(
      output("settle check flip_majority.stab --graph complete:3 --dot a.dot", 1),
      AllOf(ContainsRegex("process 0 shows x for 2 = [01]"), Not(HasSubstr("process 1 shows"))));
  EXPECT_THAT(read("a.dot"), AllOf(HasSubstr("x for 2 = "), Not(HasSubstr("x for 1 = "))));
  EXPECT_EQ(verdict("flip_majority.stab --graph complete:3"), "fails");
  output("settle hunt flip_majority.stab --graph complete:3 --effort 0.01", 1);
}

TEST_F(Adversary, EachNeighbourReadsItsOwnCopyOfAnArray) {
  write("echo.stab", R"(protocol echo
daemon synchronous
var said[0..1]: bool
var heard: bool
initial: faulty(V[1]) and forall q in V: faulty(q) or not q.heard and not q.said[0] and not q.said[1]
action Listen: true -> p.heard := exists q in N(p): q.said[1]
property agree: always V[0].heard == V[2].heard
)");
  EXPECT_EQ(verdict("echo.stab --graph path:3 --faults byzantine:1"), "fails");
  EXPECT_EQ(verdict("echo.stab --graph path:3 --faults byzantine-broadcast:1"), "holds");
  output("settle prove echo.stab --graph path:3 --faults byzantine:1", 1);
  output("settle prove echo.stab --graph path:3 --faults byzantine-broadcast:1");
}

// An adversary that had to lie before the coin fell would be matched half of the time.
TEST_F(Adversary, AByzantineProcessSeesTheCoinsOfASynchronousStep) {
  write("match.stab", R"(protocol match
daemon synchronous
var x, done: bool
initial: faulty(V[1]) and not root.done
action Try: not p.done -> p.done := p.x == V[1].x; p.x := random bool
measure odds: probability of root.done
property ends: almost surely eventually root.done
query moves: every step enabled(root) implies moved(root)
)");
  const std::string run = "match.stab --graph path:2 --faults ";
  EXPECT_EQ(verdict(run + "byzantine:1 --property ends"), "fails");
  EXPECT_EQ(verdict(run + "byzantine-broadcast:1 --property ends"), "holds");
  EXPECT_EQ(report("check " + run +
                   "byzantine:1 --scheduler uniform --measure odds")["measures"]["odds"]["high"],
            0);
  output("settle prove " + run + "byzantine:1 --property moves", 1);
  output("settle prove " + run + "byzantine-broadcast:1 --property moves");
}

// The correct process is scheduled in each step, and its coin comes up with 1/2 if the other lets
// it and with 1/4 if not.
TEST_F(Adversary, TheUniformSchedulerLeavesTheFaultsToAnAdversary) {
  write("toss.stab", R"(protocol toss
daemon central
var x: bool
initial: faulty(V[1]) and not root.x
action Toss: not p.x -> with probability (if V[1].x then 1/2 else 1/4) { p.x := true }
measure slow: expected steps until root.x
measure fast: least expected steps until root.x
measure laps: expected rounds until root.x
measure soon: probability of root.x within 2 steps
measure never: expected steps until root.x and V[1].x
)");
  const json measures = report(
      "check toss.stab --graph path:2 --faults byzantine:1 --scheduler uniform "
      "--measure slow,fast,laps,soon,never")["measures"];
  EXPECT_EQ(measures["slow"]["exact"], "4");
  EXPECT_EQ(measures["fast"]["exact"], "2");
  EXPECT_EQ(measures["laps"]["exact"], "4");
  EXPECT_NEAR(measures["soon"]["low"].get<double>(), 7.0 / 16, 1e-6);
  EXPECT_EQ(measures["never"], "unbounded");
}

TEST_F(Adversary, AByzantineMemberNeverHasToMeetAnyone) {
  write("greet.stab", R"(protocol greet
daemon central weak
var met: bool
interaction Greet(a, b): not a.met -> a.met := true
property may: forall q in V: witness q.met and not faulty(q)
property must: forall q in V: eventually q.met or faulty(q)
)");
  const json found = report(
      "check greet.stab --graph path:2 --faults byzantine:1 --initial 'forall q in V: not q.met'");
  EXPECT_EQ(found["properties"][0]["verdict"], "holds");
  EXPECT_EQ(found["properties"][1]["verdict"], "fails");
}

TEST_F(Adversary, TheApplicationOfAByzantineProcessMayStillAct) {
  write("bell.stab", R"(protocol bell
daemon central
global var rung: bool
initial: not rung and faulty(root)
fair environment Ring: p == root and not rung -> rung := true
property silent: always not rung
)");
  EXPECT_EQ(verdict("bell.stab --graph path:2 --faults byzantine:1"), "fails");
  EXPECT_THAT(
      output("settle simulate bell.stab --graph path:2 --faults byzantine:1 --script 0:Ring"),
      HasSubstr("rung: false -> true"));
}

TEST_F(Adversary, AFaultStrikesWhatInitialLeadsTo) {
  write("zero.stab", "protocol zero\nimport dijkstra\ninitial: forall q in V: q.x == 0\n");
  const std::string rest = " --graph ring:5 --daemon central --faults transient:1 --measure moves";
  const json narrow = report("check zero.stab" + rest);
  EXPECT_EQ(narrow["measures"]["moves"], 17);
  EXPECT_TRUE(narrow["warnings"].empty());
  for (const std::string command : {"hunt --effort 0.01", "prove"}) {
    const json found = report(command + " fault_initial.stab --graph path:2 --faults transient:1");
    EXPECT_EQ(found["properties"][1]["verdict"], "fails") << command;
  }
  write("never.stab", "protocol never\nvar x: bool\naction A: p.x -> skip\nlegitimate: false\n");
  expect_refusal("settle check never.stab" + rest, "a fault needs a legitimate configuration");
}

// The counter takes more steps than a quick search does, and only its last value is legitimate.
TEST_F(Adversary, ALongWayBeforeTheFaultIsSearchedOrLeftUnknown) {
  write("late.stab", R"(protocol late
daemon central
global var clock: 0..1000000
var x: bool
initial: clock == 0 and forall q in V: not q.x
action Tick: p == root and clock < 50000 -> clock := clock + 1
legitimate: clock == 0 or clock == 50000
property early: always before(clock) == 0
)");
  const std::string run = " late.stab --graph path:2 --faults transient:1 --property early";
  EXPECT_EQ(verdict(run), "fails");
  EXPECT_NE(report("prove" + run + " --effort 0.01")["properties"][0]["verdict"], "holds");
}

TEST_F(Adversary, NoLinkIsLeftOutForAParameter) {
  expect_refusal("settle check link_param.stab --graph ring:3 --faults link:1",
                 "`D` is 1 here and would be 2 there");
  write("needs.stab", "protocol needs\nimport link_param\nrequire D >= diameter\n");
  expect_refusal("settle check needs.stab --graph ring:3 --faults link:1",
                 "does not meet this requirement");
  write(
      "full.stab",
      "protocol full\nimport link_param\nrequire m == n or V[1] in N(root) and V[2] in N(root)\n");
  output("settle check full.stab --graph ring:3 --faults link:1");
}

TEST_F(Adversary, AClaimAboutSuccessorsLeavesOutNoLink) {
  const std::string check = "check matching --graph path:4 --faults link:1 --eval ";
  EXPECT_EQ(report(check + "'always succ(root) != none'")["configurations"],
            report(check + "'always true'")["configurations"]);
}

TEST_F(Adversary, TheHeadingSaysWhatIsCounted) {
  EXPECT_THAT(output("settle check dijkstra --graph ring:4 --faults transient:1"),
              HasSubstr("5,376 pairs of a configuration and a fault (who is faulty, and the "
                        "configuration that it struck)"));
}

TEST_F(Adversary, LossIsFairOnlyToALinkThatKeepsLosing) {
  write("resend.stab", R"(protocol resend
daemon central weak
channel c: 0..0 capacity 1 to succ(p) lossy
var got: bool
initial: not V[1].got
action Send: p == root -> send 0 on c to succ(p)
action Take: receive m on c from pred(p) -> p.got := true
property arrives: eventually V[1].got
measure time: rounds until V[1].got
)");
  const json found = report("check resend.stab --graph path:2 --measure time");
  EXPECT_EQ(found["properties"][0]["verdict"], "holds");
  EXPECT_EQ(found["measures"]["time"], "unbounded");
  json unfair = found;
  json& trace = unfair["properties"][0]["trace"] = found["measure_details"]["time"]["trace"];
  trace["pumped"] = false;
  unfair["properties"][0]["verdict"] = "fails";
  write("r.json", unfair.dump());
  EXPECT_THAT(run("settle replay r.json").err,
              HasSubstr("loses messages from process 0 to process 1, and delivers none"));
}

TEST_F(Adversary, AFullChannelIsAnErrorUnlessItDropsOrBlocks) {
  for (const std::string daemon : {"central", "distributed", "synchronous"}) {
    const std::string on = " --graph path:2 --daemon " + daemon;
    expect_error_everywhere("overflow.stab" + on, "on `c`, which is full");
    expect_refusal("settle sample overflow.stab --until false" + on, "on `c`, which is full");
    for (const std::string word : {"drops", "blocks"}) {
      output("sed 's/capacity 1/& " + word + "/' overflow.stab > said.stab");
      EXPECT_EQ(verdict("said.stab" + on + " --eval 'always not root.sent'"),
                word == "blocks" ? "holds" : "fails");
    }
  }
  output("settle prove said.stab --graph path:2 --eval 'always not root.sent'");
  expect_refusal("settle prove overflow.stab --graph path:2", "which is full");
  EXPECT_THAT(output("echo 'why 0' | settle explore said.stab --graph path:2"),
              HasSubstr("a channel that is full"));
}

TEST_F(Adversary, ASynchronousReceiverMakesRoomIfItMust) {
  const std::string text = R"(protocol pipe
daemon synchronous
channel c: bool capacity 1 to succ(p)
action Send: p == root -> send true on c to succ(p)
action Take: receive m on c from pred(p) -> skip
property busy: eventually always root.c[V[1]] == [true]
)";
  write("pipe.stab", text);
  EXPECT_EQ(verdict("pipe.stab --graph path:2"), "holds");
  expect_refusal("settle check pipe.stab --graph path:2 --daemon distributed", "which is full");
  write("lazy.stab", text + "action Rest: p != root -> skip\n");
  expect_error_everywhere("lazy.stab --graph path:2", "which is full");
}

TEST_F(Adversary, OnlyThePicksThatWouldOverflowAreBlocked) {
  write("spread.stab", R"(protocol spread
daemon central
channel c: 0..0 capacity 1 blocks
var to: neighbor
initial: forall q in V, r in N(q): q.c[r] == []
action (1) Send: p == root -> p.to := any N(p); send 0 on c to p.to
action (2) Rest: p == root -> skip
def Done = forall q in N(root): root.c[q] != []
property fills: eventually Done within 3 steps
property rests: always enabled(root, Rest) == Done
)");
  output("settle check spread.stab --graph star:4");
  EXPECT_THAT(output("settle sample spread.stab --graph star:4 --until Done --runs 20 --json"),
              HasSubstr(R"("mean":3.0)"));
}

TEST_F(Adversary, AnActionAsksOnlyOfItsOwnChannelsWhetherTheyAreFull) {
  const std::string head =
      "protocol ask\nchannel c: bool capacity 2\nvar x: bool\ndef Room(p, q) = not full(c to q)\n";
  write("own.stab", head +
                        "action A(q in N(p)): Room(p, q) -> send true on c to q; if Room(p, q) { "
                        "send true on c to q }\n"
                        "property fills: eventually forall p in V, q in N(p): full(c to q)\n");
  EXPECT_EQ(verdict("own.stab --graph path:3"), "holds");
  for (const auto& [text, message] :
       {std::pair{"action A(q in N(p)): Room(q, p) -> skip", "cannot look into a channel"},
        {"action A(q in N(p)): full(x to q) -> skip", "'x' is not a channel"},
        {"action A: full(c to 1) -> skip", "expected a process"},
        {"channel d: bool capacity 1 drops blocks", "either drops or blocks"},
        {"var y: bool merges", "only a global variable"}}) {
    write("bad.stab", head + text + "\n");
    expect_refusal("settle check bad.stab --graph path:2", message);
  }
}

TEST_F(Adversary, TwoUpdatesOfAGlobalInOneStepAreAnError) {
  const auto with = [&](const std::string& declaration, const std::string& statements) {
    write("g.stab", fmt::format(R"(protocol g
daemon synchronous
global var g: 0..3 {}
var done: bool
var own: 0..3
def Old = g
statement Set(value) {{ g := value }}
initial: g == 0 and forall q in V: not q.done and q.own == 0
action Go: not p.done and g < 3 -> p.done := true; {}
property one: always g <= 1
)",
                                declaration, statements));
    return std::string("g.stab --graph path:3");
  };
  for (const char* update :
       {"g := g + 1", "g := Old + 1", "let v = g; Set(v + 1)", "p.own := g; g := p.own + 1",
        "if g == 0 { g := 1 } else { g := 0 }", "for i in 0..1 { g := p.own; p.own := Old + 1 }",
        "let old = g; for v in 0..3 { if v == old + 1 { g := v } }",
        "let v = any 0..3; if v == Old + 1 { g := v }"}) {
    SCOPED_TRACE(update);
    expect_error_everywhere(with("", update), "two actors update `g` from its old value");
    expect_refusal("settle sample --until false " + with("", update), "two actors update `g`");
    EXPECT_EQ(verdict(with("merges", update)), "holds");
  }
  for (const char* constant : {"g := 1", "if g == 0 { g := 1 }", "Set(1)", "g := g",
                               "if p.done { g := 1 } else { g := g + 1 }"})
    EXPECT_EQ(verdict(with("", constant)), "holds") << constant;
}

TEST_F(Adversary, AnUpdateMayHideInAnIndexOrAnArgument) {
  const auto with = [&](const std::string& action) {
    write("g.stab", R"(protocol g
        global var slot[0..2]: bool  global var g: 0..3  var done: bool
        initial: g == 0 and (forall i in 0..2: not slot[i]) and forall q in V: not q.done
        property one: always g <= 1 and not slot[1]
        action Go)" + action +
                        "; p.done := true");
    return std::string("g.stab --graph path:3 --daemon synchronous");
  };
  expect_error_everywhere(with(": not p.done -> slot[count(i in 0..2: slot[i])] := true"),
                          "two actors update `slot[0]`");
  expect_error_everywhere(with("(v in 0..2): not p.done and g == v -> g := v + 1"),
                          "two actors update `g`");
  EXPECT_EQ(verdict(with("(i in {0, 2}): not p.done and not slot[i] -> slot[i] := true")), "holds");
}

TEST_F(Adversary, InitialDoesNotKeepALiarHonestInTheFirstStep) {
  write("late.stab", R"(protocol late  daemon synchronous  faults byzantine:1
      var x[0..1]: 0..1  var out: 0..1?
      initial: forall q in V: q.x[0] == 0 and q.x[1] == 0 and q.out == none
      action Read: p.out == none -> p.out := max(q in N(p): q.x[1])
      property safe: always faulty(root) or root.out != 1)");
  for (const char* network : {"path:2", "path:2 --root 1", "path:3", "path:3 --root 2"})
    EXPECT_EQ(verdict(std::string("late.stab --graph ") + network), "fails") << network;
}

TEST_F(Adversary, ASweepKnowsThatTheFirstFaceDependsOnTheNumbering) {
  write("first.stab", R"(protocol first  daemon synchronous  faults byzantine:1
      var x: 0..1  var y: 0..1
      action Copy: true -> p.y := max(q in N(p): q.x)
      property same: every step faulty(root) or next(root.y) == max(q in N(root): q.x))");
  EXPECT_EQ(verdict("first.stab --graph ring:3"), "holds");
  EXPECT_EQ(verdict("first.stab --graph ring:3 --root 2"), "fails");
  EXPECT_THAT(output("settle sweep first.stab --graphs ring:3 --root all --journal none", 1),
              HasSubstr("pairs of a configuration and a fault in all"));
}

TEST_F(Adversary, ALiarCanDoWithChannelsWhateverACorrectProcessCan) {
  const auto with = [&](const std::string& rest) {
    write("c.stab", R"(protocol c  faults byzantine:1  var sent: bool
        channel c: bool capacity 2
        initial: forall q in V: not q.sent and (forall r in N(q): q.c[r] == [])
        )" + rest);
    return std::string("c.stab --graph path:2 ");
  };
  const std::string send = "p == root and not p.sent -> p.sent := true; send true on c to V[1]\n";
  for (const char* daemon : {"central", "distributed", "synchronous"}) {
    SCOPED_TRACE(daemon);
    EXPECT_EQ(verdict(with("environment Ask: " + send + "property fine: always true") +
                      "--initial 'faulty(root)' --daemon " + daemon),
              "holds");
    EXPECT_EQ(verdict(with("action Send: " + send +
                           "property stays: always root.sent implies root.c[V[1]] != []") +
                      "--initial 'faulty(V[1])' --daemon " + daemon),
              "fails");
  }
  EXPECT_EQ(verdict(with("property slow: every step next(size(root.c[V[1]])) <= "
                         "size(root.c[V[1]]) + 1") +
                    "--daemon synchronous"),
            "fails");
}

TEST_F(Adversary, TheHeadingNamesTheConstantsThatNobodyLiesAbout) {
  write("k.stab", "protocol k  const input: bool  var x: bool  property fine: always true");
  EXPECT_THAT(output("settle check k.stab --graph path:2 --faults byzantine:1"),
              HasSubstr("nobody lies about a constant: input"));
}

TEST_F(Adversary, AStartThatOnlyALongSearchFindsIsNotAnError) {
  write("far.stab", R"(protocol far  daemon central  faults transient:1  var c: 0..40
      initial: forall q in V: q.c == 0
      action Up: p.c < 33 -> p.c := p.c + 1
      legitimate: (forall q in V: q.c == 0) or (forall q in V: q.c == 33)
      property safe: always before(root.c) == 0)");
  for (const char* command : {"prove", "hunt --effort 0.01", "simulate"}) {
    const Outcome outcome = run(
        fmt::format("settle {} far.stab --graph path:4 --initial 'before(root.c) == 33'", command));
    EXPECT_EQ(outcome.status, 3) << command;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("too many")) << command;
  }
}

TEST_F(Adversary, ABundledGlobalRacesLikeAnyOther) {
  output("settle check lra --graph path:2 -p tc=any");
  write("plain.stab", "protocol plain\nimport lra\noverride global var faults: 0..Faults\n");
  expect_refusal("settle check plain.stab --graph path:2 -p tc=any", "two actors update `faults`");
}

}  // namespace
}  // namespace settle
