// `settle synthesize`, and what the other commands make of a hole.
#include <nlohmann/json.hpp>
#include <string>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Synthesize : public Shell {
 protected:
  Synthesize() {
    output("cp $SOURCE/benchmarks/workloads/synthesis/* .");
    write("copy.stab", R"(protocol copy
topology ring
daemon central
param S = 2
var x: 0..S-1
hole Next(left: 0..S-1, own: 0..S-1): 0..S-1  # to be found
action Move: p != root and p.x != Next(pred(p).x, p.x) -> p.x := Next(pred(p).x, p.x)
property agree: eventually always forall q in V: q.x == root.x
)");
  }

  json synthesized(const std::string& arguments, int status = 0) const {
    return json::parse(output("settle synthesize --json " + arguments, status));
  }
};

TEST_F(Synthesize, GivesTheKnownAnswers) {
  for (const char* found :
       {"two_way_ring.stab --graphs ring:3..5", "one_way_ring.stab --graphs ring:2..4 -p S=3",
        "one_way_ring.stab --graphs ring:2..7", "counting.stab --graphs complete:4"})
    EXPECT_EQ(synthesized(found)["outcome"], "found") << found;
  for (const char* none :
       {"two_way_ring.stab --graphs ring:3..5 -p S=2",
        "one_way_ring.stab --graphs ring:2..5 -p S=3", "chain.stab --graphs path:2..5 -p S=2",
        "counting.stab --graphs complete:4 -p S=2"})
    EXPECT_EQ(synthesized(none, 1)["outcome"], "none") << none;
}

TEST_F(Synthesize, WritesAFinishedProtocolAndTriesItOnLargerNetworks) {
  EXPECT_THAT(output("settle synthesize copy.stab --graphs ring:2..4 -p S=3 --output done.stab"),
              AllOf(HasSubstr("def Next(left, own) = left\n"),
                    ContainsRegex("ring:7 +every property holds"),
                    HasSubstr("confirmed by the checker on 3 instances")));
  EXPECT_THAT(read("done.stab"), AllOf(HasSubstr("param S = 3\n"),
                                       HasSubstr("\ndef Next(left, own) = left  # to be found\n")));
  output("settle check done.stab --graph ring:8");
  const json trials = synthesized("one_way_ring.stab --graphs ring:2..4 -p S=3")["larger_networks"];
  EXPECT_EQ(trials.back()["graphs"], "ring:5");
  EXPECT_EQ(trials.back()["verdict"], "fails");
  output(
      "settle synthesize two_way_ring.stab --graphs ring:3..5 -p S=2 --output none.stab; test ! -e "
      "none.stab");
}

TEST_F(Synthesize, OverridesTheHolesAndParametersOfAnImport) {
  write("outer.stab", "protocol outer\r\nimport copy");
  output("settle synthesize outer.stab --graphs ring:2..3 -p S=3 --output done.stab");
  EXPECT_THAT(read("done.stab"),
              AllOf(HasSubstr("override def Next"), HasSubstr("override param S = 3")));
  output("settle check done.stab --graph ring:4");
}

TEST_F(Synthesize, FindsTheLeastValueOfAParameter) {
  const json least = synthesized("two_way_ring.stab --graphs ring:3..5 --least S");
  EXPECT_EQ(least["least"], 3);
  EXPECT_EQ(least["searches"].size(), 3);
  EXPECT_THAT(least["solutions"][0]["text"].get<std::string>(), HasSubstr("param S = 3"));
  EXPECT_THAT(
      output("settle synthesize two_way_ring.stab --graphs ring:3..5 --least S -p S=1..2", 1),
      HasSubstr("There is no solution with S from 1 to 2"));
  output("cp two_way_ring.stab gaps.stab; echo 'require S != 1 and S < 3' >> gaps.stab");
  EXPECT_EQ(synthesized("gaps.stab --graphs ring:3..5 --least S", 1)["searches"].size(), 1);
  expect_refusal("settle synthesize copy.stab --graphs ring:3 --least T", "T");
  expect_refusal("settle synthesize copy.stab --graphs ring:3 --least S -p S=2",
                 "a range of numbers");
}

// Of the four functions of a bit, two make each process agree with itself: the constants. They are
// renamings of each other, unless a claim names a value.
TEST_F(Synthesize, ListsTheSolutionsUpToRenaming) {
  write("same.stab", R"(protocol same var x: 0..1 hole F(own: 0..1): 0..1
      action A: p.x != F(p.x) -> p.x := F(p.x)
      property same: eventually always forall q, r in V: q.x == r.x)");
  const std::string all = "same.stab --graphs path:2 --all ";
  EXPECT_EQ(synthesized(all)["solutions"].size(), 1);
  const std::string named = all + "--property same --eval 'always root.x == 0 or true' ";
  EXPECT_EQ(synthesized(named)["solutions"].size(), 2);
  EXPECT_FALSE(synthesized(named + "--list-limit 1")["has_all_solutions"]);
}

