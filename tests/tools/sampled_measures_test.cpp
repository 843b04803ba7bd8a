// Measures beyond times, in `check` and in `sample`, and the faults and the plots of `sample`.
#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class MeasuresOfRuns : public Shell {
 protected:
  MeasuresOfRuns() {
    write("road.stab", R"(protocol road daemon central
        global var s: 0..3 global ghost var detour: bool = false initial: s == 0
        action Toss: p == root and s == 0 ->
          with probability 0.3 { s := 2; detour := true } else { s := 1 }
        action Rejoin: p == root and s == 2 -> with probability 1/2 { s := 1 } else { s := 3 })");
    write("burst.stab", R"(protocol burst daemon central var left: 0..2
        channel c: {0} capacity 1 drops
        initial: forall q in V: q.left == 2 and forall r in N(q): q.c[r] == []
        action Burst: p.left > 0 -> p.left := p.left - 1;
          for q in N(p) { send 0 on c to q; with probability 1/2 { send 0 on c to q } }
        legitimate: forall q in V: q.left == 0)");
    write("voter.stab", R"(protocol voter daemon central var yes: bool
        initial: forall q in V: q.yes == (index(q) < n / 4)
        action Copy: true -> let q = random N(p); p.yes := q.yes
        measure wins: probability of forall q in V: q.yes)");
  }

  nlohmann::json line_of(const std::string& command, int status = 0) const {
    return nlohmann::json::parse(output("settle " + command + " --json", status));
  }
  nlohmann::json figures(const std::string& arguments, const std::string& form) const {
    return line_of("sample " + arguments + " --measure '" + form + "'")["measures"].front();
  }
  std::string exactly(const std::string& arguments, const std::string& form) const {
    return run("settle check " + arguments + " --measure 'it: " + form + "'").out;
  }

  // Four standard errors.
  static void expect_near(const nlohmann::json& found, double exact) {
    EXPECT_NEAR(found["mean"].get<double>(), exact,
                4 * found["deviation"].get<double>() / std::sqrt(found["runs"].get<double>()));
  }
};

TEST_F(MeasuresOfRuns, AConditionalProbabilityTakesItsEventsInEitherOrder) {
  const std::string road = "road.stab --graph path:2";
  EXPECT_THAT(exactly(road, "probability of detour given s == 1"), HasSubstr("it  3/17 "));
  EXPECT_THAT(exactly(road, "probability of s == 2 given s == 1"), HasSubstr("it  3/17 "));
  EXPECT_THAT(exactly(road, "probability of s == 1 given s == 2"), HasSubstr("it  1/2 "));
  EXPECT_THAT(exactly(road, "probability of detour given s > 3"), HasSubstr("it  none"));
  const nlohmann::json found = figures(road + " --runs 4000", "probability of s == 2 given s == 1");
  expect_near(found, 3.0 / 17);
  EXPECT_NEAR(found["runs"].get<double>(), 3400, 100);
  EXPECT_TRUE(figures(road, "probability of detour given s > 3")["mean"].is_null());
  expect_refusal(
      "settle check " + road + " --measure 'probability of detour given s within 2 steps'",
      "either 'within' or 'given'");
  expect_refusal("settle check " + road + " --measure 'probability of detour given s'",
                 "a Boolean");
}

TEST_F(MeasuresOfRuns, AConditionalProbabilityLeavesNoChoiceToTheDaemon) {
  const std::string voter = "voter.stab --graph ring:4";
  const std::string form = "probability of V[2].yes given not root.yes";
  EXPECT_THAT(exactly(voter, form), AllOf(HasSubstr("unknown"), HasSubstr("--scheduler uniform")));
  EXPECT_THAT(exactly(voter + " --scheduler uniform --faults crash:1", form),
              HasSubstr("an adversary"));
  const nlohmann::json exact =
      line_of("check " + voter + " --scheduler uniform --measure '" + form + "'");
  expect_near(figures(voter + " --runs 500", form),
              exact["measures"]["measure"]["low"].get<double>());
}

TEST_F(MeasuresOfRuns, MessagesCountEvenIfTheyAreDropped) {
  for (const std::string daemon : {"central", "distributed", "synchronous"}) {
    const std::string arguments = "burst.stab --graph path:3 --measure messages --daemon " + daemon;
    const nlohmann::json report = line_of("check " + arguments + " --property closure");
    EXPECT_EQ(report["measures"]["messages"], 16) << daemon;
    write("report.json", report.dump());
    EXPECT_THAT(output("settle replay report.json"), HasSubstr("Confirmed 1 trace"));
    expect_near(line_of("sample " + arguments)["measures"]["messages"], 12);
  }
  EXPECT_THAT(run("settle check data_link --graph path:2 --measure 'messages until false'").out,
              HasSubstr("The loop sends a message"));
  expect_refusal("settle check bfs --graph path:2 --measure 'messages until terminal'",
                 "has no channel");
  expect_refusal(
      "settle sample burst.stab --graph path:2 --measure 'expected messages until terminal'",
      "estimates the mean");
}

