// Large populations: `sample` on counts, and `check` past 2^64 configurations.
#include <cmath>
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

class LargePopulations : public Shell {
 protected:
  LargePopulations() {
    output("cp $SOURCE/benchmarks/workloads/{duel,opinions}.stab .");
    write("rumor.stab", R"(protocol rumor
        var knows: bool
        initial: count(q in V: q.knows) == 1
        interaction Tell(a, b): a.knows and not b.knows -> b.knows := true
        legitimate: forall q in V: q.knows)");
  }

  json sampled(const std::string& arguments, int status = 0) const {
    return json::parse(output("settle sample --json " + arguments, status));
  }
  json figures(const std::string& arguments, const std::string& form) const {
    return sampled(arguments + " --measure '" + form + "'")["measures"].front();
  }

  static void expect_mean(const json& found, double exact) {
    EXPECT_NEAR(found["mean"].get<double>(), exact,
                4 * found["deviation"].get<double>() / std::sqrt(found["runs"].get<double>()));
  }
};

TEST_F(LargePopulations, TakeTheMeanTimeThatTheTheoryGives) {
  const json duel = sampled("duel.stab --graph complete:2000 --runs 300");
  EXPECT_TRUE(duel["on_counts"]);
  EXPECT_EQ(duel["graph"]["links"], 1'999'000);
  expect_mean(duel["measures"]["steps"], 1999.0 * 1999);
  // With k who know, a meeting tells one more with the probability k (n - k) / (n (n - 1)).
  constexpr int n = 300'000;
  double meetings = 0;
  for (int k = 1; k < n; ++k) meetings += 2.0 * (n - 1) / k;
  expect_mean(figures("rumor.stab --graph complete:300000 --runs 40", "steps"), meetings);
}

TEST_F(LargePopulations, StopAtTheVeryMeetingThatReachesTheTarget) {
  const std::string rumor = "rumor.stab --graph complete:10000000 --runs 3";
  const json told = figures(rumor, "moves of Tell until count(q in V: q.knows) == n / 2");
  EXPECT_EQ(told["min"], 4'999'999);
  EXPECT_EQ(told["max"], 4'999'999);
  const json most =
      figures(rumor, "max count(q in V: q.knows) when count(q in V: q.knows) < 12345");
  EXPECT_EQ(most["mean"], 12344);
  const json cut = sampled(rumor + " --max-moves 150000000 --measure steps", 3);
  EXPECT_EQ(cut["unfinished_by_cause"]["max_moves"]["runs"], 3);
}

TEST_F(LargePopulations, StartWithTheCountsOfInitial) {
  const std::string opinions = "opinions.stab --graph complete:1000000000 --runs 2 --until true ";
  EXPECT_EQ(figures(opinions + "-p 'Ayes=3*n/5'", "max count(q in V: q.v == No)")["mean"], 4e8);
  expect_refusal("settle sample " + opinions + "-p Ayes=2*n", "no counts were found");
  write("three.stab", "protocol three var x: 0..2 interaction Copy(a, b): true -> b.x := a.x");
  const std::string three = "three.stab --graph complete:100000 --runs 200 --until true ";
  expect_mean(
      figures(three + "--initial 'count(q in V: q.x == 0) == 10'", "max count(q in V: q.x == 1)"),
      49995);
  EXPECT_FALSE(sampled(three + "--initial 'count(q in V: q.x == 0) >= n / 2 and "
                               "count(q in V: q.x == 1) >= 2 * n / 5'")["uniform_starts"]);
}

TEST_F(LargePopulations, GiveTheSameRunsOnAnyNumberOfThreads) {
  const std::string opinions =
      "opinions.stab --graph complete:30000 --runs 20 --measure time,right";
  EXPECT_EQ(sampled(opinions + " --threads 1"), sampled(opinions + " --threads 3"));
}

TEST_F(LargePopulations, FollowEachMemberWhereRoundsAreAskedFor) {
  const std::string duel = "duel.stab --runs 2 --graph complete:";
  EXPECT_FALSE(sampled(duel + "100")["on_counts"]);
  EXPECT_FALSE(sampled(duel + "101 --measure rounds")["on_counts"]);
  EXPECT_TRUE(sampled(duel + "101")["measures"]["rounds"]["left_out"]);
  EXPECT_THAT(output("settle sample " + duel + "101"),
              AllOf(HasSubstr("which give no rounds"), Not(ContainsRegex("rounds  |--run"))));
  expect_refusal("settle sample " + duel + "101 --run 1", "they have no trace");
  expect_refusal("settle sample " + duel + "5000 --measure rounds", "a round waits for each pair");
}