TEST_F(Synthesize, RepairsAGuardWithIdsAndFindsAPopulationProtocol) {
  write("set.stab", R"(protocol set daemon distributed var on: bool
      hole Flips(on: bool, smaller_is_on: bool, larger_is_on: bool): bool
      action Flip: Flips(p.on, exists q in N(p): q < p and q.on, exists q in N(p): q > p and q.on) -> p.on := not p.on
      legitimate: forall q in V: q.on != (exists r in N(q): r.on))");
  output("settle synthesize set.stab --graphs connected:2..4 --ids all --output done.stab");
  output("settle sweep done.stab --graphs connected:5 --ids all --property convergence");
  write("elect.stab", R"(protocol elect var lead: bool
      hole First(a: bool, b: bool): bool
      hole Second(a: bool, b: bool): bool
      interaction Meet(a, b): true -> let old = a.lead; a.lead := First(old, b.lead); b.lead := Second(old, b.lead)
      property one: eventually always count(q in V: q.lead) == 1)");
  const std::string elect = "elect.stab --graphs complete:2..4 ";
  EXPECT_EQ(synthesized(elect + "--initial 'forall q in V: q.lead'")["outcome"], "found");
  EXPECT_EQ(synthesized(elect, 1)["outcome"], "none");  // to stabilize takes n states
}

TEST_F(Synthesize, ShowsThatExactMajorityNeedsFourStates) {
  write("majority.stab", R"(protocol majority param S = 4 var x: 0..S-1 const vote: 0..1
      hole First(a: 0..S-1, b: 0..S-1): 0..S-1
      hole Second(a: 0..S-1, b: 0..S-1): 0..S-1
      hole Says(a: 0..S-1): bool
      def Ayes = count(q in V: q.vote == 1)
      initial: (forall q in V: q.x == q.vote) and 2 * Ayes != n
      interaction Meet(a, b): true -> let old = a.x; a.x := First(old, b.x); b.x := Second(old, b.x)
      property right: eventually always forall q in V: Says(q.x) == (2 * Ayes > n))");
  EXPECT_EQ(synthesized("majority.stab --graphs complete:2..5 -p S=3", 1)["outcome"], "none");
  EXPECT_EQ(synthesized("majority.stab --graphs complete:2..3")["outcome"], "found");
}

TEST_F(Synthesize, WritesTuplesWithTheirFields) {
  write("pair.stab", R"(protocol pair var x: bool action A: p.x -> p.x := false
      hole K(a: set of 0..1): (u: 0..1, v: bool)
      property a: always K({0}).u == 1 and K({}).v and not K({1}).v)");
  EXPECT_THAT(output("settle synthesize pair.stab --graphs path:2"),
              ContainsRegex("\\(u: 1, v: (true|false)\\)"));
}

TEST_F(Synthesize, GivesTheSameAnswerOnAnyNumberOfThreads) {
  const auto on = [&](const char* threads) {
    json report =
        synthesized(std::string("two_way_ring.stab --graphs ring:3..4 --threads ") + threads);
    report.erase("larger_networks");
    return report;
  };
  EXPECT_EQ(on("1"), on("3"));
}

TEST_F(Synthesize, SaysUnknownAtALimit) {
  const json stopped = synthesized(
      "chain.stab --graphs path:2..7 -p S=6 --eval 'eventually always count(q in V: enabled(q)) == "
      "1' "
      "--property fair --all --list-limit 100000 --timeout 0.5",
      3);
  EXPECT_EQ(stopped["stopped"]["cause"], "timeout");
  EXPECT_FALSE(stopped["has_all_solutions"]);
}

TEST_F(Synthesize, ReportsAnErrorThatNoFillingAvoids) {
  output("sed 's/Next(pred(p).x, p.x) ->/Next(pred(p).x + 1, p.x) ->/' copy.stab > wide.stab");
  expect_refusal("settle synthesize wide.stab --graphs ring:3",
                 "the argument `left` of `Next` is 2, outside its type 0..1");
  write("late.stab", R"(protocol late var x: bool hole F(d: 1..1): bool
      action A: p.x != F(degree(p)) -> p.x := not p.x
      property z: eventually terminal)");
  expect_refusal("settle synthesize late.stab --graphs path:2..3", "the argument `d` of `F` is 2");
  expect_refusal("settle synthesize copy.stab --graphs ring:2..3 -p S=n",
                 "has other types on ring:3");
  expect_refusal("settle synthesize copy.stab --graphs ring:2 -p S=65", "4096 combinations");
  expect_refusal("settle synthesize dijkstra --graphs ring:3", "has no hole");
  expect_refusal("settle synthesize copy.stab --graphs path:3", "is not a ring");
}

TEST_F(Synthesize, IsTheOnlyCommandThatTakesAHole) {
  for (const char* command :
       {"check copy.stab --graph ring:3", "sweep copy.stab --graphs ring:3", "prove copy.stab",
        "sample copy.stab --graph ring:3", "show copy.stab --latex"})
    expect_refusal(std::string("settle ") + command, "`settle synthesize FILE");
  EXPECT_EQ(output("settle lint copy.stab"), "No errors.\n");
  const auto expect_misuse = [&](const std::string& declarations, const std::string& message) {
    write("bad.stab", "protocol bad var x: bool action A: false -> skip property z: always true\n" +
                          declarations);
    expect_refusal("settle synthesize bad.stab --graphs ring:3", message);
  };
  expect_misuse("hole F(a): bool", "each argument of a hole has a type");
  expect_misuse("hole F(a: V): bool", "cannot hold processes");
  expect_misuse("hole K: 1..3 var y: 0..K", "a type cannot depend on a hole");
  expect_misuse("hole F(a: bool): bool property y: always F(1)", "a Boolean");
  expect_misuse("enum E { a, b } hole F(a: E): E", "would hide the value `a`");
  write("secret.stab", "module secret private hole F: bool def G = F");
  expect_misuse("import secret property y: always G", "must not be private");
  write("name.stab",
        "protocol name var hole: bool action A: p.hole -> p.hole := false def F(hole) = hole "
        "property z: always F(true)");
  output("settle check name.stab --graph path:2");
}

}  // namespace
}  // namespace settle
