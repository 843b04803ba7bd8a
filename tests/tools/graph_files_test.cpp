// Graph files that are easy to misread, through the program. tests/core has many more forms.
#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"

namespace settle {
namespace {

class MisleadingGraphs : public Shell {
 protected:
  void SetUp() override { output("cp \"$SOURCE\"/tests/tools/graphs/* ."); }

  nlohmann::json report(const std::string& arguments, int status = 0) const {
    return nlohmann::json::parse(output("settle " + arguments + " --json", status));
  }
};

TEST_F(MisleadingGraphs, AreRefusedWithTheCause) {
  expect_refusal("settle check bfs --graph matrix.csv", "adjacency matrix");
  expect_refusal("settle check bfs --graph pandas_index.csv", "may be an index");
  expect_refusal("settle check bfs --graph invis.dot", "a-d is invisible");
  expect_refusal("settle check bfs --graph counts.txt", "may count the nodes and the links");
}

TEST_F(MisleadingGraphs, AreReadAsTheyAreDrawn) {
  EXPECT_EQ(report("check dijkstra --graph forward.dot")["graph"]["line"].dump(), "[0,2,1]");
  EXPECT_EQ(report("check bfs --graph p3.col")["graph"]["links"].dump(), "[[0,1],[1,2]]");
  EXPECT_EQ(report("check bfs --graph yed_star.graphml")["graph"]["links"].dump(), "[[0,1],[0,2]]");
  EXPECT_EQ(report("check bfs --graph yed.graphml --root 1")["root"], 0);
  output("settle test state_open_comment.toml");
}

TEST_F(MisleadingGraphs, KeepTheIdsOfLabelledNodesWorking) {
  EXPECT_EQ(report("check bfs --graph yed.graphml --root n1")["root"], 1);
  const std::string simulate = "settle simulate matching --graph yed.graphml --steps 0 --start ";
  EXPECT_EQ(output(simulate + "mate=n1,n0,none"), output(simulate + "mate=2,1,none"));

  write("up.stab",
        "protocol up\nconst up: V from graph\nvar x: bool\n"
        "action Stay: p.x -> p.x := false\nproperty all: always forall q in V: q.up == V[1]\n");
  output("sed 's|</node>|<data key=\"up\">n1</data>&|' yed.graphml >up.graphml");
  output("settle check up.stab --graph up.graphml");
}

TEST_F(MisleadingGraphs, GiveNoVerdictOnWeightsThatMayNotBeMeant) {
  for (const char* command :
       {"check shortest_paths --graph", "hunt shortest_paths --effort 0.001 --graph",
        "simulate shortest_paths --graph", "sample shortest_paths --graph",
        "prove shortest_paths --graph", "sweep shortest_paths --journal none --graphs"}) {
    const Outcome outcome = run(std::string("settle ") + command + " label_weight.dot");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.out + outcome.err, testing::HasSubstr("its 'label' is '9'")) << command;
  }
  EXPECT_EQ(report("check bfs --graph label_weight.dot")["warnings"].dump(), "[]");
}

TEST_F(MisleadingGraphs, HaveNoRootThatMayBeTwoNodes) {
  write("shifted.dot", "graph { 0 [label=1]; 1 [label=2]; 0 -- 1 }");
  expect_refusal("settle check bfs --graph shifted.dot --root 1", "may be node 1, or node 0");
  EXPECT_EQ(report("check bfs --graph shifted.dot+root=1")["root"], 1);
}

TEST_F(MisleadingGraphs, GiveTheirWarningsInEveryCommand) {
  write("twice.col", "p col 3 4\ne 1 2\ne 2 3\n");
  const std::string warning = "the problem line announces 4 edges";
  for (const char* command : {"check bfs --graph", "hunt bfs --effort 0.001 --graph",
                              "simulate bfs --graph", "sweep bfs --journal none --graphs"}) {
    const std::string line = std::string("settle ") + command + " twice.col";
    const Outcome text = run(line);
    EXPECT_THAT(text.out + text.err, testing::HasSubstr(warning)) << line;
    const auto result = nlohmann::json::parse(lines_of(run(line + " --json").out).at(0));
    EXPECT_THAT(result["warnings"].dump(), testing::HasSubstr(warning)) << line;
  }
  EXPECT_THAT(output("settle sweep bfs --graphs path:3,twice.col --journal none"),
              testing::HasSubstr("first on twice.col: " + warning));
}

using SavedText = Shell;

TEST_F(SavedText, AScriptMayHaveAByteOrderMarkAndAnyLineEndings) {
  const std::string simulate = "settle simulate dijkstra --graph ring:4 ";
  write("start", "\uFEFFx=0,2,1,0\r\n");
  write("script", "\uFEFF0\r\n3\r1,2\r");
  EXPECT_EQ(output(simulate + R"-(--start "$(cat start)" --script "$(cat script)")-"),
            output(simulate + "--start x=0,2,1,0 --script '0; 3; 1,2'"));
}

TEST_F(SavedText, BareCarriageReturnsEndTheLinesOfAProtocol) {
  write("old.stab", "protocol old\rvar x: bool\raction A: p.y -> skip\r");
  for (const char* command :
       {"lint old.stab", "lint - <old.stab", "check old.stab --graph ring:3"}) {
    const Outcome outcome = run(std::string("settle ") + command);
    EXPECT_THAT(outcome.out + outcome.err, testing::HasSubstr(":3:13: error")) << command;
  }
}

}  // namespace
}  // namespace settle
