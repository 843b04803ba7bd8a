// `prove`, `hunt` and `sample` on a family, and the library under them.
#include "checker/study/study_run.h"
#include "specs/bundle.h"
#include "tests/tools/shell.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Families : public Shell {
 protected:
  Families() { write("climb.stab", climb); }

  // A second run takes every result from the journal, and writes what the first one did.
  void expect_to_resume(const std::string& command, int status, const std::string& resumed) const {
    const std::string whole = command + " --json --journal j --latex t.tex --csv ";
    const std::string lines = output(whole + "first.csv", status);
    EXPECT_EQ(output(whole + "second.csv", status), lines);
    EXPECT_EQ(read("second.csv"), read("first.csv"));
    EXPECT_EQ(output(command + " --json --journal none --threads 1", status), lines);
    EXPECT_THAT(output(command + " --journal j", status), HasSubstr(resumed + " from the journal"));
    EXPECT_THAT(output(command + " --journal j --seed 1", status), Not(HasSubstr("the journal")));
  }

  const std::string proof =
      "settle prove climb.stab --graphs path:2..3 -p Top=1..2 --root all "
      "--eval 'always root.x + degree(root) < 4'";
  const std::string hunt =
      "settle hunt dijkstra --graphs ring:4..5 -p K=2,n --daemon central --measure steps "
      "--effort 0.002";
  const std::string sample =
      "settle sample bfs --graphs path:3..4 --root all --runs 20 --max-moves 6";
};

TEST(StudyLibrary, NeedsNoFileAndNoFlag) {
  StudySpec spec;
  spec.graphs = "trees:3..4";
  spec.parameters = {{"Top", "1..2"}};
  spec.measures = {"moves"};
  const Context context;
  StudyRun run(spec, context);
  ASSERT_TRUE(run.prepare({"climb.stab", climb}, import_bundled));
  work_through(run, spec, {}, context);
  const Summary summary = run.conclude();
  EXPECT_EQ(summary.conclusion, Conclusion::holds);
  EXPECT_EQ(summary.counts.holds, 6U);
  EXPECT_EQ(summary.worst(summary.quantities.at(0)).value, 8);
}

TEST_F(Families, AProofNamesTheSmallestFailureAndItsCommand) {
  const std::string text = output(proof + " --csv t.csv", 1);
  EXPECT_THAT(text, AllOf(HasSubstr("n = 2: proved with Top = 1, 2\n"),
                          HasSubstr("The smallest failure: path:3+root=1 with Top = 2")));
  EXPECT_EQ(read("t.csv"),
            "n,Top,instances,hold,fail,unknown,errors,eval\n"
            "2,1,1,1,0,0,0,\"always root.x + degree(root) < 4\"\n"
            "2,2,1,1,0,0,0,\"always root.x + degree(root) < 4\"\n"
            "3,1,2,2,0,0,0,\"always root.x + degree(root) < 4\"\n"
            "3,2,2,1,1,0,0,\"always root.x + degree(root) < 4\"\n");
  EXPECT_THAT(output(lines_of(text.substr(text.find("settle prove"))).front(), 1),
              HasSubstr("eval fails"));
  EXPECT_THAT(output(proof + " --json | settle replay -"), HasSubstr("Confirmed 1 trace"));
}

TEST_F(Families, AProofGoesBeyondExhaustionAndMayLeaveInstancesOpen) {
  EXPECT_THAT(output("settle prove climb.stab --graphs ring:40,50 --property closure"),
              HasSubstr("Every property is proved on all 2 instances"));
  EXPECT_THAT(
      output("settle prove herman --graphs ring:101 --property convergence --effort 0.001", 3),
      AllOf(HasSubstr("The smallest instance left open: ring:101"),
            HasSubstr("0 hold, 0 fail, 1 unknown")));
}

TEST_F(Families, AHuntNeverSaysThatAnythingHolds) {
  const std::string text = output(hunt + " --csv t.csv --latex t.tex", 1);
  EXPECT_THAT(text, AllOf(HasSubstr("n = 4: fails with K = 2\n"), HasSubstr("at least"),
                          HasSubstr("A violation was found in 2 of 4 instances")));
  EXPECT_THAT(read("t.csv"), StartsWith("n,K,instances,fail,unknown,errors,steps\n4,2,1,1,0,0,"));
  const std::string fruitless =
      output("settle hunt climb.stab --graphs path:2..3 -p Top=1,2 --effort 0.002", 3);
  EXPECT_THAT(fruitless, HasSubstr("No violation was found in 4 instances, which proves nothing"));
  EXPECT_THAT(fruitless + read("t.tex"), Not(testing::ContainsRegex("hold|pass")));
  EXPECT_THAT(output(lines_of(text.substr(text.find("settle hunt"))).front(), 1),
              HasSubstr("convergence fails"));
}

