#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class SampleCommand : public Shell {
 protected:
  nlohmann::json sampled(const std::string& arguments, int status = 0) const {
    return nlohmann::json::parse(output("settle sample " + arguments + " --json", status));
  }

  // Four standard errors, which a right sampler misses once in 16,000 seeds.
  static void expect_mean(const nlohmann::json& line, const std::string& measure, double exact) {
    const nlohmann::json& found = line["measures"][measure];
    const double error = found["deviation"].get<double>() / std::sqrt(line["runs"].get<double>());
    EXPECT_NEAR(found["mean"].get<double>(), exact, 4 * error)
        << measure << " of " << line["protocol"];
  }

  void expect_the_means_of_check(const std::string& arguments, int runs = 3000) const {
    const std::string measures = " --measure expected-steps,expected-moves,expected-rounds";
    const auto exact = nlohmann::json::parse(
        run("settle check " + arguments + measures + " --scheduler uniform --starts average --json")
            .out);
    const nlohmann::json line = sampled(arguments + measures + " --runs " + std::to_string(runs));
    for (const auto& [name, amount] : exact["measures"].items())
      expect_mean(line, name, amount["low"].get<double>());
  }
};

// These are the means of tests/cases/chance.toml. One that is the greatest over the starts is
// sampled from the start that attains it.
TEST_F(SampleCommand, AgreesWithEachExactMean) {
  struct Known {
    std::string arguments;
    std::string starts;
    std::map<std::string, double> means;
  };
  const std::string turau = "independent_set_turau --graph ring:6 --daemon central";
  const std::string dijkstra = "dijkstra --graph ring:4 --daemon distributed";
  const std::string matching = "matching --graph complete:4 --daemon central";
  for (const Known& known : std::vector<Known>{
           {turau,
            "average",
            {{"steps", 4.144979834}, {"moves", 4.144979834}, {"rounds", 2.028789194}}},
           {dijkstra,
            "average",
            {{"steps", 1.528356396}, {"moves", 2.372515648}, {"rounds", 1.074755319}}},
           {matching,
            "average",
            {{"steps", 4.201822917}, {"moves", 4.201822917}, {"rounds", 2.083767361}}},
           {turau, "worst", {{"moves", 8.463034465}, {"rounds", 5.28125}}},
           {dijkstra,
            "worst",
            {{"steps", 2.703654505}, {"moves", 4.788262588}, {"rounds", 1.510620205}}},
           {matching, "worst", {{"moves", 6.354166667}, {"rounds", 3}}},
           {"population_ranking --graph complete:4", "worst", {{"steps", 22}}},
           {"population_ranking --graph complete:6", "worst", {{"steps", 93.288783482}}}}) {
    for (const auto& [measure, mean] : known.means) {
      std::string initial = "true";
      if (known.starts == "worst") {
        const auto report =
            nlohmann::json::parse(run("settle check " + known.arguments +
                                      " --scheduler uniform --json --measure expected-" + measure)
                                      .out);
        int p = 0;
        for (const auto& process :
             report["measure_details"]["expected-" + measure]["trace"]["states"][0]["processes"]) {
          for (const auto& [name, value] : process.items()) {
            const std::string text = value.is_null()     ? "none"
                                     : value.is_string() ? value.get<std::string>()
                                     : name == "mate"    ? "V[" + value.dump() + "]"
                                                         : value.dump();
            initial.append(" and V[")
                .append(std::to_string(p))
                .append("].")
                .append(name)
                .append(" == ")
                .append(text);
          }
          ++p;
        }
      }
      expect_mean(sampled(known.arguments + " --runs 2000 --initial '" + initial + "'"), measure,
                  mean);
    }
  }
  expect_mean(sampled("population_ranking --graph complete:10 --runs 200 --initial 'forall q in V: "
                      "q.rank == 0'"),
              "steps", 494.126897898);
}

TEST_F(SampleCommand, AgreesWithCheckOnSlowChains) {
  output("cp $SOURCE/tests/cases/engine/*.stab .");
  for (const std::string model :
       {"shared_coin.stab --graph complete:2 -p K=2", "slow_chain.stab --graph path:2 -p L=5"}) {
    const auto exact = nlohmann::json::parse(
        run("settle check " + model + " --measure time --scheduler uniform --json").out);
    expect_mean(sampled(model + " --measure time --runs 3000"), "time",
                exact["measures"]["time"]["low"].get<double>());
  }
}

