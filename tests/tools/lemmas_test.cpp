// Lemmas, and the functions of a rooted tree.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/language/load.h"
#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::HasSubstr;
using testing::Not;

class Lemmas : public Shell {
 protected:
  Lemmas() {
    write("base.stab", std::string(climb) + R"(
def Level(q) = q.x <= Top
def Low = forall q in V: Level(q)
lemma bounded: always Low
lemma stuck: always root.x == 0
)");
  }

  // Such as "closure holds, stuck fails (lemma)".
  std::string verdicts(const std::string& command, int status = 0) const {
    const nlohmann::json report =
        nlohmann::json::parse(output("settle " + command + " --graph path:2 --json", status));
    std::string words;
    for (const nlohmann::json& claim : report.at("properties")) {
      words +=
          fmt::format("{}{} {}{}", words.empty() ? "" : ", ", claim.value("name", ""),
                      claim.value("verdict", ""), claim.value("lemma", false) ? " (lemma)" : "");
    }
    return words;
  }
};

TEST_F(Lemmas, AreCheckedOnRequestAndDecideOnlyIfNamed) {
  for (const std::string command : {"check base.stab", "prove base.stab"}) {
    EXPECT_EQ(verdicts(command), "closure holds, convergence holds");
    EXPECT_EQ(verdicts(command + " --lemmas"),
              "closure holds, convergence holds, bounded holds (lemma), stuck fails (lemma)");
    EXPECT_EQ(verdicts(command + " --property stuck", 1), "stuck fails (lemma)");
    EXPECT_EQ(verdicts(command + " --property bounded --lemmas"),
              "bounded holds (lemma), stuck fails (lemma)");
  }
  EXPECT_THAT(verdicts("hunt base.stab --lemmas --effort 0.01", 3), HasSubstr("stuck fails"));
  EXPECT_EQ(verdicts("hunt base.stab --property stuck", 1), "stuck fails (lemma)");
}

TEST_F(Lemmas, AreMarkedInTextAndOnPagesAndReplayed) {
  EXPECT_THAT(output("settle check base.stab --graph path:2 --lemmas --html page.html"),
              HasSubstr("fails  lemma; broken in"));
  EXPECT_THAT(read("page.html"), HasSubstr(R"("kind":"lemma")"));
  output("settle check base.stab --graph path:2 --lemmas --json > saved.json");
  EXPECT_THAT(output("settle replay saved.json"), HasSubstr("stuck"));
}

TEST_F(Lemmas, CountInASweepOnlyIfAsked) {
  const std::string sweep = "settle sweep base.stab --graphs path:3 --root all";
  EXPECT_THAT(output(sweep), testing::AllOf(HasSubstr("on 1 instance"), Not(HasSubstr("stuck"))));
  EXPECT_THAT(output(sweep + " --lemmas"),
              testing::AllOf(HasSubstr("on all 2 instances"), HasSubstr("stuck (lemma)")));
  EXPECT_THAT(output(sweep + " --lemmas --property stuck", 1), HasSubstr("stuck --lemmas"));
}

TEST_F(Lemmas, GiveWayToTheNamesOfAnImporterAndKeepTheirMeaning) {
  write("user.stab", R"(protocol user import base
def Level(q) = false
param Low = 1
property bounded: always not Level(root) and Low == 1
lemma stuck: always true
)");
  EXPECT_EQ(verdicts("check user.stab --lemmas"),
            "closure holds, convergence holds, climb.bounded holds (lemma), "
            "climb.stuck fails (lemma), bounded holds, stuck holds (lemma)");
  EXPECT_EQ(verdicts("check user.stab --property climb.stuck", 1), "climb.stuck fails (lemma)");
}

TEST_F(Lemmas, KeepTheirMeaningInAFileBetween) {
  write("middle.stab", R"(protocol middle import base
override def Level(q) = q.x < Top
override query stuck
query uses: witness Level(root)
)");
  write("user.stab", "protocol user import middle def Level(q) = false lemma stuck: always true");
  EXPECT_EQ(verdicts("check user.stab --lemmas"),
            "closure holds, convergence holds, bounded fails (lemma), climb.stuck fails, "
            "uses holds, stuck holds (lemma)");
}