TEST_F(Families, AHuntTakesLargeNetworks) {
  EXPECT_THAT(output("settle hunt climb.stab --graphs ring:4,2000 --eval 'always root.x < 2' "
                     "--effort 0.01 --html t.html",
                     1),
              HasSubstr("A violation was found in 2 of 2 instances"));
  EXPECT_THAT(read("t.html"), HasSubstr(R"("omitted":1)"));
}

TEST_F(Families, ASampleOfEachInstanceIsThatOfTheInstanceAlone) {
  const std::string runs = " --runs 10 --seed 3 --ids random --json";
  EXPECT_EQ(output("settle sample climb.stab --graphs gnp:6,ring:7 -p Top=1,2" + runs),
            output("for g in gnp:6 ring:7; do for t in 1 2; do "
                   "settle sample climb.stab --graph $g -p Top=$t" +
                   runs + "; done; done"));
}

TEST_F(Families, ASampleHasARowForEachChoiceAndValue) {
  EXPECT_THAT(output("settle sample climb.stab --graphs path:3 --root all -p Top=1..2 --runs 5 "
                     "--until 'root.x == Top' --measure moves --csv t.csv"),
              AllOf(HasSubstr("path:3+root=1 with Top = 2"), HasSubstr("All 20 runs finished")));
  const std::vector<std::string> rows = lines_of(read("t.csv"));
  ASSERT_EQ(rows.size(), 5U);
  EXPECT_THAT(rows[4], AllOf(StartsWith("\"path:3+root=1\",3,2,5,0,true,"),
                             testing::EndsWith(",\"2\",\"root.x == Top\"")));
}

TEST_F(Families, AnErrorInOneSampleSparesTheOthers) {
  const Outcome outcome = run("settle sample dijkstra --graphs ring:3 -p K=0,3 --runs 5");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("first on ring:3 with K = 0"), HasSubstr("with K = 3")));
  EXPECT_THAT(outcome.err, HasSubstr("error:"));
}

TEST_F(Families, AHuntThatMeetsALimitDoesNotSayThatItFoundNothing) {
  EXPECT_THAT(
      output("settle hunt lra --graphs ring:200,ring:300 --memory 20M", 3),
      AllOf(HasSubstr("out of memory"), HasSubstr("The hunt was cut short in 2 of 2 instances"),
            Not(HasSubstr("No violation"))));
}

TEST_F(Families, IfAllAreSkippedTheErrorHasItsPlace) {
  expect_refusal("settle sample dijkstra --graphs star:4..5",
                 "bundled:dijkstra:4:1: error: the graph star:4 is not a ring");
}

TEST_F(Families, ASamplePoolsTheNetworksOfEachGroup) {
  // From x = 0, each process climbs to the top, so every run takes n * Top moves.
  const std::string command =
      "settle sample climb.stab --graphs trees:4..5 -p Top=2 --initial 'forall q in V: q.x == 0' "
      "--runs 3 --measure moves --group-by ";
  output(command + "degree --csv t.csv --latex t.tex");
  EXPECT_THAT(read("t.csv"), HasSubstr("\"moves\",3,2,6,0,9.00,10.00,"));
  EXPECT_THAT(read("t.tex"), HasSubstr("moves & 3 & 2 & 6 & 0 & 9.00 & 10.00 & "));
  EXPECT_THAT(output(command + "n,diameter"),
              testing::ContainsRegex("moves +5 +4 +1 +3 +0 +10.00 "));
  expect_refusal("settle sample bfs --graphs gnp:5..6 --group-by degree",
                 "each run draws gnp:5 anew");
}