TEST_F(MeasuresOfRuns, CountsAndExtremesAreTakenForEachRun) {
  write("climb.stab", climb);
  const std::string path = "climb.stab --graph path:3";
  expect_near(figures(path, "moves of Up by root"), 1);
  EXPECT_EQ(figures(path, "moves of Up until legitimate"), figures(path, "moves"));
  expect_near(figures(path, "min root.x - 5"), -4);
  EXPECT_EQ(figures(path, "max root.x when root.x < 2")["min"], 1);
  EXPECT_THAT(output("settle sample " + path +
                     " --measure 'low: min root.x - 5' --measure 'no: max 1 when false'"),
              AllOf(HasSubstr(" -5 "), HasSubstr("0 of 1,000  none")));
  // This ring never ends, so an extreme ends with the first legitimate configuration.
  EXPECT_EQ(figures("herman --graph ring:5", "min if legitimate then 0 else 1")["max"], 0);
  expect_refusal("settle sample " + path + " --measure 'rounds to ensure legitimate'",
                 "has no value in one run");
}

TEST_F(MeasuresOfRuns, AProbabilityKeepsTheRunsThatMissItsTarget) {
  const nlohmann::json both = line_of(
      "sample road.stab --graph path:2 --measure 'home: probability of s == 1' "
      "--measure 'time: steps until s == 1'",
      3);
  expect_near(both["measures"]["home"], 0.85);
  EXPECT_EQ(both["measures"]["home"]["runs"], 1000);
  EXPECT_EQ(both["measures"]["time"]["runs"].get<int>() + both["unfinished"].get<int>(), 1000);
  expect_near(figures("road.stab --graph path:2", "probability of s == 1 within 1 step"), 0.7);
  // The voters go on copying after they agree.
  expect_near(figures("voter.stab --graph complete:80 --runs 60", "wins"), 0.25);
  const nlohmann::json cut =
      line_of("sample voter.stab --graph ring:8 --measure wins --max-moves 3", 3);
  EXPECT_EQ(cut["measures"]["wins"]["mean"], 0);
  EXPECT_EQ(cut["measures"]["wins"]["high"], 1);
}

TEST_F(MeasuresOfRuns, AFaultBeforeTheStartIsDrawnAsCheckAveragesIt) {
  for (const std::string arguments :
       {"dijkstra --graph ring:5 --faults transient:2", "matching --graph path:4 --faults link:1",
        "matching --graph star:4 --faults transient:2 --initial 'faulty(root)'"}) {
    for (const std::string form :
         {"expected moves until legitimate",
          "probability of exists q in V: faulty(q) and enabled(q) and before(not enabled(q))"}) {
      const auto exact = nlohmann::json::parse(
          run(fmt::format(
                  "settle check {} --scheduler uniform --starts average --json --measure '{}'",
                  arguments, form))
              .out);
      expect_near(figures(arguments + " --runs 3000", form),
                  exact["measures"]["measure"]["low"].get<double>());
    }
  }
}

TEST_F(MeasuresOfRuns, EveryFaultStrikesALargeNetwork) {
  const std::string turau = "independent_set_turau --graph grid:40x40 --runs 3 --faults ";
  const nlohmann::json line = line_of("sample " + turau + "transient:1 --measure radius");
  EXPECT_EQ(line["faults"], "transient:1");
  EXPECT_EQ(line["uniform_starts"], false);
  EXPECT_LE(line["measures"]["radius"]["max"], 3);
  const std::string faulty = "max count(q in V: faulty(q))";
  EXPECT_EQ(figures(turau + "link:1", faulty)["min"], 2);
  EXPECT_EQ(figures(turau + "link:1", "max before(m) - m")["min"], 1);
  EXPECT_EQ(figures(turau + "transient:5 --until true",
                    "max count(q in V: before(q.state) != q.state)")["min"],
            5);
  for (const std::string kind :
       {"crash:4", "byzantine:4", "byzantine:4 --daemon synchronous", "byzantine-broadcast:4"})
    EXPECT_EQ(figures(turau + kind + " --until true", faulty)["max"], 4) << kind;
  expect_refusal("settle sample dijkstra --graph ring:30 --faults link:1",
                 "no link can have changed");
}

TEST_F(MeasuresOfRuns, AnyRunCanBeShownAndReplayed) {
  for (const std::string arguments :
       {"matching --graph ring:5 --faults transient:2 --measure steps",
        "matching --graph ring:24 --faults link:1 --measure steps",
        "matching --graph ring:5 --faults byzantine:1 --daemon synchronous --measure 'probability "
        "of terminal within 4 steps'",
        "matching --graph ring:5 --faults crash:2 --daemon central --measure 'moves by root'"}) {
    const nlohmann::json found = line_of("sample " + arguments + " --runs 50")["measures"].front();
    const nlohmann::json shown =
        line_of("sample " + arguments + " --run " + found["max_run"].dump());
    if (arguments.ends_with("steps")) {
      EXPECT_EQ(shown["trace"]["steps"].size(), found["max"]) << arguments;
    }
    write("run.json", shown.dump());
    EXPECT_THAT(output("settle replay run.json"), HasSubstr("Confirmed 1 trace")) << arguments;
  }
}

TEST_F(MeasuresOfRuns, AreTheSameOnAnyThreadsAndFromAJournal) {
  const std::string command =
      "settle sample matching --graphs ring:5,30 --faults transient:2 --runs 40 --json --measure "
      "radius "
      "--measure 'probability of root.mate == none'";
  const std::string lines = output(command + " --threads 1 --journal kept");
  EXPECT_EQ(output(command + " --threads 3"), lines);
  EXPECT_EQ(output(command + " --journal kept"), lines);
}

}  // namespace
}  // namespace settle