TEST_F(LargePopulations, SayWhatKeepsThemFromCounts) {
  const std::string duel = "settle sample duel.stab --runs 1 --graph complete:";
  EXPECT_THAT(output(duel + "101 --until 'not root.lead or terminal'"), HasSubstr("rounds"));
  expect_refusal(duel + "5000 --until 'not root.lead'",
                 "--until:1:5: error: this tells the members");
  expect_refusal(duel + "5000 --faults transient:1", "runs only on counts");
  expect_refusal(duel + "2000000001", "past the limit of 2000000000 nodes");
  expect_refusal("settle sample population_ranking --graph complete:5000",
                 "more than 4,096 states");
  expect_refusal("settle sample bfs --graph complete:100000000", "past the limit");
}

TEST_F(LargePopulations, ReportAnErrorOnlyIfItsMembersMeet) {
  write("sum.stab", R"(protocol sum var x: 0..3 param Ones = 3
      initial: count(q in V: q.x == 1) == Ones and count(q in V: q.x == 0) == n - Ones
      interaction Add(a, b): a.x > 0 and b.x > 0 -> a.x := a.x + b.x; b.x := 0
      legitimate: terminal)");
  const std::string sum = "sum.stab --graph complete:1000000 --runs 5";
  EXPECT_EQ(figures(sum, "max max(q in V: q.x)")["min"], 3);
  expect_refusal("settle sample " + sum + " -p Ones=4", "These two members met");
  expect_refusal("settle sample " + sum + " --until '6 / count(q in V: q.x == 1) > 6'", "by zero");
}

TEST_F(LargePopulations, TellASilentEndFromOneThatOnlySwaps) {
  const std::string leader = "population_leader --graph complete:2000 --runs 2 --until ";
  EXPECT_EQ(sampled(leader + "terminal", 3)["unfinished_by_cause"]["loop"]["runs"], 2);
  EXPECT_EQ(sampled("duel.stab --graph complete:2000 --runs 2 --until false",
                    3)["unfinished_by_cause"]["deadlock"]["runs"],
            2);
}

TEST_F(LargePopulations, MakeAFamilyWithRangesAndAJournal) {
  const std::string family =
      "settle sample opinions.stab --graphs complete:50,2000000 -p 'Ayes=n-2..n-1' --runs 3 "
      "--until terminal --journal j --csv t.csv";
  const std::string first = output(family + " | grep complete:");
  EXPECT_THAT(first, AllOf(HasSubstr("complete:2000000"), HasSubstr("1999999")));
  EXPECT_EQ(output(family + " | grep complete:"), first);
  EXPECT_THAT(output(family + " --group-by degree"), HasSubstr("1999999"));
}

TEST_F(LargePopulations, AreCheckedExactlyPastTwoToTheSixtyFour) {
  output("sed -i 's/initial: forall/initial: exists/' duel.stab");
  const std::string duel = "settle check duel.stab --graph complete:70 --scheduler uniform ";
  EXPECT_THAT(output(duel + "--measure expected-steps"),
              AllOf(HasSubstr("1,180,591,620,717,411,303,423 reachable configurations, 70 legit"),
                    ContainsRegex("expected-steps +4761 ")));
  // All but one of the 2^70 - 1 starts have fewer than 70 leaders.
  EXPECT_THAT(
      output(duel + "--starts average --measure 'all: probability of forall q in V: q.lead'"),
      HasSubstr("1/1180591620717411303423"));
  // From k leaders it takes n (n - 1) (1 - 1/k) meetings.
  double mean = 0;
  double share = 0x1p-70;
  for (int k = 1; k <= 70; ++k) {
    share *= (71.0 - k) / k;
    mean += share * 70 * 69 * (1 - 1.0 / k);
  }
  const json report =
      json::parse(output(duel + "--starts average --measure expected-steps --json"));
  EXPECT_NEAR(report["measures"]["expected-steps"]["low"].get<double>(), mean, 1e-2);
  EXPECT_THAT(output(duel + "--eval 'always count(q in V: q.lead) != 35'", 1),
              HasSubstr("112,186,277,816,662,845,432"));
  EXPECT_THAT(output(duel + "--eval 'forall q in V: closed not q.lead'", 3),
              HasSubstr("tells the members apart"));
}

}  // namespace
}  // namespace settle