TEST_F(SampleCommand, AgreesWithCheckUnderEachDaemonAndModel) {
  expect_the_means_of_check("grundy_coloring --graph 0-1,1-2,2-0,2-3,3-4 --daemon locally-central");
  expect_the_means_of_check("dijkstra --graph ring:4 --bound 1");
  expect_the_means_of_check("random_coloring --graph ring:4 --daemon central --bound 1");
  expect_the_means_of_check("herman --graph ring:5");
  expect_the_means_of_check("israeli_jalfon --graph star:4");
  expect_the_means_of_check("population_ranking --graph complete:3");
  write("flush.stab",
        "protocol flush\nimport counter_flushing\nlegitimate: forall q in V: q.x == root.x\n");
  expect_the_means_of_check("flush.stab --graph ring:3 -p K=2", 1000);
  expect_the_means_of_check("flush.stab --graph ring:2 -p K=3 --daemon distributed", 1000);
}

// A ring of 30 has so many independent sets that it takes coupling from the past. A given node is
// in F(29) of its L(30) independent sets, of which the empty one is no step.
TEST_F(SampleCommand, DrawsTheStepsOfALocallyCentralDaemonUniformly) {
  write("once.stab", R"(protocol once daemon locally-central var x: bool
      initial: forall q in V: not q.x
      action Set: not p.x -> p.x := true
      legitimate: exists q in V: q.x)");
  const nlohmann::json line = sampled("once.stab --graph ring:30 --runs 2000");
  expect_mean(line, "moves", 30.0 * 514229 / (1860498 - 1));
  EXPECT_EQ(line["uniform_scheduler"], true);
  EXPECT_THAT(output("settle sample once.stab --graph complete:40 --runs 2"),
              HasSubstr("not exactly uniform"));
}

TEST_F(SampleCommand, StartsAreUniformUnderInitialOrSaidNotToBe) {
  write("bias.stab", R"(protocol bias var b: bool var x: 0..9 var d: 0..1000000000
      ghost var g: 0..99 = p.x + p.d
      initial: forall q in V: (q.b implies q.x == 0) and q.d <= 4
      action A: p.b -> p.b := false)");
  expect_mean(sampled("bias.stab --graph ring:1100 --until terminal --runs 20"), "moves", 100);
  const auto report =
      nlohmann::json::parse(output("settle simulate bias.stab --graph ring:1000 --steps 0 --json"));
  int set = 0;
  for (const auto& process : report["trace"]["states"][0]["processes"])
    set += process["b"].get<bool>() ? 1 : 0;
  EXPECT_NEAR(set, 91, 36);
  EXPECT_EQ(report["uniform_start"], true);

  const std::string rare = "dijkstra --graph ring:60 --initial 'count(q in V: q.x != 0) == 1'";
  EXPECT_EQ(sampled(rare + " --runs 2")["uniform_starts"], false);
  EXPECT_THAT(output("settle simulate " + rare), HasSubstr("The start is not uniform"));
  expect_refusal("settle sample dijkstra --graph ring:4 --initial 'root.x > 9'",
                 "no configuration is initial");
}

TEST_F(SampleCommand, CountsTheRunsThatDoNotFinish) {
  const nlohmann::json stuck = sampled("independent_set --graph ring:5 --until root.member", 3);
  EXPECT_EQ(stuck["unfinished"], stuck["unfinished_by_cause"]["deadlock"]["runs"]);
  EXPECT_GT(stuck["unfinished"], 100);
  EXPECT_THAT(output("settle sample independent_set --graph ring:4 --daemon synchronous", 3),
              AllOf(HasSubstr("fell into a loop"), HasSubstr("finished runs alone")));
  const nlohmann::json cut =
      sampled("herman --graph ring:5 --until false --max-moves 50 --runs 40", 3);
  EXPECT_EQ(cut["unfinished"], 40);
  EXPECT_TRUE(cut["measures"]["steps"]["mean"].is_null());
  const nlohmann::json stopped = sampled("herman --graph ring:999 --until false --timeout 0.2", 3);
  EXPECT_EQ(stopped["stopped"]["cause"], "timeout");
  EXPECT_EQ(stopped["unfinished"], stopped["runs"]);
}

TEST_F(SampleCommand, IsTheSameOnAnyThreadsAndShowsAnyRun) {
  const std::string arguments = "bfs --graph gnp:12 --ids random --root random --runs 60 --seed 5";
  const nlohmann::json line = sampled(arguments + " --threads 1");
  EXPECT_EQ(sampled(arguments + " --threads 3"), line);
  for (const char* end : {"min", "max"}) {
    const nlohmann::json& steps = line["measures"]["steps"];
    write("run.json",
          sampled(arguments + " --run " + steps[end + std::string("_run")].dump()).dump());
    EXPECT_EQ(nlohmann::json::parse(read("run.json"))["trace"]["steps"].size(), steps[end]);
    EXPECT_THAT(output("settle replay run.json"), HasSubstr("Confirmed 1 trace"));
  }
}

