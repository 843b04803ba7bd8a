// Expected times and probabilities, as a user asks for them.
#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Chance : public Shell {
 protected:
  Chance() { output("cp $SOURCE/tests/cases/engine/*.stab ."); }

  json measures(const std::string& arguments, int status = 0) const {
    return json::parse(output("settle check " + arguments + " --json", status))["measures"];
  }
};

void expect_enclosed(const json& amount, double value) {
  EXPECT_LE(amount["low"], value * (1 + 1e-15));
  EXPECT_GE(amount["high"], value * (1 - 1e-15));
  EXPECT_LE(amount["high"].get<double>() - amount["low"].get<double>(), 1e-6 * value);
}

TEST_F(Chance, SlowChainsGetTheirValues) {
  const std::string coin = "shared_coin.stab --graph complete:2 --measure time -p K=";
  expect_enclosed(measures(coin + "32")["time"], 12'675);
  expect_enclosed(measures(coin + "64")["time"], 49'923);
  json slow = measures("slow_chain.stab --graph path:2 -p L=100 --measure time,ends_left");
  EXPECT_EQ(slow["time"]["exact"], "1901475900342344102245054808062");
  expect_enclosed(slow["time"], 3 * 0x1p99);
  EXPECT_EQ(slow["ends_left"]["exact"], "7/10");
}

// A denominator past 2^48 rules out fractions, and a value of 1e30 rules out doubles.
TEST_F(Chance, ASlowChainNeedsNoFractions) {
  output("sed -i 's|7/10|7000000000000001/10000000000000000|' slow_chain.stab");
  json slow = measures("slow_chain.stab --graph path:2 -p L=100 --measure time,ends_left");
  EXPECT_FALSE(slow["time"].contains("exact"));
  expect_enclosed(slow["time"], 3 * 0x1p99);
  expect_enclosed(slow["ends_left"], 0.7);
}

TEST_F(Chance, TheDaemonMaySeekTheLeastOrTheGreatest) {
  const std::string gamble = "gamble.stab --graph path:2 --measure ";
  json found = measures(gamble + "ever,greatest,soon,fastest,slowest,to_win");
  EXPECT_EQ(found["ever"]["exact"], "0");
  EXPECT_EQ(found["greatest"]["exact"], "1/2");
  EXPECT_EQ(found["soon"]["high"], 0);
  EXPECT_EQ(found["fastest"]["exact"], "3");
  EXPECT_EQ(found["slowest"], "unbounded");
  EXPECT_EQ(found["to_win"], "unbounded");
  found = measures(gamble + "ever,slowest --scheduler uniform");
  EXPECT_EQ(found["ever"]["exact"], "1/4");
  EXPECT_EQ(found["slowest"]["exact"], "4");
}

TEST_F(Chance, AReportSaysWhatEachNumberIs) {
  EXPECT_THAT(output("settle check herman --graph ring:7 --measure expected-steps"),
              HasSubstr("48/7 (about 6.857142857)  mean: slowest daemon, longest start"));
  const std::string flags = " --measure steps,expected-moves --scheduler uniform --starts average";
  for (const char* command : {"check dijkstra --graph ring:3", "sweep dijkstra --graphs ring:3"}) {
    EXPECT_THAT(output(std::string("settle ") + command + flags),
                testing::AllOf(HasSubstr("  worst case\n"),
                               HasSubstr("mean: uniform scheduler, mean over the starts")));
  }
}

TEST_F(Chance, AHoldingTimeHasALongestAndAShortestStart) {
  const std::string hold = "loose.stab --graph complete:4 --scheduler uniform --measure hold";
  for (const char* starts : {"", " --starts worst", " --starts longest"}) {
    EXPECT_THAT(output("settle check " + hold + starts),
                testing::ContainsRegex("256\\.9.*mean: uniform scheduler, longest start"));
  }
  output("settle check " + hold + " --starts shortest --json > r.json");
  const json report = json::parse(read("r.json"));
  EXPECT_NEAR(report["measures"]["hold"]["low"], 238.3193, 1e-3);
  EXPECT_EQ(report["measure_details"]["hold"]["starts"], "shortest");
  EXPECT_EQ(report["measure_details"]["hold"]["meaning"],
            "mean: uniform scheduler, shortest start");
  EXPECT_THAT(output("settle replay r.json | tr -s ' \\n' ' '"), HasSubstr("is least."));
}

// From 0 nothing moves. From 1 the target comes in 2 steps on average, and from 2 in 3.
constexpr const char* stairs = R"(protocol stairs
global var s: 0..3
initial: s < 3 and (n > 2 or s == 0)
action Toss: p == root and s == 1 -> s := random {1, 3}
action Down: p == root and s == 2 -> s := 1
measure time: expected steps until s == 3
measure each: forall k in 0..3: from s == k and k != 1 and k != 3: expected steps until s == 3
measure nowhere: from s > 3: expected steps until s == 3
measure soon: probability of s == 3 within 1 steps
measure at_best: greatest probability of s == 3 within 1 steps)";

TEST_F(Chance, TheShortestStartIsTheOneNearestToTheTarget) {
  write("stairs.stab", stairs);
  const std::string all = "stairs.stab --graph path:3 --measure time,each,nowhere,soon,at_best";
  for (const char* scheduler : {" --scheduler adversary", " --scheduler uniform"}) {
    json found = measures(all + scheduler + " --starts shortest");
    expect_enclosed(found["time"], 2);
    expect_enclosed(found["each"], 3);
    EXPECT_EQ(found["nowhere"], "none");
    expect_enclosed(found["soon"], 0.5);
    found = measures(all + scheduler + " --starts longest");
    EXPECT_EQ(found["time"], "unbounded");
    EXPECT_EQ(found["at_best"]["high"], 0);
  }
  EXPECT_EQ(measures("stairs.stab --graph path:2 --measure time --starts shortest")["time"],
            "unbounded");
}

TEST_F(Chance, ASweepTakesTheShortestOverItsInstances) {
  write("stairs.stab", stairs);
  const std::string sweep =
      "settle sweep stairs.stab --measure time --journal j --csv t.csv --group-by diameter "
      "--graphs complete:2..3";
  output(sweep);
  EXPECT_THAT(read("t.csv"), HasSubstr(R"(unbounded,unbounded,"complete:2")"));
  EXPECT_THAT(output(sweep + " --starts shortest"), testing::Not(HasSubstr("from the journal")));
  EXPECT_THAT(read("t.csv"), HasSubstr(R"(,2,2,"complete:3")"));
}

TEST_F(Chance, EachAnyIsPickedInItsTurn) {
  write("picks.stab", R"(protocol picks
global var s: 0..3
initial: s == 0
action Go: p == root and s == 0 -> let a = any 0..1;
    if a == 0 { s := 1 } else { let b = any 0..2; s := min(b + 2, 3) }
measure one: probability of s == 1
measure three: probability of s == 3)");
  json found = measures("picks.stab --graph path:2 --measure one,three --scheduler uniform");
  EXPECT_EQ(found["one"]["exact"], "1/2");
  EXPECT_EQ(found["three"]["exact"], "1/3");
}

// The centre of a star of 4 begins three of the six ordered pairs, and a leaf one.
TEST_F(Chance, APopulationMeetsInUniformOrderedPairs) {
  write("meet.stab", R"(protocol meet
var began: bool
initial: forall q in V: not q.began
interaction Meet(a, b): true -> a.began := true
measure centre: expected steps until V[0].began
measure leaf: expected steps until V[1].began)");
  json found = measures("meet.stab --graph star:4 --measure centre,leaf --scheduler uniform");
  EXPECT_EQ(found["centre"]["exact"], "2");
  EXPECT_EQ(found["leaf"]["exact"], "6");
  const std::string ranking =
      "population_ranking --graph complete:4 --measure expected-steps "
      "--scheduler uniform --starts average --symmetry ";
  EXPECT_EQ(measures(ranking + "on").at("expected-steps").at("exact"),
            measures(ranking + "off").at("expected-steps").at("exact"));
}

TEST_F(Chance, AnInfiniteMeanHasEvidenceThatReplays) {
  for (const auto& [arguments, reason] : std::vector<std::pair<std::string, std::string>>{
           {"slowest", "the daemon keeps the system there"},
           {"to_win", "no daemon reaches `s == 3` with probability 1"},
           {"to_win --scheduler uniform", "no execution leads from its last configuration"}}) {
    output("settle check gamble.stab --graph path:2 --json --measure " + arguments + " > r.json");
    EXPECT_THAT(output("settle replay r.json | tr -s ' \\n' ' '"), HasSubstr(reason));
  }
}

TEST_F(Chance, ALimitLeavesTheEnclosureSoFar) {
  write("late.stab", R"(protocol late
global var s: bool
initial: not s
action Try: p == root and not s -> with probability 1/1000000000000 { s := true }
measure hit: probability of s within 1000000000000 steps)");
  json report = json::parse(
      output("settle check late.stab --graph path:2 --measure hit --timeout 0.5 --json", 0));
  EXPECT_EQ(report["stopped"]["cause"], "timeout");
  EXPECT_EQ(report["measures"]["hit"]["partial"], true);
  EXPECT_GT(report["measures"]["hit"]["low"], 0);
  EXPECT_EQ(report["measures"]["hit"]["high"], 1);
}

}  // namespace
}  // namespace settle
