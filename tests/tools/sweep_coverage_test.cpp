// What a sweep says that it covers is true.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>
#include <set>

#include "checker/study/instance_enumerator.h"
#include "checker/verify.h"
#include "core/language/load.h"
#include "core/topology/families.h"
#include "specs/bundle.h"
#include "tests/tools/shell.h"
#include "tools/formats/text/words.h"
#include "tools/settle/job/prepare.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class SweepCoverage : public Shell {
 protected:
  SweepCoverage() {
    write("climb.stab", climb);
    write("order.stab", R"(protocol order
      var x: 0..1
      initial: root.x == 1
      action A: false -> skip
      property some: always exists q in V: 1 / q.x == 1)");
  }

  // The data that the script of a sweep's page draws.
  json page(const std::string& file) const {
    const std::string text = read(file);
    const std::size_t start = text.find(R"({"format")");
    return json::parse(text.substr(start, text.find("</script>", start) - start))["sweep"];
  }
};

TEST_F(SweepCoverage, AnIsomorphismKeepsTheNumberingWhereItIsRead) {
  const std::string sweep = "settle sweep climb.stab --graphs ";
  EXPECT_THAT(output(sweep + "path:2 --ids all --eval 'always id(V[0]) < id(V[1])'", 1),
              HasSubstr("The smallest failure: path:2+ids=1,0"));
  output(sweep + "ring:3 --root all --eval 'always root == V[0]'", 1);
  output(sweep + "star:3 --ports all --eval 'always at_port(V[0], 0) == V[1]'", 1);
  const std::string turns = "ring:3 --eval 'always succ(V[0]) == V[1]'";
  output(sweep + turns + " --orientation all", 1);
  EXPECT_THAT(output(sweep + turns), HasSubstr("--orientation all tries them all"));
}

TEST_F(SweepCoverage, AnIsomorphismKeepsNodesThatAnAttributeNames) {
  write("g.dot", "graph { node [sink=a]; hub -- a; hub -- b }");
  write("s.stab",
        "protocol s\nvar x: bool\nconst sink: process from graph\n"
        "property near: always distance(root, root.sink) < 2");
  output("settle sweep s.stab --graphs g.dot --root all", 1);
}

TEST_F(SweepCoverage, TheOrderOfAQuantifierDependsOnTheIds) {
  EXPECT_THAT(output("settle sweep order.stab --graphs path:2 --ids all", 2),
              AllOf(HasSubstr("path:2+ids=1,0"), HasSubstr("division by zero")));
  output("settle sweep order.stab --graphs path:2 --root all", 2);
  write("turned.g6", "Bg\nBo\n");  // a path of 3, with the middle at the index 1 and then at 0
  output(
      "settle sweep climb.stab --graphs turned.g6 "
      "--eval 'always exists q in V: 1 / (2 - degree(q)) == 1'",
      2);
  EXPECT_THAT(output("settle sweep order.stab --graphs path:2"),
              AllOf(HasSubstr("--ids all tries them all"), Not(HasSubstr("never read"))));
  EXPECT_THAT(output("settle check order.stab --graph path:2"), Not(HasSubstr("never read")));
  // A guard that prevents the error leaves nothing for the order to decide.
  EXPECT_THAT(output("settle sweep climb.stab --graphs path:3 --ids all "
                     "--eval 'always forall q in V: q.x == 0 or 2 / q.x > 0'"),
              HasSubstr("1 instance on 1 graph"));
}

// The loop is the action's last statement, after a `let me = p`.
bool loop_reads_ids(const std::string& loop) {
  const Source source{"loop.stab", R"(protocol loop
    var x: 0..3
    var flag: bool
    var last: neighbor
    var a[neighbor]: 0..3
    var b[neighbor]: 0..3
    global var mark[V]: bool
    def Own(r, s) = r.a[s]
    def Total(r) = sum(s in N(r): r.a[s])
    statement Reset(r, s) { r.a[s] := 0 }
    action A: true -> let me = p; )" + loop};
  return load_protocol(source, import_bundled)->reads.ids;
}

