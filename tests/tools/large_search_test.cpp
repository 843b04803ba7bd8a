// The ways that only a large product takes, at their real sizes, and what --stats says of them.
#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using nlohmann::json;

class LargeSearch : public Shell {
 protected:
  json report_of(const std::string& arguments, int status, const std::string& store = "indexed") {
    return json::parse(
        output("settle check " + arguments + " --json --stats --store " + store, status));
  }

  static json answers_of(const json& report) {
    json answers{report["configurations"], report["legitimate"], report["measures"]};
    for (const json& claim : report["properties"]) {
      for (const char* key : {"name", "verdict", "count", "worst_case", "certainty"})
        answers.push_back(claim.value(key, json()));
    }
    return answers;
  }

  static bool uses(const json& report, const std::string& choice) {
    return std::ranges::any_of(report["stats"]["plan"], [&](const json& item) {
      return item["choice"] == choice && item["used"];
    });
  }

  static std::string workload(const std::string& name) {
    return SETTLE_SOURCE_DIR "/benchmarks/workloads/" + name + ".stab";
  }
};

// Its first passes drop few nodes. Without the later ones, a component takes 600 MiB.
TEST_F(LargeSearch, PruningGoesOnAfterASlowStart) {
  EXPECT_THAT(
      output(
          "settle check random_coloring --graph ring:14 --store indexed --memory 100M --threads 2"),
      testing::HasSubstr("All 3 properties hold"));
}

TEST_F(LargeSearch, BlocksAndDiagramsGiveTheAnswersOfTheSearchThatGoesNodeByNode) {
  const std::pair<const char*, int> checks[] = {
      {"dijkstra --graph ring:7 --daemon central --measure steps", 0},
      {"dijkstra --graph ring:8 -p K=4 --daemon central --fairness strong", 1},
      {"dijkstra --graph ring:7 --daemon central --initial 'root.x != 0'", 0},
      {"dijkstra3 --graph ring:10 --measure steps", 0},
      {"dijkstra3 --graph ring:10 --measure moves", 0},
      {"dijkstra_read_write --graph ring:4 -p K=4", 1},
      {"matching --graph ring:10 --daemon locally-central --measure moves", 0},
      {"independent_set_turau --graph ring:10", 0},
      {"alternator --graph path:16 --fairness weak", 0},
      {"diners_nesterenko_arora --graph ring:3", 0},
      {"diners_lehmann_rabin --graph ring:5", 0},
      {"lra --graph path:4 --property computation_end --property conflict_freedom", 0}};
  for (const auto& [arguments, status] : checks) {
    const json in_blocks = report_of(std::string(arguments) + " --threads 3", status);
    const json plain =
        report_of(std::string(arguments) + " --blocks off --serialization off", status);
    EXPECT_TRUE(uses(in_blocks, "blocks")) << arguments;
    EXPECT_FALSE(uses(plain, "blocks")) << arguments;
    EXPECT_EQ(answers_of(in_blocks), answers_of(plain)) << arguments;
    const json on_diagrams = report_of(arguments, status, "diagrams");
    EXPECT_TRUE(uses(on_diagrams, "decision diagrams")) << arguments;
    EXPECT_EQ(answers_of(on_diagrams), answers_of(plain)) << arguments;
  }
}

TEST_F(LargeSearch, ACounterexampleInAGiantComponentNeedsLittleMemory) {
  const std::string check =
      workload("dials") +
      " --graph path:3 -p Last=199 -p wraps=true --symmetry off --fairness strong"
      " --eval 'always eventually forall q in V: q.x == 0' --memory 16M";
  const json one = report_of(check + " --threads 1", 1);
  EXPECT_EQ(one["properties"][0]["verdict"], "fails");
  EXPECT_EQ(one["properties"], report_of(check + " --threads 3", 1)["properties"]);
}

TEST_F(LargeSearch, ALoopThatAQuotientFindsIsLiftedAndShort) {
  const json report = report_of(
      "independent_set --graph grid:4x4 --daemon distributed --blocks off --property convergence",
      1);
  EXPECT_TRUE(uses(report, "graph automorphisms"));
  EXPECT_EQ(report["properties"][0]["trace"]["steps"].size(), 2);
}

