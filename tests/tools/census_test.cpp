// Questions about all configurations, measures of values and of chosen moves, and grouped sweeps.
#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Census : public Shell {
 protected:
  Census() { write("climb.stab", climb); }

  json report(const std::string& arguments, int status = 0) const {
    return json::parse(output("settle check " + arguments + " --json", status));
  }
  json measured(const std::string& form) const {
    output("settle check climb.stab --graph path:3 --json --measure '" + form + "' > r.json");
    output("settle replay r.json");
    return json::parse(read("r.json"))["measures"]["measure"];
  }
};

TEST_F(Census, SaysHowManyStartsAreAsBadAsThoseListed) {
  const std::string command = "settle check climb.stab --graph path:3 --worst ";
  EXPECT_THAT(output(command + "1"),
              HasSubstr("the worst starts, 1 of 1 with 6 (27 starts in all)"));
  EXPECT_THAT(output(command + "2"), HasSubstr("the worst starts, 2 of 4 with 5 or more (27 "));
  EXPECT_THAT(output("settle check herman --graph ring:3 --worst 1"),
              HasSubstr("the worst starts, 1 of 2 with no bound (8 "));
}

TEST_F(Census, ALongHistogramKeepsTheWorstValueApart) {
  EXPECT_THAT(
      output("settle check climb.stab --graph path:2 -p Top=40 --histogram steps | tr -s ' #'"),
      HasSubstr("\n 78..79 5 #\n 80 1 #\n"));
}

TEST_F(Census, ListsUpToTheLimit) {
  const std::string command = "climb.stab --graph path:3 --list 'sum(q in V: q.x) == 1'";
  json found = report(command);
  EXPECT_EQ(found["configurations_listed"].size(), 3);
  EXPECT_EQ(found["properties"].size(), 2);
  found = report(command + " --list-limit 2");
  EXPECT_EQ(found["configurations_matching"], 3);
  EXPECT_EQ(found["configurations_listed"].size(), 2);
  EXPECT_THAT(output("settle check " + command), HasSubstr("\n  0 1 0\n"));
  EXPECT_EQ(report("climb.stab --graph path:3 --list false")["configurations_listed"],
            json::array());
  expect_refusal("settle check climb.stab --graph path:3 --list '1 / root.x == 1'", "by zero");
}

TEST_F(Census, CountsAndRanksTheStarts) {
  for (const char* flags : {"", " --symmetry off", " --worst 2"}) {
    EXPECT_EQ(
        report(std::string("climb.stab --graph ring:3 --histogram moves") + flags)["histograms"],
        json::parse(R"({"moves": [1, 3, 6, 7, 6, 3, 1]})"));
  }
  json worst = report("climb.stab --graph ring:3 --worst 5")["worst_starts"]["steps"];
  ASSERT_EQ(worst.size(), 5);
  EXPECT_EQ(worst[0]["state"]["processes"], json::parse(R"([{"x": 0}, {"x": 0}, {"x": 0}])"));
  EXPECT_EQ(worst[3]["value"], 5);
  EXPECT_EQ(worst[4]["value"], 4);
  expect_refusal("settle check herman --graph ring:3 --histogram expected-steps",
                 "not a worst case");
  expect_refusal("settle check herman --graph ring:3 --measure expected-steps --worst 1",
                 "--worst ranks");
}

TEST_F(Census, KeepsTheStartsWithoutABoundApart) {
  json found = report("herman --graph ring:3 --histogram steps --worst 1");
  EXPECT_EQ(found["histograms"]["steps"], json::array({6}));
  EXPECT_EQ(found["unbounded_starts"]["steps"], 2);
  EXPECT_EQ(found["worst_starts"]["steps"][0]["value"], "unbounded");
}

TEST_F(Census, APopulationIsListedInFull) {
  json found = report("population_ranking --graph complete:3 --list legitimate --histogram steps");
  EXPECT_EQ(found["configurations_listed"].size(), 6);
  EXPECT_EQ(found["histograms"]["steps"][0], 6);
}

TEST_F(Census, MeasuresValues) {
  EXPECT_EQ(measured("max sum(q in V: q.x) when root.x == 0"), 4);
  EXPECT_EQ(measured("min root.x - 5"), -5);
  EXPECT_EQ(measured("max(q in V: q.x) when root.x == 0"), 2);
  EXPECT_EQ(measured("max 6 / root.x when root.x > 0"), 6);
  EXPECT_EQ(measured("forall p, q in V: min p.x - q.x"), -2);
  EXPECT_EQ(report("climb.stab --graph path:3 --measure 'max 1 when false'")["measures"]["measure"],
            "none");
  expect_refusal("settle check climb.stab --graph path:3 --measure 'max 6 / root.x'", "by zero");
  expect_refusal("settle check climb.stab --graph path:3 --measure 'max terminal'", "an integer");
}

TEST_F(Census, MeasuresChosenMoves) {
  EXPECT_EQ(measured("moves of Up"), 6);
  EXPECT_EQ(measured("forall q in V: moves of Up by q"), 2);
  EXPECT_EQ(measured("moves by root until root.x > 0"), 1);
  output("settle check dijkstra --graph ring:3 --measure 'moves by root' --json > r.json");
  EXPECT_THAT(output("settle replay r.json"), HasSubstr("measure: unbounded"));
  expect_refusal("settle check climb.stab --graph path:3 --measure 'moves of Down'", "Down");
  expect_refusal("settle check climb.stab --graph path:3 --measure 'moves by V[root.x]'",
                 "cannot depend");
}

TEST_F(Census, ASweepGroupsAndNamesTheWorstGraphs) {
  const std::string sweep =
      "settle sweep climb.stab --graphs path:2..4,star:4 --measure moves "
      "--measure 'min n - root.x' --csv t.csv --latex t.tex --group-by ";
  output(sweep + "diameter");
  EXPECT_EQ(
      read("t.csv"),
      "diameter,instances,hold,fail,unknown,errors,moves,moves on,measure,measure on,measure_form\n"
      "1,1,1,0,0,0,4,\"path:2\",0,\"path:2\",\"min n - root.x\"\n"
      "2,2,2,0,0,0,8,\"star:4\",1,\"path:3\",\"min n - root.x\"\n"
      "3,1,1,0,0,0,8,\"path:4\",2,\"path:4\",\"min n - root.x\"\n");
  EXPECT_THAT(output(sweep + "degree"),
              testing::ContainsRegex("\n  2 +2 +2 +0 +8 +path:4 +1 +path:3\n"));
  EXPECT_THAT(read("t.tex"), HasSubstr("3 & 1 & 1 & 0 & 8 & star:4"));
  EXPECT_THAT(output(sweep + "n"), testing::ContainsRegex("\n  measure +min n - root.x\n"));
}

TEST_F(Census, AWrittenOutMeasureMayHaveAName) {
  EXPECT_THAT(output("settle check dijkstra --graph ring:3 --measure 'top: max root.x when true'"),
              testing::ContainsRegex("\n  top +2\n"));
}

TEST_F(Census, APowerInABoundDoesNotReadTheIds) {
  const std::string sweep =
      "settle sweep independent_set --graphs path:3 --ids all --eval 'eventually terminal within ";
  for (const std::string bound : {"n ^ 2", "ceil(n / 2) * m * log2(n)"})
    EXPECT_THAT(output(sweep + bound + " moves'"), HasSubstr("1 instance on 1 graph")) << bound;
}

}  // namespace
}  // namespace settle