TEST_F(Lemmas, GiveWayToAPrivateNameInAFileBetween) {
  write("middle.stab",
        "protocol middle import base private def Low = 1 query own: always Low == 1");
  write("user.stab", "protocol user import middle def Low = false");
  EXPECT_EQ(verdicts("check user.stab --property bounded,own"), "bounded holds (lemma), own holds");
}

TEST_F(Lemmas, DoNotExcuseOtherClashes) {
  write("twice.stab", std::string(climb) + "lemma a: always true lemma a: always true");
  expect_refusal("settle check twice.stab --graph path:2", "'a' is declared twice");
  write("shared.stab", std::string(climb) + "def F = true lemma a: always F query b: always F");
  write("user.stab", "protocol user import shared def F = false");
  expect_refusal("settle check user.stab --graph path:2", "'F' is declared twice");
  write("user.stab", "protocol user import shared lemma b: always true");
  expect_refusal("settle check user.stab --graph path:2", "'b' is declared twice");
}

TEST_F(Lemmas, LeaveTheirWordsFreeAsNames) {
  write("part.stab", "module part topology tree query inner: always height(root) == 7");
  write("words.stab", R"(protocol words import part
var parent: bool
param children = 2
def height(q) = 7
def lemma = children == 2
action lemma: lemma -> p.parent := lemma
property first: always lemma
property lemma: forall lemma in V: eventually lemma.parent or true
)");
  EXPECT_EQ(verdicts("check words.stab"), "inner holds, first holds, lemma holds");
}

TEST(TreeFunctions, KeepTheirMeaningInABundledFile) {
  const FindSource find = [](const Source&, const std::string&) {
    return Source{"bundled:part", "module part topology tree lemma low: always height(root) < n"};
  };
  const auto protocol = load_protocol({"t.stab", "protocol t import part param height = 2"}, find);
  EXPECT_EQ(protocol->claims[0].p->operands[0]->kind, ExprKind::graph);
}

using TreeCommands = Shell;

constexpr const char* heights = R"(protocol heights
topology tree
var height: 0..n-1
def Wanted(p) = max({0} + {q.height + 1 for q in children(p): q.height < n - 1})
action Fix: p.height != Wanted(p) -> p.height := Wanted(p)
legitimate: forall q in V: q.height == height(q) and (q == root or q in children(parent(q)))
)";

TEST_F(TreeCommands, AgreeWithDistancesOnEveryTree) {
  write("shape.stab", R"(protocol shape
topology tree
def Depth(q) = distance(root, q)
property above: always forall q in V:
    {parent(q)} - {none} == {r in N(q): Depth(r) < Depth(q)} and (parent(q) == none) == (q == root)
property below: always forall q in V: children(q) == {r in N(q): Depth(r) > Depth(q)}
property tall: always forall q in V:
    height(q) == max({distance(q, r) for r in V: Depth(r) == Depth(q) + distance(q, r)})
)");
  EXPECT_THAT(output("settle sweep shape.stab --graphs tree:2..7 --root all"),
              HasSubstr("Every property holds on all 84 instances"));  // the rooted trees
}

TEST_F(TreeCommands, RunInEveryEngineAndReadTheRoot) {
  write("t.stab", heights);
  output("settle check t.stab --graph star:4 --root 2");
  output("settle prove t.stab --graph path:12 --root 5 --property closure");
  EXPECT_THAT(output("settle sweep t.stab --graphs path:3 --root all"), HasSubstr("2 instances"));
  const std::string runs =
      output("settle sample t.stab --graph star:2000 --root 7 --runs 2 --json");
  EXPECT_THAT(runs, HasSubstr(R"("unfinished":0)"));
  EXPECT_THAT(output("settle prove t.stab --max-degree 3 --property closure --effort 0.1"),
              HasSubstr("by theorem"));
}

TEST_F(TreeCommands, AreRefusedElsewhere) {
  write("t.stab", "protocol t property a: always parent(root) == none");
  expect_refusal("settle check t.stab --graph path:3",
                 "t.stab:1:31: error: 'parent' has a meaning only on a tree");
  write("t.stab", heights);
  expect_refusal("settle check t.stab --graph ring:3", "is not a tree");
  expect_refusal("settle check t.stab --graph path:3 --faults link:1", "no link can have");
  expect_refusal("settle check t.stab --graph path:3 --eval 'always parent(root).height == 0'",
                 "none");
}

}  // namespace
}  // namespace settle