TEST_F(SweepCoverage, ALoopReadsIdsUnlessItsIterationsCommute) {
  for (const char* body :
       {"p.a[q] := q.x", "p.a[q] := q.a[p]", "p.a[q] := (Own(p, q) + p.x) mod 4", "Reset(p, q)",
        "p.a[q] := any 0..3; p.b[q] := p.a[q]", "p.a[q] := Total(q) mod 4",
        "let r = q; p.a[r] := 1 / q.x", "with probability 1/2 { p.a[q] := random 0..1 }",
        "if q.flag { p.flag := true }", "mark[q] := not mark[q]",
        "for i in 0..1 { p.a[q] := i }"}) {
    EXPECT_FALSE(loop_reads_ids(fmt::format("for q in N(p) {{ {} }}", body))) << body;
  }
  for (const char* body :
       {"p.last := q", "p.x := q.x", "p.x := (2 * p.x + q.x) mod 4", "p.x := p.x + q.x - 1",
        "p.a[q] := Total(p) mod 4", "p.a[q] := Total(me) mod 4", "p.a[q] := Own(p, p.last)",
        "p.a[p.last] := q.x", "Reset(p, p.last); p.b[q] := p.a[q]",
        "if q.flag { p.x := 1 } else { p.x := 2 }", "if not p.flag { p.flag := true; p.a[q] := 1 }",
        "let r = any N(p); p.a[r] := q.x", "for r in N(p) { p.a[r] := q.x }",
        "p.a[q] := count(r in V: mark[r]); mark[q] := true", "if q < p { p.a[q] := 0 }"}) {
    EXPECT_TRUE(loop_reads_ids(fmt::format("for q in N(p) {{ {} }}", body))) << body;
  }
  // Here q may be p itself.
  EXPECT_TRUE(loop_reads_ids("for q in V { if q.flag { mark[q] := true }; p.flag := true }"));
  EXPECT_TRUE(loop_reads_ids("for q in N(p.last) { p.a[q] := Total(q) mod 4 }"));
}

TEST_F(SweepCoverage, IndependentIterationsAddNoInstances) {
  const std::string head =
      "protocol copy\nvar x: bool\nvar seen[neighbor]: bool\naction A: true -> ";
  write("copy.stab", head + "for q in N(p) { p.seen[q] := q.x }\nproperty any: always true");
  write("last.stab", head + "for q in N(p) { p.x := q.x }\nproperty any: always true");
  EXPECT_THAT(output("settle sweep copy.stab --graphs path:3 --ids all"),
              AllOf(HasSubstr("1 instance on 1 graph"), Not(HasSubstr("reads ids"))));
  EXPECT_THAT(output("settle sweep last.stab --graphs path:3 --ids all"),
              HasSubstr("3 instances on 1 graph"));
}

TEST_F(SweepCoverage, AGraphIsDroppedOnlyIfNoSettingTellsItFromAnEarlierOne) {
  write("turned.g6", "Bg\nBo\n");
  write("late.stab",
        "protocol late\nparam K = 0\nvar x: bool\n"
        "property a: always K == 0 or exists q in V: 1 / (2 - degree(q)) == 1");
  EXPECT_THAT(output("settle sweep late.stab --graphs turned.g6 -p K=0..1", 2),
              HasSubstr("division by zero"));
}

TEST_F(SweepCoverage, TheLastLineSaysWhatWasLeftOut) {
  EXPECT_THAT(lines_of(output("settle sweep dijkstra --graphs ring:3,4,star:4")).back(),
              testing::ContainsRegex("holds on all 2 instances, with one choice of root "
                                     "for each graph; 1 skipped"));
}

InstanceEnumerator enumerate(const std::string& protocol, const StudySpec& spec) {
  return {spec, ParameterRanges(spec, find_protocol(protocol, ""), find_imports())};
}

TEST_F(SweepCoverage, LraWithAllIdsHas158InstancesOnUpToFourNodes) {
  StudySpec spec;

  spec.graphs = "connected:2..4";
  spec.ids = "all";
  int count = 0;
  for (auto instances = enumerate("lra", spec); instances.next();) ++count;
  EXPECT_EQ(count, 2 + 2 * 6 + 6 * 24);
}

// Every choice of what the spec vary, with no regard to isomorphism or to what is read.
std::vector<NetworkPlan> every_choice(const NetworkPlan& graph, const StudySpec& spec) {
  std::vector<NetworkPlan> plans{Network(graph).plan()};
  const auto vary = [&](bool wanted, const auto& advance) {
    if (!wanted) return;
    for (NetworkPlan plan : std::vector(plans)) {
      while (advance(plan)) plans.push_back(plan);
    }
  };
  vary(spec.ids == "all", [](auto& p) { return std::ranges::next_permutation(p.ids).found; });
  vary(spec.root == "all", [](auto& p) { return ++p.root < p.size; });
  vary(spec.all_orientations, [](auto& p) {
    std::ranges::reverse(p.line);
    return p.line.front() > p.line.back();
  });
  for (Process q = 0; q < graph.size; ++q) {
    vary(spec.all_ports, [&](auto& p) { return std::ranges::next_permutation(p.ports[q]).found; });
  }
  return plans;
}

// The number of configurations that break the one claim, or "error".
std::string answer_on(const JobTemplate& job_template, const NetworkPlan& plan) {
  try {
    Context context;
    const Job job = job_template.on(plan);
    return verify(job.instance, job.request, context).claims.at(0).count.value().digits();
  } catch (const Error&) {
    return "error";
  }
}