TEST_F(LargeSearch, OrbitsGiveWayToBlocksOnlyWhereThoseAreUsed) {
  write("rise.stab", R"(protocol rise
var x: 0..2
action Up: p.x < max(q in N(p): q.x) -> p.x := p.x + 1
property ends: eventually terminal
query stays: count(q in V: q.x == 2) >= 2 unless terminal
measure silent: steps until terminal
measure lifted: moves until (forall q in V: q.x != 0) or terminal
measure calm: steps until count(q in V: enabled(q)) <= 1 or count(q in V: q.x == 1) == 9
)");
  const std::string check = "rise.stab --graph ring:11 ";
  for (const char* measure : {"silent", "lifted"})
    EXPECT_FALSE(uses(report_of(check + "--property ends --measure " + measure, 0), "symmetry"));
  for (const char* question : {"--property stays", "--property ends --measure calm",
                               "--property ends --histogram silent"}) {
    const json report = report_of(check + question, 0);
    EXPECT_TRUE(uses(report, "symmetry")) << question;
    EXPECT_EQ(answers_of(report), answers_of(report_of(check + question + " --symmetry off", 0)))
        << question;
  }
}

TEST_F(LargeSearch, ALargeGroupIsNotListedForASmallProductOfSingleMoves) {
  write("climb.stab", climb);
  const json report = report_of("climb.stab --graph complete:10 --measure steps", 0);
  EXPECT_EQ(report["measures"]["steps"], 20);
  EXPECT_TRUE(uses(report, "blocks"));
  EXPECT_FALSE(uses(report, "symmetry"));
}

TEST_F(LargeSearch, SymmetryIsLeftOutWhereFewConfigurationsAreReached) {
  const json report = report_of(workload("regular_ring") + " --graph ring:7", 0, "auto");
  EXPECT_FALSE(uses(report, "symmetry"));
  EXPECT_EQ(report["reductions"], json::array());
}

// A process at 3 would overflow. It gets there only if Top is 3.
TEST_F(LargeSearch, AnErrorOutOfReachNeedsNoSearchNodeByNode) {
  write("overflow.stab", R"(protocol overflow
param Top = 2
var x: 0..3
initial: forall q in V: q.x != 3
action Up: p.x != Top or Top == 3 -> p.x := p.x + 1
property ends: eventually terminal
)");
  const json report = report_of("overflow.stab --graph path:10", 0, "auto");
  EXPECT_EQ(report["configurations"], 59049);
  for (const json& phase : report["stats"]["phases"])
    EXPECT_NE(phase["pass"], "breadth-first search") << phase;
  expect_refusal("settle check overflow.stab --graph path:10 -p Top=3", "outside");
}

TEST_F(LargeSearch, StatsShowEachPhaseAndTheReasonForEachChoice) {
  const std::string text =
      output("settle check dijkstra --graph ring:7 --daemon central --store indexed --stats", 0);
  EXPECT_THAT(text, testing::ContainsRegex("in all +[0-9.]+ s +[0-9.]+ [KM]iB"));
  EXPECT_THAT(text, testing::ContainsRegex("blocks +used +each step is"));
  EXPECT_THAT(text, testing::ContainsRegex("serialization +not used +each step has one mover"));
  EXPECT_THAT(output("settle check dijkstra --graph ring:9 --daemon central --stats", 0),
              testing::ContainsRegex("decision diagrams +used +they stayed small in a search"));
  const json phases = report_of("dijkstra --graph ring:7 --daemon central", 0)["stats"]["phases"];
  EXPECT_TRUE(std::ranges::any_of(phases, [](const json& phase) {
    return phase["task"] == "convergence" && phase["pass"] == "cycles, in blocks" &&
           phase["seconds"] > 0 && phase["peak_bytes"] > 0;
  }));
  EXPECT_FALSE(
      json::parse(output("settle check dijkstra --graph ring:3 --json", 0)).contains("stats"));
}

}  // namespace
}  // namespace settle