TEST_F(SampleCommand, TakesAMeasureThatIsWrittenOut) {
  write("climb.stab", climb);
  const std::string arguments =
      "climb.stab --graph path:2 --initial 'forall q in V: q.x == 0' "
      "--measure 'moves until sum(q in V: q.x) == 3' ";
  const nlohmann::json measures = sampled(arguments + "--measure steps --runs 9")["measures"];
  EXPECT_EQ(measures["measure"]["mean"], 3);
  EXPECT_EQ(measures["steps"]["mean"], 4);
  write("run.json", sampled(arguments + "--run 2").dump());
  EXPECT_EQ(nlohmann::json::parse(read("run.json"))["trace"]["steps"].size(), 3U);
  EXPECT_THAT(output("settle replay run.json"), HasSubstr("Confirmed 1 trace"));
}

TEST_F(SampleCommand, RefusesAGlobalThatSeveralMoversUpdate) {
  write("race.stab", R"(protocol race var done: bool global var left: 0..n global var began: bool
      initial: left == n and not began and forall q in V: not q.done
      def Fewer = left - 1
      statement Count(p) { left := Fewer }
      action Go: not p.done -> p.done := true; began := true; Count(p)
      legitimate: forall q in V: q.done)");
  const auto names_it = AllOf(HasSubstr("update `left`"), Not(HasSubstr("`began`")));
  for (const char* command : {"sample", "simulate", "hunt --effort 0.001"}) {
    const Outcome outcome = run(std::string("settle ") + command + " race.stab --graph ring:1100");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, names_it) << command;
  }
  EXPECT_TRUE(sampled("race.stab --graph ring:4 --daemon central")["warnings"].empty());
}

TEST_F(SampleCommand, RefusesMoreRunsThanItsMemoryCanRecord) {
  EXPECT_THAT(run("settle sample matching --graph ring:5 --runs 10000000 --memory 100M").err,
              HasSubstr("out of memory"));
}

TEST_F(SampleCommand, WritesARowForEachNetworkOfAFamily) {
  EXPECT_THAT(output("settle sample herman --graphs ring:3..7 --runs 20 --csv t.csv --latex t.tex"),
              AllOf(HasSubstr("ring:4 is skipped"), HasSubstr("All 60 runs finished")));
  const std::vector<std::string> rows = lines_of(read("t.csv"));
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_THAT(rows[3], testing::StartsWith("\"ring:7\",7,7,20,0,true,"));
  EXPECT_EQ(std::ranges::count(rows[3], ','), std::ranges::count(rows[0], ','));
  EXPECT_THAT(read("t.tex"), HasSubstr("ring:7 & 7 & 20 & "));
}

TEST_F(SampleCommand, AHuntOnALargeNetworkPlaysTheSameRuns) {
  write("drain.stab", R"(protocol drain daemon synchronous var x: 0..2
      action Down: p.x > 0 -> p.x := p.x - 1
      property stays: closed exists q in V: q.x > 0
      property busy: forall q in V: always eventually q.x > 0
      property some: always exists q in V: q.x == 2
      property ends: eventually terminal)");
  for (const std::string initial : {"true", "'root.x == 2'"}) {
    output("settle hunt drain.stab --graph ring:1100 --effort 0.001 --json >r.json --initial " +
               initial,
           1);
    const auto report = nlohmann::json::parse(read("r.json"));
    std::vector<std::string> verdicts;
    for (const auto& claim : report["properties"]) verdicts.push_back(claim["verdict"]);
    EXPECT_THAT(verdicts, testing::ElementsAre("fails", "fails", "fails", "unknown"));
    EXPECT_THAT(output("settle replay r.json"), HasSubstr("Confirmed 3 traces"));
  }
}

TEST_F(SampleCommand, TakesLargeNetworksAndRefusesWhatItCannotDo) {
  EXPECT_EQ(sampled("matching --graph torus:60x60 --runs 2")["unfinished"], 0);
  EXPECT_THAT(output("settle simulate independent_set --graph ring:3000 --until legitimate"),
              AllOf(HasSubstr("2,980 more processes"), Not(HasSubstr("not reached"))));
  output("seq 1 5000 | awk '{ print $1, $1 + 1 }' >long.edges");
  EXPECT_EQ(sampled("independent_set --graph long.edges --runs 1")["graph"]["nodes"], 5001);
  expect_refusal("settle sample bfs --graph ring:2000000", "limit of 1048576 nodes");
  expect_refusal("settle sample bfs", "give either --graph");
  expect_refusal("settle sample ring_orientation --graph ring:5", "nested `always`");
  expect_refusal("settle sample dijkstra --graph ring:4 --until '1 / root.x == 7'",
                 "division by zero");
  expect_refusal("settle simulate bfs --graph ring:3000 --script 0", "at most 1024 nodes");
}

}  // namespace
}  // namespace settle