TEST_F(Families, EachResumesFromOneJournalAndOnlyFromItsOwnResults) {
  expect_to_resume(proof, 1, "6 instances");
  expect_to_resume(hunt, 1, "4 instances");
  expect_to_resume(sample, 3, "4 networks");
  EXPECT_THAT(output(hunt + "5 --journal j", 1), Not(HasSubstr("the journal")));
  EXPECT_THAT(output(sample + "0 --journal j"), Not(HasSubstr("the journal")));
  EXPECT_THAT(output("settle sweep" + proof.substr(proof.find(" climb")) + " --journal j", 1),
              Not(HasSubstr("the journal")));
}

TEST_F(Families, RanksGiveTheSameResults) {
  if (!is_file(SETTLE_PROGRAM_DIR "/settle_mpi.so")) GTEST_SKIP() << "built without MPI";
  const std::string random =
      "settle sample climb.stab --graphs gnp:4..12 --until terminal --runs 9";
  for (const auto& [command, status] : {std::pair(proof, 1), {hunt, 1}, {sample, 3}, {random, 0}}) {
    EXPECT_EQ(output("mpirun --allow-run-as-root --oversubscribe -n 3 " + command +
                         " --threads 1 --json --csv shared.csv",
                     status),
              output(command + " --json --csv alone.csv", status));
    EXPECT_EQ(read("shared.csv"), read("alone.csv")) << command;
  }
}

TEST_F(Families, TheTableGoesBySeveralKeys) {
  EXPECT_THAT(
      output("settle sweep climb.stab --graphs trees:3..4 -p Top=1..2 --group-by n,diameter "
             "--csv t.csv --latex t.tex --html t.html"),
      HasSubstr("n = 4, diameter = 3: passes with Top = 1, 2"));
  EXPECT_EQ(read("t.csv"),
            "n,diameter,Top,instances,hold,fail,unknown,errors\n3,2,1,1,1,0,0,0\n3,2,2,1,1,0,0,0\n"
            "4,2,1,1,1,0,0,0\n4,2,2,1,1,0,0,0\n4,3,1,1,1,0,0,0\n4,3,2,1,1,0,0,0\n");
  EXPECT_THAT(read("t.tex"), HasSubstr("$n$ & diameter & Top & instances"));
  EXPECT_THAT(read("t.html"), HasSubstr("diameter = 3, Top = 2"));
  expect_refusal("settle sweep climb.stab --graphs path:2 --group-by n,girth", "unknown choice");
}

TEST_F(Families, ASuiteProvesAFamily) {
  write("s.toml", R"([[case]]
protocol = "climb.stab"
command = "prove"
graphs = "ring:40,50"
args = ["--property", "closure"]
)");
  EXPECT_THAT(output("settle test s.toml --record r.toml"),
              HasSubstr("prove climb.stab ring:40,50"));
  EXPECT_THAT(read("r.toml"), AllOf(HasSubstr("command = \"prove\"\ngraphs = \"ring:40,50\""),
                                    HasSubstr("instances = 2\nfailures = 0\n")));
  EXPECT_THAT(output("settle test r.toml"), HasSubstr("1 of 1 case matched"));
}

TEST_F(Families, AFlagOfTheOtherKindIsRefused) {
  expect_refusal("settle prove climb.stab --graph path:2 --csv t.csv", "--csv needs --graphs");
  expect_refusal("settle hunt climb.stab --graph path:2 --ids all", "--ids all needs --graphs");
  expect_refusal("settle sample climb.stab --graph path:2 --journal j", "--journal needs --graphs");
  expect_refusal("settle prove climb.stab --graphs path:2 --max-degree 2", "and not both");
  expect_refusal("settle hunt climb.stab --graphs path:2 --dot t.dot", "and not both");
  expect_refusal("settle hunt climb.stab", "--graph is required");
}

TEST_F(Families, ARefusedCheckNamesTheProofOfTheSameInstance) {
  const std::string instance =
      "dijkstra3 --graph ring:60 --root 2 --daemon central --property closure";
  EXPECT_THAT(output("settle check --store indexed --measure steps " + instance, 3),
              HasSubstr("To try a proof:\n  settle prove " + instance + "\n"));
  output("settle prove " + instance);
}

TEST_F(Families, ARowWithAnErrorKeepsASampleFromSayingThatAllFinished) {
  EXPECT_THAT(output("settle sample dijkstra --graphs ring:3..5 -p K=n-3 --runs 10", 2),
              HasSubstr("All 20 runs finished; 1 network has an error"));
}

}  // namespace
}  // namespace settle