TEST_F(SweepCoverage, TheReducedEnumerationMeetsEveryAnswerOfTheFullOne) {
  const std::vector<std::string> processes{"V[0]",
                                           "V[1]",
                                           "root",
                                           "root",
                                           "min(V)",
                                           "max(N(root))",
                                           "at_port(root, 0)",
                                           "at_port(V[1], 0)"};
  const std::vector<std::string> conditions{"@ == @",
                                            "@ < @",
                                            "@ in N(@)",
                                            "succ(@) == @",
                                            "degree(@) == 1",
                                            "@.x == 1 or @.x == 0",
                                            "(@.x == 0 or exists q in V: 1 / q.x == 1)",
                                            "(@.x == 0 or forall q in V: 1 / (1 - q.x) == 0)"};
  const std::vector<std::string> graphs{"path:2", "path:3", "ring:3", "path:4"};
  write("bit.stab", "protocol bit\nvar x: 0..1\n");
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the cases are the same in every run
  const auto one_of = [&](const auto& list) { return list[random() % list.size()]; };
  int reduced = 0;
  int several_answers = 0;
  for (int round = 0; round < 300; ++round) {
    std::string claim = "always " + one_of(conditions);
    if (random() % 2 == 0) claim += " and " + one_of(conditions);
    for (std::size_t at = 0; (at = claim.find('@')) != std::string::npos;) {
      claim.replace(at, 1, one_of(processes));
    }
    StudySpec spec;

    spec.eval = {claim};
    spec.graphs = one_of(graphs);
    spec.ids = random() % 4 != 0 && spec.graphs != "path:4" ? "all" : "";
    spec.root = random() % 2 == 0 ? "all" : "";
    spec.all_orientations = random() % 2 == 0;
    spec.all_ports = random() % 3 == 0;

    InstanceEnumerator instances = enumerate(path("bit.stab"), spec);
    std::set<std::string> met;
    std::size_t count = 0;
    for (; const auto next = instances.next(); ++count)
      met.insert(answer_on(*next->job_template, next->plan));
    const std::vector<NetworkPlan> all = every_choice(read_family(spec.graphs).front(), spec);
    std::set<std::string> expected;
    for (const NetworkPlan& plan : all)
      expected.insert(answer_on(*instances.first_job_template(), plan));
    EXPECT_EQ(met, expected) << "round " << round << ": " << claim << " on " << spec.graphs;
    reduced += count < all.size() ? 1 : 0;
    several_answers += expected.size() > 1 ? 1 : 0;
  }
  EXPECT_GE(reduced, 80);
  EXPECT_GE(several_answers, 80);
}

TEST_F(SweepCoverage, EveryOutputNamesInitialAndEachEval) {
  const std::string text = output(
      "settle sweep dijkstra --graphs ring:3..5 -p K=2 --initial legitimate --eval 'always true' "
      "--eval 'always root.x < K explain \"a, b\"' --html x.html --csv x.csv --latex x.tex");
  EXPECT_THAT(text, testing::ContainsRegex(
                        "initial +legitimate\n +eval +always true\n +eval_2 +always root"));
  const auto facts = page("x.html")["facts"].get<std::vector<Row>>();
  EXPECT_THAT(facts,
              testing::IsSupersetOf({Row{"parameters", "K = 2"}, Row{"initial", "legitimate"},
                                     Row{"eval", "always true"},
                                     Row{"eval_2", "always root.x < K explain \"a, b\""}}));
  EXPECT_THAT(read("x.csv"),
              testing::StartsWith("n,instances,hold,fail,unknown,errors,initial,eval,eval_2\n"
                                  R"(3,1,1,0,0,0,"legitimate","always true",)"
                                  R"("always root.x < K explain ""a, b""")"));
  EXPECT_THAT(read("x.tex"), testing::StartsWith("% initial: legitimate\n% eval: always true\n"));
}

TEST_F(SweepCoverage, TheCommandOfAFailedTileFailsInTheSameWay) {
  for (const char* sweep :
       {"matching --graphs connected:2..4 --daemon distributed",
        "climb.stab --graphs path:2..3 --root all -p Top=1..2 --initial 'root.x == 1' "
        "--eval 'always degree(root) + root.x < 4'"}) {
    output(fmt::format("settle sweep {} --html x.html", sweep), 1);
    int failed = 0;
    const json tiles = page("x.html")["tiles"];
    for (const json& tile : tiles) {
      if (tile["verdict"] != "fails") continue;
      ++failed;
      const json& example = tile.at("examples").back();
      const json report = json::parse(output(example["command"].get<std::string>() + " --json", 1));
      EXPECT_THAT(example["account"].get<std::string>(),
                  HasSubstr(report["properties"].back()["explanation"].get<std::string>()));
    }
    EXPECT_GT(failed, 0) << sweep;
  }
}

}  // namespace
}  // namespace settle
